package event

// Kind says what happened.
type Kind string

// What happens to a task.
const (
	Created       Kind = "created"
	Claimed       Kind = "claimed"
	Released      Kind = "released"
	Reclaimed     Kind = "reclaimed"
	StatusChanged Kind = "status_changed"
	Updated       Kind = "updated"
	DepAdded      Kind = "dep_added"
	DepRemoved    Kind = "dep_removed"
	LinkAdded     Kind = "link_added"
	LinkRemoved   Kind = "link_removed"
	Deleted       Kind = "deleted"
)

// What happens to everything else.
const (
	ProjectCreated     Kind = "project_created"
	ConfigChanged      Kind = "config_changed"
	AgentRegistered    Kind = "agent_registered"
	MemoryChanged      Kind = "memory_changed"
	PlanCreated        Kind = "plan_created"
	PlanUpdated        Kind = "plan_updated"
	PlanDeleted        Kind = "plan_deleted"
	PlanSubmitted      Kind = "plan_submitted"
	PlanApproval       Kind = "plan_approved"
	PlanRejection      Kind = "plan_rejected"
	PlanAmended        Kind = "plan_amended"
	PlanClaimed        Kind = "plan_claimed"
	PlanReleased       Kind = "plan_released"
	PlanStatusChanged  Kind = "plan_status_changed"
	PhaseCreated       Kind = "phase_created"
	PhaseUpdated       Kind = "phase_updated"
	PhaseDeleted       Kind = "phase_deleted"
	PhaseStatusChanged Kind = "phase_status_changed"
)

// What happens to an artifact. The event is about the artifact's owner.
const (
	ArtifactAdded   Kind = "artifact_added"
	ArtifactUpdated Kind = "artifact_updated"
	ArtifactRemoved Kind = "artifact_removed"
)

// What happens to the store as a whole. Undone is the first event of an undo.
const (
	Conflicted   Kind = "conflict"
	Renumbered   Kind = "renumbered"
	HistoryReset Kind = "history_reset"
	Undone       Kind = "undone"
	Repaired     Kind = "repaired"
)
