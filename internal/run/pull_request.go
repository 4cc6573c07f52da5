package run

import (
	"cmp"
	"strings"
	"time"

	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/land/pull"
	"github.com/stint/stint/workflow/record"
)

// pullInterval is how often a run that waits asks the host about its pull request.
const pullInterval = 30 * time.Second

func (c crew) pulls() pull.Client {
	return pull.Client{Workspace: c.Workspace, Describe: report.PullRequestBody}
}

// deliver is [supervisor.loop] with the plan's pull request around it: what was said or done there comes first,
// and with --pr the landings go there before the plan is closed.
func (s *supervisor) deliver() (Outcome, error) {
	for {
		if err := s.followPull(); err != nil {
			return "", err
		}
		outcome, err := s.loop()
		if err != nil || outcome != Landed || !s.proposes() {
			return outcome, err
		}
		pr, err := s.ownCrew().pulls().Publish(s.offer())
		switch {
		case err != nil:
			s.decision.Needs = append(s.decision.Needs, steps.Need{Reason: err.Error(), Fix: record.RemedyOf(err)})
			return NeedsPerson, s.read()
		case pr == nil:
			s.allMerged = true
		case !s.order.Wait:
			return InReview, s.read()
		case !s.awaitNews(pr):
			return Stopped, s.read()
		}
	}
}

// proposes reports whether the landings must go to a pull request before the plan is closed.
func (s *supervisor) proposes() bool { return s.order.PullRequest && !s.allMerged }

func (s *supervisor) offer() pull.Offer {
	return pull.Offer{Plan: s.scope.Plan, Branch: s.branchName(), From: cmp.Or(s.origin.From, s.startedOn)}
}

// checkPull refuses a run with --pr whose work could not become a pull request.
func (s *supervisor) checkPull(c crew) error {
	if !s.order.PullRequest {
		return nil
	}
	return c.pulls().Check(s.offer())
}

// followPull takes in the news of the plan's pull request, and brings the branch up to it.
func (s *supervisor) followPull() error {
	c := s.ownCrew()
	c.pulls().Follow(s.scope.Plan)
	if err := s.read(); err != nil {
		return err
	}
	return s.prepareBranch(c, s.offer())
}

// updateBranch brings the open branch up to what other clones and the host have added to it.
func (s *session) updateBranch(c crew) error {
	if err := s.followLandings(c); err != nil || s.side == nil {
		return err
	}
	return s.prepareBranch(c, s.openOffer())
}

// openOffer is [supervisor.offer] for a step, which comes after the branch is opened.
func (s *session) openOffer() pull.Offer {
	return pull.Offer{Plan: s.scope.Plan, Branch: strings.TrimPrefix(s.side.Ref, "refs/heads/"), From: s.side.From}
}

// prepareBranch is [pull.Client.Prepare]. Only a run that pushes depends on the host.
func (s *session) prepareBranch(c crew, offer pull.Offer) error {
	err := c.pulls().Prepare(offer)
	if err != nil && !s.order.PullRequest {
		s.notice("%s is not up to date with its pull request: %v", offer.Branch, err)
		return nil
	}
	return err
}

// publish pushes a landing that has just been made. The end of the run tries again, so a failure is only a notice.
func (s *session) publish(c crew) {
	if !s.order.PullRequest || s.side == nil {
		return
	}
	s.tell(func(s *supervisor) { s.allMerged = false })
	pr, err := c.pulls().Publish(s.openOffer())
	if err != nil {
		s.notice("%v", err)
	} else if pr != nil {
		s.notice("%s has the landing", pr.URL)
	}
}

// awaitNews returns when the pull request or the store has changed, or with false when the run is stopped.
func (s *supervisor) awaitNews(pr *record.PullRequest) bool {
	s.notice("waiting for comments on %s, or its merge", pr.URL)
	c := s.ownCrew()
	told := map[string]bool{}
	c.Notify = func(line string) {
		if !told[line] {
			s.notice("%s", line)
		}
		told[line] = true
	}
	for {
		s.heartbeat()
		s.announce()
		before := s.stamp()
		if !sleep(s.Stop, pullInterval) {
			return false
		}
		if c.pulls().Follow(s.scope.Plan) || s.stamp() != before {
			return true
		}
	}
}
