// Package brief writes the prompts that hand work to agents, and the orientation that stint prime prints.
//
// A brief has a heading, one fence with all that other people and programs wrote, and then stint's own
// instructions. Under stint run those include the role's text. Otherwise the agent has that as a skill.
package brief

import (
	"unicode/utf8"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Limit bounds a brief, in characters, unless the task's own text is longer. SupervisedLimit does so under
// stint run, where an agent may be unable to ask for more, and where messages and open issues stay whole too.
const (
	Limit           = 16_000
	SupervisedLimit = 120_000
)

// An Order says whom a brief is for, and what about.
type Order struct {
	Role record.AgentRole
	// Subject is exactly one plan, phase or task.
	Subject record.Owner
	// Holder is set if the agent works on the task, and unset if it plans or judges.
	Holder bool
	// Perspective is a plan reviewer's.
	Perspective string
	Actor       string
	Worktree    string

	// Supervised is set under stint run: the agent need not call stint, and ends with a JSON object.
	Supervised bool
	// Resumed is set if the same conversation goes on, so that the brief has only what is new.
	Resumed bool
	// Messages are the notes to quote. A supervised brief quotes no other plain note.
	Messages []record.NoteID
	// Setback says why the last attempt did not count.
	Setback string
	// Conflicts lists the files of the tree that hold conflict markers.
	Conflicts []string
}

// A Source is where a brief finds its facts.
type Source struct {
	View func(func(*workflow.View) error) error
	// Code gives the diffs. It is nil outside a repository.
	Code *land.Workspace
	// Root is the work tree that has the skills and documents, or "".
	Root string
}

// Write returns the brief for an agent that stands in the order's worktree.
func Write(ws *land.Workspace, o Order) (string, error) {
	return Source{View: ws.Records.View, Code: ws, Root: o.Worktree}.Write(o)
}

// A subject is the facts of one brief. They are gathered once, and written with less room until they fit.
type subject interface {
	// name says what the brief is about, such as "task 3".
	name() string
	// describe writes what goes inside the fence.
	describe(p *page)
	// calls writes the commands with which an agent ends its work when no supervisor does it.
	calls(p *page)
}

// Write returns a brief.
func (s Source) Write(o Order) (string, error) {
	about, err := s.gather(o)
	if err != nil {
		return "", err
	}
	limit := Limit
	if o.Supervised {
		limit = SupervisedLimit
	}
	var prompt string
	for _, room := range allowances(limit) {
		p := &page{Order: o, room: room}
		p.write(about)
		prompt = p.String()
		if utf8.RuneCountInString(prompt) < limit {
			break
		}
	}
	return prompt, nil
}

func (s Source) gather(o Order) (subject, error) {
	switch {
	case o.Subject.Task != 0:
		return s.gatherTask(o)
	case o.Subject.Phase != 0:
		return s.gatherPhase(o)
	}
	return s.gatherPlan(o)
}

// An allowance limits the rows of a list, the runes of a text and the bytes of a diff or a plan.
type allowance struct{ rows, runes, bulk int }

// mostRows is the most that any brief shows of a list.
const mostRows = 40

// allowances lists the room to try, the most generous first.
func allowances(limit int) []allowance {
	return []allowance{
		{rows: mostRows, runes: limit / 4, bulk: limit * 3 / 4},
		{rows: 20, runes: limit / 10, bulk: limit / 2},
		{rows: 10, runes: 600, bulk: limit / 4},
		{rows: 5, runes: 300, bulk: limit / 8},
		{rows: 2, runes: 120},
		{runes: 80},
	}
}
