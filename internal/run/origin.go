package run

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/pull"
	"github.com/stint/stint/workflow/record"
)

// An origin is what a clone remembers of a run until its work has landed, so that the next run goes on in the
// same place, whatever the user has checked out by then.
type origin struct {
	// Branch gets the commits, and From is the user's branch that it starts from.
	Branch string `json:"branch"`
	From   string `json:"from"`
}

func (s *supervisor) originFile() string {
	return fmt.Sprintf("%s-%d.origin", fileNameOf(s.state.Plan), s.scope.Task)
}

func (s *supervisor) recallOrigin() {
	_, _ = checkout.ReadJSON(runsDir(s.Tracker.Store().Repo()), s.originFile(), &s.origin) // a first run has none
}

func (s *supervisor) forgetOrigin() {
	_ = os.Remove(runsDir(s.Tracker.Store().Repo()).Join(s.originFile())) // there may be none
}

func (s *supervisor) branchName() string {
	return cmp.Or(strings.TrimPrefix(s.order.Branch, "refs/heads/"), s.origin.Branch, pull.BranchOf(s.state.Plan))
}

func (s *supervisor) openBranch() (err error) {
	if s.side, err = s.ownCrew().OpenSideBranch(s.branchName(), s.origin.From, false); err != nil {
		return err
	}
	if err := s.ownCrew().ResumeLanding(); err != nil { // or trees would get its work twice
		return err
	}
	if s.side.From != "" && s.side.From == s.origin.From {
		s.notice("the work goes on for %s, which starts from %s", s.branchName(), strings.TrimPrefix(s.side.From, "refs/heads/"))
	}
	s.origin = origin{Branch: s.branchName(), From: s.side.From}
	return record.Unavailable.Wrap(checkout.WriteJSON(runsDir(s.Tracker.Store().Repo()), s.originFile(), s.origin))
}
