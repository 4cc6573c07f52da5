package run

import (
	"context"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/internal/run/presence"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// A session is what the goroutine of each step gets a copy of.
type session struct {
	Place
	order Order
	scope steps.Scope
	team  steps.Team
	// token is in each attempt of this run, and mark in the environment of each agent and gate.
	token string
	mark  proc.Mark
	// side is nil until the plan is approved, since a planner chooses the slug that names the branch.
	side   *land.SideBranch
	events chan event
}

// A supervisor is the state of the loop, which only its goroutine touches.
type supervisor struct {
	session
	state     steps.State
	decision  steps.Decision
	decidedAt time.Time
	// seen is the snapshot that state is of.
	seen  gitstore.ID
	meter meter
	pace  pace
	// imported is what came of the order's file.
	imported *transfer.ImportResult
	// nextStart fires when another agent may start.
	nextStart *time.Timer

	jobs []*job
	// trees lists the tasks that have a tree of the team's.
	trees []record.TaskID
	// halted has the steps that were refused, and haltedAt what a person could change as it was at the last refusal.
	halted   []steps.Halt
	haltedAt stamp
	waiting  []steps.Wait
	// retries counts the failures in a row of each step that may work when it is tried again.
	retries map[steps.Key]int
	// origin is what an earlier run of the same work has chosen, if that did not land it.
	origin origin
	// startedOn is the branch that the user had checked out at the start.
	startedOn string
	// allMerged is set while the branch is known to have no landing for a pull request.
	allMerged bool
	agreed    bool
	startedAt time.Time
	beatAt    time.Time
	// announced is the last report that was posted.
	announced presence.Report
	// told holds what the observer has been told of needs and waits.
	told map[string]bool
}

// A job is a step that is under way.
type job struct {
	steps.Step
	// name is what the run's lines call its subject.
	name      string
	startedAt time.Time
	// agents ends the job's agent.
	agents context.Context
	cancel context.CancelFunc
	// admitted says whether its agent may start, and budget is then the dollars that it may spend, or zero.
	admitted chan bool
	budget   float64

	stage stage
	// agent is set while one runs. Only the loop touches it.
	agent *agent
}

func newSupervisor(order Order, place Place) (*supervisor, error) {
	team, err := teamOf(place.Tracker.Store().Repo())
	return &supervisor{
		session: session{
			Place: place, order: order, scope: order.Scope, team: team,
			token: record.NewToken()[:12], mark: proc.NewMark(), events: make(chan event, 64),
		},
		nextStart: time.NewTimer(0),
		retries:   map[steps.Key]int{},
		told:      map[string]bool{},
		startedAt: time.Now(),
		beatAt:    time.Now(),
	}, err
}

// An event is what a step's goroutine has the loop do, on the loop's state. It reports whether the next
// steps may differ for it.
type event func(*supervisor) (matters bool)

// tell has the loop run fn, which changes only what a person sees.
func (s *session) tell(fn func(*supervisor)) {
	s.events <- func(s *supervisor) bool {
		fn(s)
		return false
	}
}
