package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// A Team names the runs of one clone, such as "run-k3f9a". It is the supervisor's actor, and ends the name of
// each of its agents.
type Team string

// ByHand is the team of a manager who takes the steps by hand.
const ByHand Team = ""

const teamPrefix = "run-"

// NewTeam returns the team of the clone that a token stands for.
func NewTeam(token string) Team { return Team(teamPrefix + token) }

// OfAnyRun reports whether an actor is a supervisor, or an agent that one has started.
func OfAnyRun(actor string) bool {
	return strings.HasPrefix(actor, teamPrefix) || strings.Contains(actor, "@"+teamPrefix)
}

// TeamOf returns the team of a supervisor or of one of its agents, and [ByHand] for any other actor.
func TeamOf(actor string) Team {
	if name := actor[strings.LastIndex(actor, "@")+1:]; strings.HasPrefix(name, teamPrefix) {
		return Team(name)
	}
	return ByHand
}

// Has reports whether an actor is one of a run's agents.
func (team Team) Has(actor string) bool {
	return team != ByHand && strings.HasSuffix(actor, "@"+string(team))
}

// Holds reports whether one of the team's agents has a task.
func (team Team) Holds(t *record.Task) bool {
	return team.Has(t.ClaimedBy) || t.ClaimedBy == team.worker(t.ID, t.Role)
}

// Worked reports whether one of the team's agents has a task, or has ever worked on it.
func (team Team) Worked(t *record.Task) bool {
	return team.Holds(t) || slices.ContainsFunc(t.Attempts, func(a record.Attempt) bool { return a.Holder && team.Has(a.Actor) })
}

func (team Team) name(format string, args ...any) string {
	name := fmt.Sprintf(format, args...)
	if team == ByHand {
		return name
	}
	return name + "@" + string(team)
}

func (team Team) worker(id record.TaskID, role record.Role) string {
	if role == record.Reviewer { // it must not have the name of the one who judges its work
		return team.name("author-%d", id)
	}
	return team.name("%s-%d", role, id)
}

func (team Team) planReviewer(perspective string) string {
	return team.name("plan-reviewer-%s", text.Cut(record.SlugOf(perspective), 30))
}
