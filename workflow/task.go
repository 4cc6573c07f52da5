package workflow

import (
	"time"

	"github.com/stint/stint/internal/lib/index"
)

const (
	tasksDir = "tasks"

	lowestPriority  = -1
	highestPriority = 2

	strictTaskRounds = 4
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

func (t *Task) path() string { return numberedPath(tasksDir, t.ID) }

func (t *Task) faults() (f Faults) {
	f.required("title", t.Title)
	f.text("key", t.Key)
	f.text("description", t.Description)
	f.text("acceptance", t.Acceptance)
	f.text("acceptance_check", t.AcceptanceCheck)
	oneOf(&f, "role", t.Role)
	oneOf(&f, "status", t.Status)
	f.between("priority", t.Priority, lowestPriority, highestPriority)
	f.between("seq", t.Seq, 0, maxSeq)
	f.between("max_review_rounds", t.MaxReviewRounds, 0, mostTaskRounds)
	f.name("assignee", t.Assignee)
	f.name("agent", t.ClaimedBy)
	f.scope(t.Scope)
	f.name("locks", t.Locks...)
	f.name("labels", t.Labels...)
	f.name("skills", t.Skills...)
	f.name("docs", t.Docs...)
	f.gates(t.Gates)
	f.changelog(t.Changelog)
	f.reviews(t.Reviews)
	return f
}

// A TaskDetail is a task together with the tasks that wait for it.
type TaskDetail struct {
	*Task
	Blocks []TaskID `json:"blocks"`
}

// Task returns one task.
func (v *View) Task(id TaskID) (*Task, error) { return loadNumbered[*Task](v, "task", tasksDir, id) }

// Detail adds to a task what the other tasks say about it.
func (v *View) Detail(t *Task) TaskDetail { return TaskDetail{t, v.Dependents(t.ID)} }

// Dependents lists the tasks that depend on one.
func (v *View) Dependents(id TaskID) []TaskID {
	return collect(ids[TaskID](v.catalog, index.Key(dependents, int64(id))))
}

// saveTask stores a change and logs it. Any change by the holder is a sign of life.
func (tx *Tx) saveTask(t *Task, kind EventKind, payload string) error {
	if t.UpdatedAt = tx.now; t.Held() && t.ClaimedBy == tx.actor {
		t.HeartbeatAt = new(tx.now)
	}
	tx.emit(storedEvent{Kind: kind, Task: t.ID, Payload: payload})
	return tx.put(t)
}

func (tx *Tx) describeTask(verb string, t *Task) { tx.describe("%s task %d: %s", verb, t.ID, t.Title) }
