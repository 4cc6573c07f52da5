package command

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/trust"
)

func syncCommands() []*Command {
	return []*Command{
		operation(Spec{
			Path: "sync", Effect: Execute, Summary: "Share the store through a git remote",
			Help: "It fetches, merges and pushes. Nothing leaves the machine before the first sync; after it, claims are decided on the remote. " +
				"A conflict never stops it: one version stays, and an issue holds the other.",
			Example: "stint sync\nstint sync --pull\nstint sync --remote git@example.com:team/plans.git",
		}, syncStore),
		Define(Spec{
			Path: "trust", Effect: Write, Summary: "List or accept the commands that came from other clones",
			Help:    "stint runs a stored check or gate only if it was written in this clone, or a person has accepted it here.",
			Example: "stint trust\nstint trust --accept 5d41402abc4b2a76",
		}, trustCommands),
		Define(Spec{
			Path: "history reset", Effect: Execute, Destructive: true, Summary: "Drop the history, and keep the present state",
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

func syncStore(c *Call, ws *land.Workspace, in *syncInput) (replica.SyncResult, error) {
	remote, err := replica.FindRemote(ws.Tracker, c.Dir, in.Remote)
	if err != nil {
		return replica.SyncResult{}, err
	}
	options := replica.SyncOptions{Access: c.access(), Remote: remote, Pull: in.Pull, DryRun: in.DryRun, Adopt: in.Adopt}
	result, err := ws.Sync(c.actor(), options, c.noticeArrivals)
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
func trustCommands(c *Call, in *trustInput) (any, error) {
	tracker, err := c.open()
	if err != nil {
		return nil, err
	}
	repo, err := c.codeRepo()
	if err != nil {
		return nil, err
	}
	policy, err := worktree.ReadPolicy(repo)
	switch {
	case err != nil:
		return nil, err
	case in.Accept != "":
		if err := c.checkFields(reflect.TypeFor[trust.ForeignCommand]()); err != nil {
			return nil, err
		}
		return trust.Accept(tracker, in.Accept, policy.Commands()...)
	}
	return trust.Pending(tracker, policy.Commands()...)
}

type resetInput struct {
	Yes bool `in:"yes" help:"confirm it"`
}

func resetHistory(c *Call, in *resetInput) (reset replica.Reset, err error) {
	tracker, err := c.open()
	if err != nil {
		return reset, err
	}
	if !in.Yes {
		return reset, record.Invalid.Errorf("this deletes the audit log for good, on the remote too, and needs --yes").WithHint("stint history reset --yes")
	}
	reset, err = replica.ResetHistory(tracker, c.actor(), c.access())
	c.noticeArrivals(reset.Notices)
	return reset, err
}

func cloneSettings() []setting {
	return []setting{
		cloneSetting("sync", "live, to decide claims on the remote, or manual, to use it only in `stint sync`",
			func(s record.CloneSettings) string { return string(cmp.Or(s.Mode, record.Live)) },
			func(_ *Call, s *record.CloneSettings, value string) error {
				s.Mode = record.Normalize(record.SyncMode(value))
				return nil
			}),
		cloneSetting("sync-remote", "the git remote or URL that holds the store; the default is origin",
			func(s record.CloneSettings) string { return gitstore.WithoutPassword(s.Remote) },
			func(c *Call, s *record.CloneSettings, value string) error {
				tracker, err := c.open()
				if err != nil {
					return err
				}
				s.Remote, err = replica.FindRemote(tracker, c.Dir, value)
				return err
			}),
		cloneSetting("sync-ref", "the branch that holds the store there, for a host that allows no other refs",
			func(s record.CloneSettings) string { return cmp.Or(s.Ref, gitstore.Ref) },
			func(_ *Call, s *record.CloneSettings, value string) error {
				s.Ref = strings.TrimSpace(value)
				if s.Ref != "" && !strings.HasPrefix(s.Ref, "refs/") {
					s.Ref = "refs/heads/" + s.Ref
				}
				return nil
			}),
		cloneSetting("share-work", "true, to publish each hand-off beside the store, with the unpushed commits that it is made on; or false",
			func(s record.CloneSettings) string { return strconv.FormatBool(s.ShareWork) }, setShareWork),
		cloneSetting("trust", "all, to run commands from other clones unasked, as in CI; or ask", showTrust, setTrust),
	}
}

func setShareWork(_ *Call, s *record.CloneSettings, value string) error {
	value = record.Normalize(value)
	if !slices.Contains([]string{"true", "false", ""}, value) {
		return record.Invalid.Errorf("share-work must be true or false, not %.80q", value)
	}
	s.ShareWork = value == "true"
	return nil
}

func showTrust(s record.CloneSettings) string {
	if s.TrustAll {
		return "all"
	}
	return "ask"
}

func setTrust(_ *Call, s *record.CloneSettings, value string) error {
	value = record.Normalize(value)
	if !slices.Contains([]string{"all", "ask", ""}, value) {
		return record.Invalid.Errorf("trust must be all or ask, not %.80q", value)
	}
	s.TrustAll = value == "all"
	return nil
}

// cloneSetting is a setting that is never synced, and needs no store.
func cloneSetting(key, help string, get func(record.CloneSettings) string, set func(*Call, *record.CloneSettings, string) error) setting {
	return setting{
		key: key, help: help + " (this clone only)",
		get: func(c *Call) ([]string, error) {
			tracker, err := c.open()
			if err != nil {
				return nil, err
			}
			s, err := tracker.CloneSettings()
			return []string{get(s)}, err
		},
		set: func(c *Call, values []string) error {
			tracker, err := c.open()
			if err != nil {
				return err
			}
			return tracker.Configure(func(s *record.CloneSettings) error { return set(c, s, values[0]) })
		},
	}
}
