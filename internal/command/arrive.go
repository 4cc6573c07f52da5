package command

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/replica"
)

// arrive brings a clone up to date as a call first opens its store: it joins the remote's store if it has
// none, and fetches if its copy is old. A change of records needs no fetch, being made on the remote's tip.
func (c *Call) arrive(tracker *workflow.Tracker) {
	settings, err := tracker.CloneSettings() // whatever needs them next reports an error
	if err != nil || settings.Mode == record.Manual || c.ReadOnly || c.command == nil {
		return
	}
	if head, _, _ := tracker.Store().Len(); head == "" {
		c.join(tracker)
	} else if settings.MetRemote() && c.At == "" && c.command.Effect != Write && c.command.Effect != Decide {
		c.NoticeSync(replica.Freshen(tracker, c.ActorName, c.Access()).Notices)
	}
}

func (c *Call) join(tracker *workflow.Tracker) {
	if c.command.Hook && !c.hasProjectFiles() { // a client runs its hooks in every repository
		return
	}
	joined, err := replica.Join(tracker, c.ActorName(), c.Access())
	switch {
	case err != nil:
		c.NoticeSync([]string{"the remote may have a store: " + err.Error()})
	case joined:
		c.NoticeSync([]string{replica.JoinedNotice(tracker)})
	}
}

func (c *Call) hasProjectFiles() bool {
	root, err := c.WorkTree()
	if err == nil {
		_, err = os.Stat(filepath.Join(root, record.ProjectDir))
	}
	return err == nil
}

// depart adds to the reply what the caller should know of the other clones. failure is the call's.
func (c *Call) depart(failure error) {
	if c.tracker == nil || c.At != "" {
		return
	}
	settings, err := c.tracker.CloneSettings()
	if err != nil || !settings.MetRemote() {
		return
	}
	reads := !c.command.Effect.Changes()
	if age := replica.Age(c.tracker, settings); reads && age > 0 {
		c.Meta.AgeSeconds = int(age / time.Second)
		if settings.Mode != record.Manual {
			c.NoticeSync([]string{"this clone last heard from the remote " + age.Round(time.Second).String() +
				" ago; " + remedy.Pull().String() + " asks again"})
		}
	}
	if !c.ReadOnly {
		c.tellVerdicts(reads, failure)
	}
}

// tellVerdicts gives the actor the verdicts on its tasks that it has not seen. A read shows the records as
// they are now, so after one no verdict counts as unseen.
func (c *Call) tellVerdicts(reads bool, failure error) {
	stopped, _ := errors.AsType[replica.UnseenVerdictError](failure)
	seen := func(v replica.Verdict) bool { return reads || v.Path == stopped.Path || v.Holder == c.ActorName() }
	for _, v := range replica.TakeVerdicts(c.tracker, seen) {
		if v.Holder == c.ActorName() && v != stopped.Verdict {
			c.NoticeSync([]string{v.Message})
		}
	}
}
