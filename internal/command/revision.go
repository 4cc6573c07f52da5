package command

import (
	"cmp"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
)

func revisionCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "diff", Effect: Read, Summary: "Compare two states of the store, by record and field",
			Help:    "A state is a commit of the store, HEAD~N, a date, an RFC 3339 time or a duration ago.",
			Example: "stint diff 1h --format table\nstint diff HEAD~2 HEAD~1",
		}, showDiff),
		Define(Spec{
			Path: "undo", Effect: Decide, Destructive: true, Summary: "Take a change back, with a new commit",
			Help: "It refuses with conflict if those records have changed since, and with invalid if a gate would be skipped. " +
				"Without a commit it takes the latest change, which under --actor or STINT_ACTOR must be that actor's.",
			Example: "stint undo --dry-run\nstint undo HEAD~1",
		}, undo),
	}
}

type diffInput struct {
	From string `in:"from,arg,required" help:"the earlier state"`
	To   string `in:"to,arg" help:"the later state; the default is the present"`
	limitFlag
}

func showDiff(c *Call, in *diffInput) ([]workflow.RecordChange, error) {
	tracker, err := c.open()
	if err != nil {
		return nil, err
	}
	to, err := tracker.Resolve(cmp.Or(in.To, c.At, "HEAD"))
	if err != nil {
		return nil, err
	}
	from, err := tracker.ResolveStart(in.From)
	if err != nil {
		return nil, err
	}
	changes, more, err := tracker.Diff(from, to, int(in.Limit))
	c.setTruncated(in.Limit, more)
	return changes, err
}

type undoInput struct {
	Commit string `in:"commit,arg" help:"a commit of the store, or HEAD~N"`
	DryRun bool   `in:"dry-run" help:"show what would change, and change nothing"`
}

func (in *undoInput) onlyReads() bool { return in.DryRun }

func undo(c *Call, in *undoInput) (workflow.Undo, error) {
	commit, err := c.commitToUndo(in.Commit)
	if err != nil {
		return workflow.Undo{}, err
	}
	return rehearse(c, in.DryRun, func(tx *workflow.Tx) (workflow.Undo, error) { return tx.Undo(commit) })
}

// commitToUndo keeps one agent of a fleet from undoing, unawares, what another wrote a moment after it.
func (c *Call) commitToUndo(revision string) (gitstore.ID, error) {
	tracker, err := c.open()
	if err != nil {
		return "", err
	}
	if _, isTime := workflow.ParsePast(revision, c.now()); isTime {
		return "", workflow.Invalid.Errorf("undo takes back one commit, and %q is a time", revision).WithHint("stint events --since %s", revision)
	}
	if revision != "" {
		return tracker.Resolve(revision)
	}
	latest, err := tracker.LatestChange()
	if err != nil {
		return "", err
	}
	if actor := cmp.Or(c.Actor, c.env("STINT_ACTOR")); actor != "" && !workflow.MadeBy(latest, actor) {
		return "", workflow.Conflict.Errorf("the latest change, %.10s (%s), is %s's; name the commit that you mean", latest.ID, latest.Subject, latest.Author).
			WithHint("stint events --limit 20")
	}
	return latest.ID, nil
}
