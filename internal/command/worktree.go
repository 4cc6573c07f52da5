package command

import (
	"bufio"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow/record"
)

func worktreeCommands() []*Command {
	return []*Command{
		operation(Spec{
			Path: "worktree setup", Effect: Execute, Summary: "Make a worktree in the farm beside the clone",
			Help: "The name is both its directory and its branch. The local files that .stint/worktree.json lists are placed in it, and its setup command runs. " +
				"With --task it can be run again: it returns the same tree, or rebuilds it from the last change, and refreshes the inherited work. " +
				"Questions are asked only with --format table on a terminal; elsewhere each gate needs its flag.",
			Example: "stint worktree setup rate-limit --copy-secrets\nstint worktree setup --task 12",
		}, setUpWorktree),
		operation(Spec{Path: "worktree list", Effect: Read, Summary: "List the clone's worktrees", Example: "stint worktree list --format table"}, listWorktrees),
		operation(Spec{
			Path: "worktree cleanup", Effect: Execute, Destructive: true, Summary: "Remove a managed worktree",
			Help:    "It needs --force if anything could be lost. A task's branch goes too, once its work is in a kept commit.",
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

func setUpWorktree(c *Call, ws *land.Workspace, in *worktreeSetupInput) (*worktree.Setup, error) {
	if in.Name == "" && in.Task == 0 {
		return nil, errRequired("NAME or --task")
	}
	consent := c.consent(in.consentFlags, map[string]bool{worktree.UseExisting: in.UseExisting, worktree.Track: in.Track, worktree.CopySecrets: in.CopySecrets})
	return ws.Start(land.TreeOrder{Name: in.Name, Task: in.Task, Consent: consent, DryRun: in.DryRun})
}

func listWorktrees(c *Call, ws *land.Workspace, _ *noInput) ([]worktree.Row, error) {
	farm, err := ws.Farm()
	if err != nil {
		return nil, err
	}
	if n := farm.Stashes(); n > 0 {
		c.notice("the clone has stashed work (%d), which belongs to no one worktree", n)
	}
	return farm.List()
}

type worktreeCleanupInput struct {
	Name      string `in:"name,arg" help:"the worktree"`
	All       bool   `in:"all" help:"every worktree in the farm"`
	FilesOnly bool   `in:"files-only" help:"take back the placed files, and leave the checkout"`
	Force     bool   `in:"force" help:"remove it even if work could be lost"`
	consentFlags
}

func cleanUpWorktrees(c *Call, ws *land.Workspace, in *worktreeCleanupInput) ([]*worktree.Cleanup, error) {
	if in.All == (in.Name != "") {
		return nil, record.Usage.Errorf("give either a worktree's name or --all")
	}
	farm, err := ws.Farm()
	if err != nil {
		return nil, err
	}
	consent := c.consent(in.consentFlags, map[string]bool{worktree.Force: in.Force})
	return farm.Cleanup(worktree.Sweep{Name: in.Name, FilesOnly: in.FilesOnly, Consent: consent, DryRun: in.DryRun, Now: c.now()})
}

// consent gathers the flags, and lets a person at a terminal answer the rest.
func (c *Call) consent(in consentFlags, flags map[string]bool) worktree.Consent {
	c.Meta.DryRun = in.DryRun
	consent := worktree.Consent{Flags: flags, All: in.Yes}
	stdin, isFile := c.Stdin.(*os.File)
	mayAsk := !in.DryRun && c.Format == Tabular && c.Terminal != nil
	if mayAsk && isFile && term.IsTerminal(int(stdin.Fd())) {
		answers := bufio.NewReader(stdin)
		consent.Ask = func(question string) bool { return c.ask(question, answers) }
	}
	return consent
}

// ask takes anything but a yes, and an interrupt too, as a no.
func (c *Call) ask(question string, answers *bufio.Reader) bool {
	if c.Context.Err() != nil {
		return false
	}
	fmt.Fprintf(c.Terminal, "%s [y/N] ", text.Line(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := answers.ReadString('\n')
		answer <- record.Normalize(line)
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-c.Context.Done():
		return false
	}
}

// worktreeOf returns the path of the managed worktree of a task, or "".
func (c *Call) worktreeOf(t *record.Task) string {
	if ws, err := c.workspace(); err == nil {
		return ws.TreeOf(t)
	}
	return ""
}
