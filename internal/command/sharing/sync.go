// Package sharing declares the commands that share the store between clones: sync, trust
// and history reset. They may contact the remote.
package sharing

import (
	"reflect"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/run"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/pull"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/trust"
)

// Commands declares sync, trust and history reset.
func Commands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "sync", Effect: command.Execute, Summary: "Share the store through a git remote",
			Help: "It fetches, merges and pushes. Nothing leaves the machine before a project's first sync; after it, " +
				"other clones join by themselves, and each write is published before its reply. " +
				"A conflict never stops it: one version stays, and an issue holds the other. " +
				"It also follows commits that name tasks, and open pull requests.",
			Example: "stint sync\nstint sync --pull\nstint sync --remote git@example.com:team/plans.git",
		}, syncStore),
		command.Define(command.Spec{
			Path: "trust", Effect: command.Write, Summary: "List or accept the commands that came from other clones",
			Help:    "stint runs a stored check or gate only if it was written in this clone, or a person has accepted it here.",
			Example: "stint trust\nstint trust --accept 5d41402abc4b2a76",
		}, trustCommands),
		command.Define(command.Spec{
			Path:        "history reset",
			Effect:      command.Execute,
			Destructive: true,
			Summary:     "Drop the history, and keep the present state",
			Help: "It is for a leaked secret: delete that first. In a shared clone it replaces the remote's history too, " +
				"and every other clone must then run `stint sync --adopt`.",
			Example: "stint history reset --yes",
		}, resetHistory),
	}
}

type syncInput struct {
	Remote string `in:"remote" help:"a git remote or a URL; the first sync remembers it"`
	Pull   bool   `in:"pull" help:"write nothing to the remote"`
	DryRun bool   `in:"dry-run" help:"show what it would do"`
	Adopt  bool   `in:"adopt" help:"accept a history that was reset, and carry unpublished changes over"`
}

func (in *syncInput) OnlyReads() bool { return in.DryRun }

func syncStore(c *command.Call, in *syncInput) (land.Synced, error) {
	ws, err := c.LocalWorkspace()
	if err != nil {
		return land.Synced{}, err
	}
	remote, err := replica.FindRemote(ws.Tracker, c.Dir, in.Remote)
	if err != nil {
		return land.Synced{}, err
	}
	options := replica.SyncOptions{
		Access: c.Access(), Remote: remote, Pull: in.Pull, DryRun: in.DryRun, Adopt: in.Adopt,
	}
	result, err := ws.Sync(c.ActorName(), options, c.NoticeSync)
	if err == nil && !in.Pull && !in.DryRun && (pull.Client{Workspace: ws}).Follow(0) {
		var again land.Synced // which publishes the news of the pull requests
		options.Adopt = false
		again, err = ws.Sync(c.ActorName(), options, c.NoticeSync)
		result.Add(again.SyncResult)
		result.Tasks = append(result.Tasks, again.Tasks...)
	}
	c.Meta.DryRun = in.DryRun
	if state, _ := replica.SyncStateOf(ws.Tracker); state != nil {
		c.Meta.Unpublished = state.Unpublished
	}
	return result, err
}

type trustInput struct {
	Accept string `in:"accept" help:"the hash of a command that this clone may run"`
}

func (in *trustInput) OnlyReads() bool { return in.Accept == "" }

// trustCommands returns the commands that wait, or the one that it accepted.
func trustCommands(c *command.Call, in *trustInput) (any, error) {
	tracker, err := c.Tracker()
	if err != nil {
		return nil, err
	}
	repo, err := c.CodeRepo()
	if err != nil {
		return nil, err
	}
	policy, err := worktree.ReadPolicy(repo)
	if err != nil {
		return nil, err
	}
	settings, err := run.ReadFile(repo.WorkTree)
	inFiles := append(policy.Commands(), settings.Commands()...)
	switch {
	case err != nil:
		return nil, err
	case in.Accept != "":
		if err := c.CheckFields(reflect.TypeFor[trust.ForeignCommand]()); err != nil {
			return nil, err
		}
		return trust.Accept(tracker, in.Accept, inFiles...)
	}
	return trust.Pending(tracker, inFiles...)
}

type resetInput struct {
	Yes bool `in:"yes" help:"confirm it"`
}

func resetHistory(c *command.Call, in *resetInput) (reset replica.Reset, err error) {
	tracker, err := c.LocalTracker()
	if err != nil {
		return reset, err
	}
	if !in.Yes {
		return reset, record.Invalid.Errorf("this deletes the audit log for good, on the remote too, and needs --yes").
			WithRemedy(remedy.ResetHistory())
	}
	reset, err = replica.ResetHistory(tracker, c.ActorName(), c.Access())
	c.NoticeSync(reset.Notices)
	return reset, err
}
