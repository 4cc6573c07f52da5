package record

import "github.com/stint/stint/workflow/remedy"

// An Obstacle is one thing that must happen before a task is done, or a phase lands.
type Obstacle struct {
	Kind   ObstacleKind `json:"kind"`
	Reason string       `json:"reason"`
	// Fix is the step that removes it, or that tells more.
	Fix     remedy.Remedy `json:"fix"`
	TaskID  TaskID        `json:"task_id,omitempty"`
	PhaseID PhaseID       `json:"phase_id,omitempty"`
	NoteID  NoteID        `json:"note_id,omitempty"`

	// Gate and Result are set if a gate is what stands in the way.
	Gate   Gate       `json:"-"`
	Result GateResult `json:"-"`
}

func (o Obstacle) String() string { return o.Reason }

// Obstacles is the data of a refusal by the judge.
type Obstacles struct {
	Obstacles []Obstacle `json:"obstacles"`
}

// ObstacleKind says what an [Obstacle] is.
type ObstacleKind string

// The kinds of obstacle.
const (
	WhyAbandoned  ObstacleKind = "abandoned"
	WhyBlocked    ObstacleKind = "blocked"
	WhyCapped     ObstacleKind = "capped"
	WhyPlan       ObstacleKind = "plan_not_approved"
	WhyDependency ObstacleKind = "dependency"
	WhyPhase      ObstacleKind = "phase_dependency"
	WhyDeferred   ObstacleKind = "deferred"
	WhyLock       ObstacleKind = "lock"
	WhyUnclaimed  ObstacleKind = "unclaimed"
	WhyStale      ObstacleKind = "stale_claim"
	WhyWorking    ObstacleKind = "in_progress"
	WhyIssue      ObstacleKind = "issue"
	WhyChange     ObstacleKind = "change"
	WhyGate       ObstacleKind = "gate"
	WhyReview     ObstacleKind = "review"
)
