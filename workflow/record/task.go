package record

import (
	"cmp"
	"slices"
	"time"
)

// Where tasks are stored, and the limits on their fields.
const (
	TasksDir = "tasks"

	// ClaimTTL is how long a holder may be silent before its claim is stale.
	ClaimTTL = 10 * time.Minute

	StrictTaskRounds = 4
	mostTaskRounds   = 100
)

//go:generate go run ../../internal/dev/genfields

// A Task is the unit of work that one agent claims.
//
// A field is declared here and nowhere else. Storing, export, diff and search go by its
// JSON name, and `go generate` writes the rest from its other tags:
//
//	help    It has a flag with this help, and a place in plan files.
//	filter  It has a column in the index, and `task list` has a flag with this help.
//	field   What it holds, and then any options.
//
// A field holds one of these:
//
//	prose    Lines of text, which merge one by one. Its flag has a twin that reads a file.
//	command  A shell command, which merges whole. Its flag has that twin too.
//	line     A text that merges whole.
//	name     A short name, or a list of them. Every list merges as a set.
//	value    Anything else. [Task.Faults] must check it.
//
// The options are:
//
//	index     It has a column in the index, for scheduling.
//	number    Its named type is a number, and not a text.
//	nocopy    The parts of a split task do not get it.
//	optional  A plan file that leaves it out does not mean zero.
type Task struct {
	ID      TaskID  `json:"id"`
	UID     string  `json:"uid"`
	PlanID  PlanID  `json:"plan_id"`
	PhaseID PhaseID `json:"phase_id"`
	Seq     int     `json:"seq" field:"value,index,optional" help:"its place in the phase"`
	// Key is the task's name in the file that it was imported from.
	Key         string     `json:"key,omitempty" field:"index"`
	Title       string     `json:"title"`
	Description string     `json:"description" field:"prose" help:"what to do"`
	Acceptance  string     `json:"acceptance" field:"prose" help:"how to tell that it is done"`
	Role        Role       `json:"role" field:"value" help:"who it is for; a new task's default is developer"`
	Status      TaskStatus `json:"status"`
	Type        string     `json:"type,omitempty" field:"name" help:"its kind, such as bug, feature or chore" filter:"only tasks of this type"`
	Priority    Priority   `json:"priority" field:"value,number" help:"low, normal, high or urgent, or -1 to 2"`
	Assignee    string     `json:"assignee" field:"name" help:"the person whose it is, or the agent that is offered it first" filter:"only tasks assigned to this name, or with an empty one to nobody"`
	Due         Date       `json:"due,omitempty" field:"value" help:"the day by which it must be done: a date, a weekday, or a duration from now"`
	Estimate    Estimate   `json:"estimate,omitempty" field:"value,nocopy" help:"its size, in points or as a time such as 4h or 2d"`
	DeferUntil  *time.Time `json:"defer_until,omitempty" field:"value" help:"hide it from ready until a date, a time, or a duration from now"`

	// ClaimedBy stays after the task is finished, to say who did it.
	ClaimedBy string `json:"claimed_by"`
	// ClaimedByAgent is set if an agent made the claim in its user's name. It can go stale, as a person's cannot.
	ClaimedByAgent bool `json:"claimed_by_agent,omitempty"`
	// ClaimToken tells one claim from another under the same name.
	ClaimToken  string     `json:"claim_token,omitempty"`
	ClaimedAt   *time.Time `json:"claimed_at"`
	HeartbeatAt *time.Time `json:"heartbeat_at"`
	// Fenced lists the former holders, who may not act as holders until they claim again.
	Fenced []string `json:"fenced,omitempty"`

	ReviewedBy string `json:"reviewed_by"`
	// Ticked is set on a task that is done only because its plan file said so. Nobody worked on it or reviewed it here.
	Ticked bool `json:"ticked,omitempty"`
	// ReviewRound counts the rejections.
	ReviewRound     int `json:"review_round"`
	MaxReviewRounds int `json:"max_review_rounds,omitempty" field:"value" help:"rejections before a person must decide"`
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

	Scope           []string   `json:"scope" field:"value,index" help:"the paths or globs that it touches"`
	Locks           []string   `json:"locks" field:"name,index" help:"what it needs to itself that is not a path"`
	Labels          []string   `json:"labels" field:"name" help:"its labels"`
	AcceptanceCheck string     `json:"acceptance_check" field:"command" help:"a shell command that proves it done"`
	Gates           []Gate     `json:"gates,omitempty"`
	Evidence        []Evidence `json:"evidence,omitempty"`
	Changelog       string     `json:"changelog,omitempty" field:"line,nocopy" help:"its line in the changelog, as SECTION: TEXT"`
	Skills          []string   `json:"skills" field:"name" help:"the skills to bind into its brief"`
	Docs            []string   `json:"docs" field:"name" help:"the documents to bind into its brief"`

	DependsOn []TaskID `json:"depends_on" field:"index"`
	// PhaseDeps is the part of DependsOn that stands for a whole phase. Those
	// edges do not wait for an abandoned task.
	PhaseDeps []TaskID `json:"phase_deps,omitempty" field:"index"`
	// Follows names a phase whose later tasks this one will depend on too.
	Follows PhaseID `json:"follows_phase,omitempty" field:"index"`
	// FoundIn names the task during which this one was discovered.
	FoundIn TaskID `json:"found_in,omitempty"`
	// Parent is the task that this one is part of. A relation holds both ways, and is stored with either task.
	Parent      TaskID   `json:"parent,omitempty" field:"index"`
	Related     []TaskID `json:"related,omitempty" field:"index"`
	DuplicateOf TaskID   `json:"duplicate_of,omitempty" field:"index"`
	Links       []Link   `json:"links,omitempty"`

	Attempts []Attempt `json:"attempts,omitempty"`
	// Question is the blocker issue for which the task is blocked. Resolving it unblocks the task.
	Question NoteID `json:"question,omitempty"`

	Origin Origin `json:"origin,omitzero"`

	Creator   string    `json:"creator,omitempty" field:"index"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	// ClosedAt is when it became done or abandoned; see [Task.Closed].
	ClosedAt *time.Time `json:"closed_at,omitempty"`
}

// PlanFileSource is the [Origin] of a task that was read from another tool's plan.
const PlanFileSource = "plan-file"

// MayChangeNothing reports a task of another tool's plan. Nothing there says which tasks only check,
// or only group others, so a reviewer judges whether one needed a change.
func (t *Task) MayChangeNothing() bool { return t.Origin.Source == PlanFileSource }

// An Origin is what another tracker, or another tool's plan, said of a task when it was last imported.
type Origin struct {
	Source string `json:"source"`
	// Said has a short digest of each value, by which the next import tells which side has changed it.
	Said string `json:"said"`
	// Rest is the source's own record without its texts, if stint can export to that tracker.
	Rest string `json:"rest,omitempty"`
}

// Held reports whether an agent holds the task now.
func (t *Task) Held() bool { return t.ClaimedBy != "" && !t.Status.Finished() }

// Closed returns when a finished task was finished, or nil. For one that was finished before
// that was recorded, it is when the task last changed.
func (t *Task) Closed() *time.Time {
	if !t.Status.Finished() {
		return nil
	}
	return cmp.Or(t.ClosedAt, &t.UpdatedAt)
}

// StorePath implements [Record].
func (t *Task) StorePath() string { return NumberedPath(TasksDir, t.ID) }

// Faults implements [Record].
func (t *Task) Faults() (f Faults) {
	f.Required("title", t.Title)
	f.Text("key", t.Key)
	t.checkFields(&f)
	OneOf(&f, "role", t.Role)
	OneOf(&f, "status", t.Status)
	f.between("priority", int(t.Priority), int(Low), int(Urgent))
	f.date("due", t.Due)
	f.estimate(t.Estimate)
	f.Name("creator", t.Creator)
	f.between("seq", t.Seq, 0, maxSeq)
	f.between("max_review_rounds", t.MaxReviewRounds, 0, mostTaskRounds)
	f.Name("agent", t.ClaimedBy)
	f.scope(t.Scope)
	f.gates(t.Gates)
	f.changelog(t.Changelog)
	f.Reviews(t.Reviews)
	return f
}

// Part returns a new task with this one's terms, for a split. Copying its commands does not make them
// trusted.
func (t *Task) Part(title string) *Task {
	part := &Task{
		UID:       NewToken(),
		PlanID:    t.PlanID,
		PhaseID:   t.PhaseID,
		Title:     title,
		Status:    Todo,
		Gates:     slices.Clone(t.Gates),
		DependsOn: slices.Clone(t.DependsOn),
		PhaseDeps: slices.Clone(t.PhaseDeps),
		Follows:   t.Follows,
		FoundIn:   t.ID,
		Parent:    t.Parent,
	}
	part.copyFields(t)
	return part
}

// A TaskDetail is a task together with the tasks that wait for it.
type TaskDetail struct {
	*Task
	Blocks []TaskID `json:"blocks"`
	// Children are the tasks that are part of it, and Progress counts them by status.
	Children []TaskID `json:"children,omitempty"`
	Progress Counts   `json:"progress,omitzero"`
	// Related also has the tasks with which the relation is stored. Duplicates are those that name it as their original.
	Related    []TaskID `json:"related,omitempty"`
	Duplicates []TaskID `json:"duplicates,omitempty"`
	// Usage adds up its attempts.
	Usage Totals `json:"usage,omitzero"`
	// NoOrigin keeps the task's origin, which only imports and exports read, out of replies.
	NoOrigin struct{} `json:"origin,omitzero"`
}
