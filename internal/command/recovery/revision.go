package recovery

import (
	"cmp"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/undo"
)

// RevisionCommands declares diff and undo.
func RevisionCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "diff", Effect: command.Read, Summary: "Compare two states of the store, by record and field",
			Help:    "A state is a commit of the store, HEAD~N, a date, an RFC 3339 time or a duration ago.",
			Example: "stint diff 1h --format table\nstint diff HEAD~2 HEAD~1",
		}, showDiff),
		command.Define(command.Spec{
			Path: "undo", Effect: command.Decide, Destructive: true, Summary: "Take a change back, with a new commit",
			Help: "It refuses with conflict if those records have changed since, and with invalid if a gate would be skipped. " +
				"Without a commit it takes your own last change in this clone.",
			Example: "stint undo --dry-run\nstint undo HEAD~1",
		}, undoChange),
	}
}

type diffInput struct {
	From string `in:"from,arg,required" help:"the earlier state"`
	To   string `in:"to,arg" help:"the later state; the default is the present"`
	input.LimitFlag
}

func showDiff(c *command.Call, in *diffInput) ([]history.RecordChange, error) {
	if in.To != "" && c.At != "" {
		return nil, record.Usage.Errorf("give the later state either as TO or as --at")
	}
	tracker, err := c.Tracker()
	if err != nil {
		return nil, err
	}
	to, err := history.Resolve(tracker, cmp.Or(in.To, c.At, "HEAD"))
	if err != nil {
		return nil, err
	}
	from, err := history.ResolveStart(tracker, in.From)
	if err != nil {
		return nil, err
	}
	changes, more, err := history.Diff(tracker, from, to, int(in.Limit))
	c.SetTruncated(in.Limit, more)
	return changes, err
}

type undoInput struct {
	Commit string `in:"commit,arg" help:"a commit of the store, or HEAD~N"`
	DryRun bool   `in:"dry-run" help:"show what would change, and change nothing"`
}

func (in *undoInput) OnlyReads() bool { return in.DryRun }

func undoChange(c *command.Call, in *undoInput) (undo.Result, error) {
	tracker, err := c.Tracker()
	if err != nil {
		return undo.Result{}, err
	}
	choice, err := undo.Choose(tracker, in.Commit, c.CallerName(), c.Time())
	if err != nil {
		return undo.Result{}, err
	}
	if later := choice.Elsewhere; later != nil {
		c.Notice("a later change under your name was made in another clone, and stays: %.10s (%s)",
			later.ID, later.Subject)
	}
	return command.UpdateOrPreview(c, in.DryRun, func(tx *workflow.Tx) (undo.Result, error) {
		return undo.Commit(tx, choice.Commit)
	})
}
