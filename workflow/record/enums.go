package record

import (
	"strings"
)

// An Enum is a named string with a fixed set of values.
type Enum interface {
	~string
	Choices() []string
}

// Normalize forgives letter case and surrounding space in an enum's value.
func Normalize[S ~string](value S) S { return S(strings.ToLower(strings.TrimSpace(string(value)))) }

// TaskStatus is where a task is in its lifecycle.
type TaskStatus string

// The statuses of a task.
const (
	Todo       TaskStatus = "todo"
	InProgress TaskStatus = "in_progress"
	InReview   TaskStatus = "review"
	Done       TaskStatus = "done"
	Blocked    TaskStatus = "blocked"
	Abandoned  TaskStatus = "abandoned"
)

var taskStatuses = []string{"todo", "in_progress", "review", "done", "blocked", "abandoned"}

// Choices lists the values.
func (TaskStatus) Choices() []string { return taskStatuses }

// Finished reports whether no more work is expected.
func (s TaskStatus) Finished() bool { return s == Done || s == Abandoned }

// PhaseStatus is where a phase is in its lifecycle.
type PhaseStatus string

// The statuses of a phase.
const (
	PhaseTodo       PhaseStatus = "todo"
	PhaseInProgress PhaseStatus = "in_progress"
	PhaseInReview   PhaseStatus = "review"
	PhaseDone       PhaseStatus = "done"
)

// Choices lists the values.
func (PhaseStatus) Choices() []string { return []string{"todo", "in_progress", "review", "done"} }

// PlanStatus is where a plan is in its lifecycle.
type PlanStatus string

// The statuses of a plan.
const (
	PlanDraft     PlanStatus = "draft"
	PlanInReview  PlanStatus = "in_review"
	PlanApproved  PlanStatus = "approved"
	PlanRejected  PlanStatus = "rejected"
	PlanArchived  PlanStatus = "archived"
	PlanAbandoned PlanStatus = "abandoned"
)

// Choices lists the values.
func (PlanStatus) Choices() []string {
	return []string{"draft", "in_review", "approved", "rejected", "archived", "abandoned"}
}

// Ended reports whether the plan is archived or abandoned.
func (s PlanStatus) Ended() bool { return s == PlanArchived || s == PlanAbandoned }

// Role is the kind of agent that a task is for.
type Role string

// The roles.
const (
	Planner   Role = "planner"
	Developer Role = "developer"
	Reviewer  Role = "reviewer"
	Tester    Role = "tester"
	Committer Role = "commit"
)

var roles = []string{"planner", "developer", "reviewer", "tester", "commit"}

// Choices lists the values.
func (Role) Choices() []string { return roles }

// AgentRole is a [Role], the plan reviewer, who claims no tasks, or [Person].
type AgentRole string

// Person is the role in the roster of one who is no agent.
const Person AgentRole = "person"

// Choices lists the values.
func (AgentRole) Choices() []string { return append([]string{"person", "plan-reviewer"}, roles...) }

// ReviewPolicy says whether a plan's tasks need a reviewer.
type ReviewPolicy string

// The review policies.
const (
	ReviewRequired ReviewPolicy = "required"
	ReviewNone     ReviewPolicy = "none"
)

// Choices lists the values.
func (ReviewPolicy) Choices() []string { return []string{"required", "none"} }

// EvidencePolicy says how much proof a plan's tasks need.
type EvidencePolicy string

// The evidence policies.
const (
	EvidenceStandard EvidencePolicy = "standard"
	EvidenceStrict   EvidencePolicy = "strict"
)

// Choices lists the values.
func (EvidencePolicy) Choices() []string { return []string{"standard", "strict"} }

// NoteKind says what a note is about.
type NoteKind string

// The kinds of note.
const (
	ProgressNote NoteKind = "progress"
	ReviewNote   NoteKind = "review"
	BlockerNote  NoteKind = "blocker"
	DecisionNote NoteKind = "decision"
	TestNote     NoteKind = "test"
	// RequirementNote says why a claimed task's acceptance, gates or role changed.
	RequirementNote NoteKind = "requirement"
)

// Choices lists the values.
func (NoteKind) Choices() []string {
	return []string{"progress", "review", "blocker", "decision", "test", "requirement"}
}

// Severity makes a note an issue, and says what the issue holds up.
type Severity string

// The severities.
const (
	Info    Severity = "info"
	Minor   Severity = "minor"
	Major   Severity = "major"   // holds up the task's approval
	Blocker Severity = "blocker" // holds up the phase's rollup
)

// Choices lists the values.
func (Severity) Choices() []string { return []string{"info", "minor", "major", "blocker"} }

// Resolution says how an issue ended.
type Resolution string

// The resolutions.
const (
	Fixed    Resolution = "fixed"
	Deferred Resolution = "deferred"
	Declined Resolution = "rejected"
)

// Choices lists the values.
func (Resolution) Choices() []string { return []string{"fixed", "deferred", "rejected"} }

// LinkKind says what a link points at.
type LinkKind string

// The kinds of link that have rules.
const (
	FileLink   LinkKind = "file"
	CommitLink LinkKind = "commit"
	IssueLink  LinkKind = "issue"
)

// Choices lists the values.
func (LinkKind) Choices() []string { return []string{"pr", "file", "doc", "url", "commit", "issue"} }

// Verdict is the outcome of a review.
type Verdict string

// The verdicts.
const (
	Approved Verdict = "approved"
	Rejected Verdict = "rejected"
	Pending  Verdict = "pending"
)
