package record

import (
	"time"
)

const (
	TasksDir = "tasks"

	LowestPriority  = -1
	HighestPriority = 2

	StrictTaskRounds = 4
	mostTaskRounds   = 100
)

// A Task is the unit of work that one agent claims.
type Task struct {
	ID      TaskID  `json:"id"`
	UID     string  `json:"uid"`
	PlanID  PlanID  `json:"plan_id"`
	PhaseID PhaseID `json:"phase_id"`
	Seq     int     `json:"seq"`
	// Key is the task's name in the file that it was imported from.
	Key         string     `json:"key,omitempty"`
	Title       string     `json:"title"`
	Description string     `json:"description"`
	Acceptance  string     `json:"acceptance"`
	Role        Role       `json:"role"`
	Status      TaskStatus `json:"status"`
	Priority    int        `json:"priority"`
	Assignee    string     `json:"assignee"`
	DeferUntil  *time.Time `json:"defer_until,omitempty"`

	// ClaimedBy stays after the task is finished, to say who did it.
	ClaimedBy string `json:"claimed_by"`
	// ClaimToken tells one claim from another under the same name.
	ClaimToken  string     `json:"claim_token,omitempty"`
	ClaimedAt   *time.Time `json:"claimed_at"`
	HeartbeatAt *time.Time `json:"heartbeat_at"`
	// Fenced lists the former holders, who may not act as holders until they claim again.
	Fenced []string `json:"fenced,omitempty"`

	ReviewedBy string `json:"reviewed_by"`
	// ReviewRound counts the rejections.
	ReviewRound     int `json:"review_round"`
	MaxReviewRounds int `json:"max_review_rounds,omitempty"`
	// Capped is set while the task is blocked because it was rejected too often.
	Capped  bool     `json:"capped,omitempty"`
	Reviews []Review `json:"reviews,omitempty"`
	// HandOff tells one hand-off from the next, so that a verdict counts only for the one it saw.
	HandOff     string `json:"hand_off,omitempty"`
	HandedOffBy string `json:"handed_off_by,omitempty"`
	// Helpers lists all who ever handed off a change of it for its holder.
	Helpers []string `json:"helpers,omitempty"`
	Work    *Work    `json:"work,omitempty"`
	// Starts holds the task's base in each checkout, and LinkedIn names the
	// checkout in which a file was last linked since the claim.
	Starts   []Start `json:"starts,omitempty"`
	LinkedIn string  `json:"linked_in,omitempty"`

	Scope           []string   `json:"scope"`
	Locks           []string   `json:"locks"`
	Labels          []string   `json:"labels"`
	AcceptanceCheck string     `json:"acceptance_check"`
	Gates           []Gate     `json:"gates,omitempty"`
	Evidence        []Evidence `json:"evidence,omitempty"`
	Changelog       string     `json:"changelog,omitempty"`
	Skills          []string   `json:"skills"`
	Docs            []string   `json:"docs"`

	DependsOn []TaskID `json:"depends_on"`
	// PhaseDeps is the part of DependsOn that stands for a whole phase. Those
	// edges do not wait for an abandoned task.
	PhaseDeps []TaskID `json:"phase_deps,omitempty"`
	// Follows names a phase whose later tasks this one will depend on too.
	Follows PhaseID `json:"follows_phase,omitempty"`
	// FoundIn names the task during which this one was discovered.
	FoundIn TaskID `json:"found_in,omitempty"`
	Links   []Link `json:"links,omitempty"`

	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Held reports whether an agent holds the task now.
func (t *Task) Held() bool { return t.ClaimedBy != "" && !t.Status.Finished() }

func (t *Task) StorePath() string { return NumberedPath(TasksDir, t.ID) }

func (t *Task) Faults() (f Faults) {
	f.Required("title", t.Title)
	f.Text("key", t.Key)
	f.Text("description", t.Description)
	f.Text("acceptance", t.Acceptance)
	f.Text("acceptance_check", t.AcceptanceCheck)
	OneOf(&f, "role", t.Role)
	OneOf(&f, "status", t.Status)
	f.between("priority", t.Priority, LowestPriority, HighestPriority)
	f.between("seq", t.Seq, 0, maxSeq)
	f.between("max_review_rounds", t.MaxReviewRounds, 0, mostTaskRounds)
	f.Name("assignee", t.Assignee)
	f.Name("agent", t.ClaimedBy)
	f.scope(t.Scope)
	f.Name("locks", t.Locks...)
	f.Name("labels", t.Labels...)
	f.Name("skills", t.Skills...)
	f.Name("docs", t.Docs...)
	f.gates(t.Gates)
	f.changelog(t.Changelog)
	f.Reviews(t.Reviews)
	return f
}

// A TaskDetail is a task together with the tasks that wait for it.
type TaskDetail struct {
	*Task
	Blocks []TaskID `json:"blocks"`
}
