package record

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
)

// The roles of the agents that a run starts.
const (
	PlannerAgent      AgentRole = "planner"
	PlanReviewerAgent AgentRole = "plan-reviewer"
	DeveloperAgent    AgentRole = "developer"
	TesterAgent       AgentRole = "tester"
	ReviewerAgent     AgentRole = "reviewer"
)

// RunVariable names, in the environment of a run's agents and gates, the repository whose store the run uses.
const RunVariable = "STINT_RUN"

// An Attempt is one turn of one agent on a plan, a phase or a task.
type Attempt struct {
	UID string `json:"uid"`
	// Run tells the run that started it from later ones.
	Run   string    `json:"run"`
	Role  AgentRole `json:"role"`
	Actor string    `json:"actor"`
	// Perspective is a plan reviewer's.
	Perspective string `json:"perspective,omitempty"`
	// Holder is set if the agent works on a task that it holds, and unset if it plans or judges.
	Holder bool `json:"holder,omitempty"`

	Client string `json:"client"`
	Model  string `json:"model,omitempty"`
	// Session is the client's name for the conversation, if it can resume one.
	Session string `json:"session,omitempty"`
	// Told lists the messages and the open issues that its prompt had.
	Told []NoteID `json:"told,omitempty"`

	StartedAt time.Time `json:"started_at"`
	// Ending is empty while the agent runs, and Result until its work has been checked.
	Ending Ending        `json:"ending,omitempty"`
	Result AttemptResult `json:"result,omitempty"`
	// Detail says what went wrong, if anything did.
	Detail string `json:"detail,omitempty"`
	// Question is the issue with which the task stopped for a person after this attempt.
	Question NoteID `json:"question,omitempty"`
	Cost
}

// Running reports whether the attempt has begun, and nobody has recorded its end.
func (a *Attempt) Running() bool { return a.Ending == "" }

// EndedAt returns when the agent ended.
func (a *Attempt) EndedAt() time.Time {
	return a.StartedAt.Add(time.Duration(a.DurationMS) * time.Millisecond)
}

// An Ending says how an agent's process ended. It says nothing about its work.
type Ending string

// The endings.
const (
	Exited   Ending = "finished"
	Crashed  Ending = "crashed"
	Stalled  Ending = "stalled"   // it showed no sign of life for too long
	TimedOut Ending = "timed_out" // it was still at work when its time ran out
	Refused  Ending = "refused"   // the model declined the prompt

	Unstarted   Ending = "failed_at_start" // the client failed before the model did anything
	Limited     Ending = "usage_limit"     // the vendor wants a pause
	LoggedOut   Ending = "no_access"       // the login is lost, or the account has no credit
	Interrupted Ending = "interrupted"     // the run was stopped or killed
)

// HadChance reports whether the agent got to work, so that what it left is worth checking.
func (e Ending) HadChance() bool { return e != "" && e != Unstarted && !e.Excused() }

// Excused reports whether the turn was ended from outside, and so costs no attempt.
func (e Ending) Excused() bool { return e == Limited || e == LoggedOut || e == Interrupted }

// ReadPrompt reports whether a model may have read the turn's prompt.
func (e Ending) ReadPrompt() bool { return e != Unstarted && e != Limited && e != LoggedOut }

// Words returns the ending as a person would write it.
func (e Ending) Words() string { return strings.ReplaceAll(string(e), "_", " ") }

// An AttemptResult says what came of an attempt.
type AttemptResult string

// The results.
const (
	HandedOff    AttemptResult = "handed_off"
	GaveApproval AttemptResult = "approved"
	// GaveRejection is also the result of a tester who found a defect.
	GaveRejection AttemptResult = "rejected"
	Planned       AttemptResult = "planned"
	Asked         AttemptResult = "asked"
	// Unjudged is the result of an attempt that was cut off or overtaken, through no fault of its own.
	Unjudged AttemptResult = "unjudged"

	NoChange    AttemptResult = "no_change"
	FailedGate  AttemptResult = "gate_failed"
	Unfit       AttemptResult = "unfit" // the change or the plan was refused, as for conflict markers
	GaveNothing AttemptResult = "no_verdict"
)

// Failed reports whether an attempt with this result counts towards the cap on attempts.
func (r AttemptResult) Failed() bool {
	return r == NoChange || r == FailedGate || r == Unfit || r == GaveNothing
}

// Concludes reports whether the result is a plan or a verdict.
func (r AttemptResult) Concludes() bool {
	return r == Planned || r == GaveApproval || r == GaveRejection
}

// Setback says in words why an attempt did not count.
func (a *Attempt) Setback() string {
	var parts []string
	if a.Ending != Exited {
		parts = append(parts, a.Ending.Words())
	}
	if a.Result != Unjudged && a.Result != "" {
		parts = append(parts, strings.ReplaceAll(string(a.Result), "_", " "))
	}
	return strings.Join(lists.Without([]string{strings.Join(parts, ", "), a.Detail}, ""), ": ")
}

// A Cost is what one attempt took, or several together.
type Cost struct {
	DurationMS int64 `json:"duration_ms"`
	// InputTokens includes those that were read from a cache or written to one.
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	// USD is zero if the client reports no money.
	USD float64 `json:"cost_usd"`
}

// Tokens counts the tokens in both directions.
func (c Cost) Tokens() int64 { return c.InputTokens + c.OutputTokens }

// Plus returns the sum of two costs, to a millionth of a dollar.
func (c Cost) Plus(other Cost) Cost {
	return Cost{
		DurationMS:   c.DurationMS + other.DurationMS,
		InputTokens:  c.InputTokens + other.InputTokens,
		OutputTokens: c.OutputTokens + other.OutputTokens,
		USD:          math.Round((c.USD+other.USD)*1e6) / 1e6,
	}
}

// Totals add up some attempts.
type Totals struct {
	Attempts int `json:"attempts"`
	Cost
}

// TotalsOf adds up some attempts.
func TotalsOf(attempts []Attempt) (u Totals) {
	for _, a := range attempts {
		u = u.Plus(Totals{Attempts: 1, Cost: a.Cost})
	}
	return u
}

// Plus returns the sum of two totals.
func (u Totals) Plus(other Totals) Totals {
	return Totals{Attempts: u.Attempts + other.Attempts, Cost: u.Cost.Plus(other.Cost)}
}

// LastWorkAttempt returns the latest attempt of the task's holder, or nil.
func (t *Task) LastWorkAttempt() *Attempt {
	for i := range slices.Backward(t.Attempts) {
		if a := &t.Attempts[i]; a.Holder && a.Actor == t.ClaimedBy {
			return a
		}
	}
	return nil
}
