package landing

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// WorktreeCommands declares the worktree commands.
func WorktreeCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path: "worktree setup", Effect: command.Execute, Summary: "Make a worktree in the farm beside the clone",
			Help: "The name is both its directory and its branch. " +
				"The local files that .stint/worktree.json lists are placed in it, and its setup command runs. " +
				"With --task it can be run again: it returns the same tree, or rebuilds it from the last change, " +
				"and refreshes the inherited work. " +
				"Questions are asked only with --format table on a terminal; elsewhere each gate needs its flag.",
			Example: "stint worktree setup rate-limit --copy-secrets\nstint worktree setup --task 12",
		}, setUpWorktree),
		command.Operation(command.Spec{
			Path:    "worktree list",
			Effect:  command.Read,
			Summary: "List the clone's worktrees",
			Example: "stint worktree list --format table",
		}, listWorktrees),
		command.Operation(command.Spec{
			Path: "worktree cleanup", Effect: command.Execute, Destructive: true, Summary: "Remove a managed worktree",
			Help: "It needs --force, or a yes, if anything could be lost. " +
				"A task's branch goes too, once its work is in a kept commit.",
			Example: "stint worktree cleanup rate-limit\nstint worktree cleanup --all",
		}, cleanUpWorktrees),
	}
}

type consentFlags struct {
	Yes    bool `in:"yes" short:"y" help:"answer yes to every question"`
	DryRun bool `in:"dry-run" help:"say what would happen; ask nothing and change nothing"`
}

type worktreeSetupInput struct {
	Name        string        `in:"name,arg" help:"the directory in the farm, and the branch"`
	Task        record.TaskID `in:"task" help:"make it this task's tree, with the unlanded work of its dependencies"`
	UseExisting bool          `in:"use-existing" help:"check out a local branch of that name"`
	Track       bool          `in:"track" help:"track origin's branch of that name"`
	CopySecrets bool          `in:"copy-secrets" help:"place the files that are marked secret"`
	consentFlags
}

func setUpWorktree(c *command.Call, ws *land.Workspace, in *worktreeSetupInput) (*worktree.Setup, error) {
	if in.Name == "" && in.Task == 0 {
		return nil, command.MissingParam("NAME or --task")
	}
	consent := consentOf(c, in.consentFlags, map[string]bool{
		worktree.UseExisting: in.UseExisting,
		worktree.Track:       in.Track,
		worktree.CopySecrets: in.CopySecrets,
	})
	return ws.Start(land.TreeOrder{Name: in.Name, Task: in.Task, Consent: consent, DryRun: in.DryRun})
}

func listWorktrees(c *command.Call, ws *land.Workspace, _ *command.NoInput) ([]worktree.Row, error) {
	farm, err := ws.Farm()
	if err != nil {
		return nil, err
	}
	if n := farm.Stashes(); n > 0 {
		c.Notice("the clone has stashed work (%d), which belongs to no one worktree", n)
	}
	return farm.List()
}

type worktreeCleanupInput struct {
	Name      string        `in:"name,arg" help:"the worktree"`
	Task      record.TaskID `in:"task" help:"the worktree of this task"`
	All       bool          `in:"all" help:"every worktree in the farm"`
	FilesOnly bool          `in:"files-only" help:"take back the placed files, and leave the checkout"`
	Force     bool          `in:"force" help:"remove it even if work could be lost"`
	consentFlags
}

func cleanUpWorktrees(c *command.Call, ws *land.Workspace, in *worktreeCleanupInput) ([]*worktree.Cleanup, error) {
	if in.Task != 0 && in.Name == "" {
		t, err := command.View(c, func(v *workflow.View) (*record.Task, error) { return v.Task(in.Task) })
		if err != nil {
			return nil, err
		}
		if in.Name = ws.TreeOf(t); in.Name == "" {
			return nil, record.NotFound.Errorf("task %d has no worktree here", t.ID).WithRemedy(remedy.ListWorktrees())
		}
	} else if in.Task != 0 {
		return nil, record.Usage.Errorf("give either a worktree's name or --task")
	}
	if in.All == (in.Name != "") {
		return nil, record.Usage.Errorf("give either a worktree's name or --all")
	}
	farm, err := ws.Farm()
	if err != nil {
		return nil, err
	}
	consent := consentOf(c, in.consentFlags, map[string]bool{worktree.Force: in.Force})
	return farm.Cleanup(worktree.Sweep{
		Name: in.Name, FilesOnly: in.FilesOnly, Consent: consent, DryRun: in.DryRun, Now: c.Time(),
	})
}

// consentOf gathers the flags, and lets a person at a terminal answer the rest.
func consentOf(c *command.Call, in consentFlags, flags map[string]bool) worktree.Consent {
	c.Meta.DryRun = in.DryRun
	consent := worktree.Consent{Flags: flags, All: in.Yes}
	if !in.DryRun && c.Format == command.Tabular {
		consent.Ask = c.Asker()
	}
	return consent
}
