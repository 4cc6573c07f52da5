package remedy

import "strconv"

func number[N ~int | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// ClaimTask claims a task.
func ClaimTask[ID ~int64](id ID) Remedy { return of(ActionClaimTask, number(id)) }

// NextTask claims the next ready task.
func NextTask() Remedy { return of(ActionNextTask) }

// ReleaseTask gives up the caller's claim.
func ReleaseTask[ID ~int64](id ID) Remedy { return of(ActionReleaseTask, number(id)) }

// ForceRelease takes a task from its holder.
func ForceRelease[ID ~int64](id ID) Remedy { return of(ActionForceRelease, number(id)) }

// ForceReleaseAny takes a task, which the caller must name, from its holder.
func ForceReleaseAny() Remedy { return of(ActionForceReleaseAny) }

// ReclaimTasks releases the stale claims.
func ReclaimTasks() Remedy { return of(ActionReclaimTasks) }

// SetTaskStatus moves a task to a status.
func SetTaskStatus[ID ~int64](id ID, status string) Remedy {
	return of(ActionSetTaskStatus, number(id), status)
}

// FinishTask finishes a task that needs no review.
func FinishTask[ID ~int64](id ID) Remedy { return of(ActionFinishTask, number(id)) }

// ApproveTask approves a task.
func ApproveTask[ID ~int64](id ID) Remedy { return of(ActionApproveTask, number(id)) }

// ApproveChange approves a task only if its change is that commit.
func ApproveChange[ID ~int64](id ID, commit string) Remedy {
	return of(ActionApproveChange, number(id), commit)
}

// RejectTask sends a task back to its holder.
func RejectTask[ID ~int64](id ID) Remedy { return of(ActionRejectTask, number(id)) }

// RejectChange rejects a task only if its change is that commit.
func RejectChange[ID ~int64](id ID, commit string) Remedy {
	return of(ActionRejectChange, number(id), commit)
}

// ReopenTask returns a done or abandoned task to todo.
func ReopenTask[ID ~int64](id ID) Remedy { return of(ActionReopenTask, number(id)) }

// RaiseTaskCap allows a task that many review rounds.
func RaiseTaskCap[ID ~int64](id ID, rounds int) Remedy {
	return of(ActionRaiseTaskCap, number(id), number(rounds))
}

// ChooseTaskCap allows a task as many review rounds as a person chooses.
func ChooseTaskCap[ID ~int64](id ID) Remedy { return of(ActionChooseTaskCap, number(id)) }

// AddChangelogLine gives a task its changelog line.
func AddChangelogLine[ID ~int64](id ID) Remedy { return of(ActionAddChangelogLine, number(id)) }

// ClearDeferral ends a task's deferral.
func ClearDeferral[ID ~int64](id ID) Remedy { return of(ActionClearDeferral, number(id)) }

// SetScope gives a task a scope.
func SetScope[ID ~int64](id ID) Remedy { return of(ActionSetScope, number(id)) }

// SetAcceptanceCheck gives a task a command that verifies it.
func SetAcceptanceCheck[ID ~int64](id ID) Remedy { return of(ActionSetAcceptanceCheck, number(id)) }

// ChangeTaskTerms changes what a task must meet, with a reason.
func ChangeTaskTerms[ID ~int64](id ID) Remedy { return of(ActionChangeTaskTerms, number(id)) }

// ReplaceTaskGates replaces a task's gates.
func ReplaceTaskGates[ID ~int64](id ID) Remedy { return of(ActionReplaceTaskGates, number(id)) }

// SplitTask splits a task in two.
func SplitTask[ID ~int64](id ID) Remedy { return of(ActionSplitTask, number(id)) }

// VerifyTask runs a task's gates.
func VerifyTask[ID ~int64](id ID) Remedy { return of(ActionVerifyTask, number(id)) }

// VerifyAndHandOff runs a task's gates, and hands it off if they pass.
func VerifyAndHandOff[ID ~int64](id ID) Remedy { return of(ActionVerifyAndHandOff, number(id)) }

// AttestTask signs a task's manual gate, counted from 1.
func AttestTask[ID ~int64](id ID, gate int) Remedy {
	return of(ActionAttestTask, number(id), number(gate))
}

// ShowTask shows a task's own fields.
func ShowTask[ID ~int64](id ID) Remedy { return of(ActionShowTask, number(id)) }

// ShowTranscript shows what a run's agents did on a task.
func ShowTranscript[ID ~int64](task ID) Remedy { return of(ActionShowTranscript, number(task)) }

// ExplainTask says what stands between a task and done.
func ExplainTask[ID ~int64](id ID) Remedy { return of(ActionExplainTask, number(id)) }

// DiffTask shows a task's change.
func DiffTask[ID ~int64](id ID) Remedy { return of(ActionDiffTask, number(id)) }

// DiffTaskPatch shows a task's change with its patch.
func DiffTaskPatch[ID ~int64](id ID) Remedy { return of(ActionDiffTaskPatch, number(id)) }

// AwaitVerdict waits until a task leaves review.
func AwaitVerdict[ID ~int64](id ID) Remedy { return of(ActionAwaitVerdict, number(id)) }

// ListTasks lists the tasks.
func ListTasks() Remedy { return of(ActionListTasks) }

// ListPhaseTasks lists a phase's tasks.
func ListPhaseTasks[ID ~int64](phase ID) Remedy { return of(ActionListPhaseTasks, number(phase)) }

// AddDependency makes a task wait for another.
func AddDependency[ID ~int64](id, on ID) Remedy {
	return of(ActionAddDependency, number(id), number(on))
}

// RemoveDependency stops a task from waiting for another.
func RemoveDependency[ID ~int64](id, on ID) Remedy {
	return of(ActionRemoveDependency, number(id), number(on))
}

// LinkChanged links the changed files to a task.
func LinkChanged[ID ~int64](id ID) Remedy { return of(ActionLinkChanged, number(id)) }

// LinkChangedToAny links the changed files to a task that the caller must name.
func LinkChangedToAny() Remedy { return of(ActionLinkChangedToAny) }

// ListLinks lists a task's links.
func ListLinks[ID ~int64](id ID) Remedy { return of(ActionListLinks, number(id)) }

// ListLinksOfAny lists the links of a task that the caller must name.
func ListLinksOfAny() Remedy { return of(ActionListLinksOfAny) }

// RemoveLink removes a link.
func RemoveLink[ID ~int64](id ID) Remedy { return of(ActionRemoveLink, number(id)) }

// AddNote adds a note to a task.
func AddNote[ID ~int64](task ID) Remedy { return of(ActionAddNote, number(task)) }

// ResolveIssue resolves an issue.
func ResolveIssue[ID ~int64](id ID) Remedy { return of(ActionResolveIssue, number(id)) }

// AddDecision notes a decision that every brief of a plan will have.
func AddDecision(plan string) Remedy { return of(ActionAddDecision, plan) }

// AnswerIssue resolves an issue, and says how.
func AnswerIssue[ID ~int64](id ID) Remedy { return of(ActionAnswerIssue, number(id)) }

// SettleIssue resolves an issue in a way that the caller must choose.
func SettleIssue[ID ~int64](id ID) Remedy { return of(ActionSettleIssue, number(id)) }

// RejectIssue resolves an issue as rejected.
func RejectIssue[ID ~int64](id ID) Remedy { return of(ActionRejectIssue, number(id)) }

// ListNotes lists the notes.
func ListNotes() Remedy { return of(ActionListNotes) }

// ShowNote shows a note.
func ShowNote[ID ~int64](id ID) Remedy { return of(ActionShowNote, number(id)) }

// ListArtifacts lists the artifacts.
func ListArtifacts() Remedy { return of(ActionListArtifacts) }

// ListOpenIssues lists the open issues.
func ListOpenIssues() Remedy { return of(ActionListOpenIssues) }

// ListTaskIssues lists a task's open issues.
func ListTaskIssues[ID ~int64](task ID) Remedy { return of(ActionListTaskIssues, number(task)) }

// ShowArtifact shows an artifact.
func ShowArtifact[ID ~int64](id ID) Remedy { return of(ActionShowArtifact, number(id)) }

// ShowPhase shows a phase.
func ShowPhase[ID ~int64](id ID) Remedy { return of(ActionShowPhase, number(id)) }

// ListAllPhases lists the phases of the active plan, or of all.
func ListAllPhases() Remedy { return of(ActionListAllPhases) }

// ListPhases lists a plan's phases.
func ListPhases[ID ~int64](plan ID) Remedy { return of(ActionListPhases, number(plan)) }

// SubmitPhase puts a phase in review.
func SubmitPhase[ID ~int64](id ID) Remedy { return of(ActionSubmitPhase, number(id)) }

// ApprovePhase approves a phase.
func ApprovePhase[ID ~int64](id ID) Remedy { return of(ActionApprovePhase, number(id)) }

// RejectPhase sends a phase back for more work.
func RejectPhase[ID ~int64](id ID) Remedy { return of(ActionRejectPhase, number(id)) }

// FinishPhase finishes a phase that needs no review.
func FinishPhase[ID ~int64](id ID) Remedy { return of(ActionFinishPhase, number(id)) }

// RaisePhaseCap allows a phase that many review rounds.
func RaisePhaseCap[ID ~int64](id ID, rounds int) Remedy {
	return of(ActionRaisePhaseCap, number(id), number(rounds))
}

// ChoosePhaseCap allows a phase as many review rounds as a person chooses.
func ChoosePhaseCap[ID ~int64](id ID) Remedy { return of(ActionChoosePhaseCap, number(id)) }

// SetPhaseAcceptance gives a phase acceptance criteria.
func SetPhaseAcceptance[ID ~int64](id ID) Remedy { return of(ActionSetPhaseAcceptance, number(id)) }

// AddPhaseGate gives a phase a gate.
func AddPhaseGate[ID ~int64](id ID) Remedy { return of(ActionAddPhaseGate, number(id)) }

// ReplacePhaseGates replaces a phase's gates.
func ReplacePhaseGates[ID ~int64](id ID) Remedy { return of(ActionReplacePhaseGates, number(id)) }

// VerifyPhase runs a phase's gates.
func VerifyPhase[ID ~int64](id ID) Remedy { return of(ActionVerifyPhase, number(id)) }

// AttestPhase signs a phase's manual gate, counted from 1.
func AttestPhase[ID ~int64](id ID, gate int) Remedy {
	return of(ActionAttestPhase, number(id), number(gate))
}

// LandPhase commits a phase's approved changes.
func LandPhase[ID ~int64](id ID) Remedy { return of(ActionLandPhase, number(id)) }

// LandAnyPhase lands a phase that the caller must name.
func LandAnyPhase() Remedy { return of(ActionLandAnyPhase) }

// RecordLanding records that a commit already holds a phase's work.
func RecordLanding[ID ~int64](id ID) Remedy { return of(ActionRecordLanding, number(id)) }

// CreatePlan starts a plan.
func CreatePlan() Remedy { return of(ActionCreatePlan) }

// ImportPlan reads a plan from a file.
func ImportPlan() Remedy { return of(ActionImportPlan) }

// UsePlan makes a plan, which the caller must name, the active one.
func UsePlan() Remedy { return of(ActionUsePlan) }

// ImportPlanFile reads a plan from a file in Markdown.
func ImportPlanFile() Remedy { return of(ActionImportPlanFile) }

// ListPlans lists the plans.
func ListPlans() Remedy { return of(ActionListPlans) }

// ShowPlan shows a plan.
func ShowPlan(plan string) Remedy { return of(ActionShowPlan, plan) }

// SubmitPlan puts a plan in review.
func SubmitPlan(plan string) Remedy { return of(ActionSubmitPlan, plan) }

// ApprovePlan approves a plan from one perspective.
func ApprovePlan(plan, perspective string) Remedy { return of(ActionApprovePlan, plan, perspective) }

// RejectPlan rejects a plan from one perspective.
func RejectPlan(plan, perspective string) Remedy { return of(ActionRejectPlan, plan, perspective) }

// AmendPlan returns a rejected plan to draft.
func AmendPlan(plan string) Remedy { return of(ActionAmendPlan, plan) }

// ListPlanReviews shows where a plan's review stands.
func ListPlanReviews(plan string) Remedy { return of(ActionListPlanReviews, plan) }

// StampPlan records the commit that a plan was written against.
func StampPlan(plan string) Remedy { return of(ActionStampPlan, plan) }

// ClosePlan closes a plan.
func ClosePlan(plan string) Remedy { return of(ActionClosePlan, plan) }

// ClosePlanWithCoverage closes a plan with a coverage report.
func ClosePlanWithCoverage(plan string) Remedy { return of(ActionClosePlanWithCoverage, plan) }

// ClosePlanUncovered closes a plan, and says why it has no coverage report.
func ClosePlanUncovered(plan string) Remedy { return of(ActionClosePlanUncovered, plan) }

// ClosePlanAttested is [ClosePlanUncovered], and also signs the project's manual gates.
func ClosePlanAttested(plan string) Remedy { return of(ActionClosePlanAttested, plan) }

// ArchivePlan ends a plan before it is complete.
func ArchivePlan(plan string) Remedy { return of(ActionArchivePlan, plan) }

// ForceDeletePlan deletes a plan with all that it holds.
func ForceDeletePlan(plan string) Remedy { return of(ActionForceDeletePlan, plan) }

// ShowChangelog shows a plan's changelog.
func ShowChangelog(plan string) Remedy { return of(ActionShowChangelog, plan) }

// ShowStatus shows where the project stands.
func ShowStatus() Remedy { return of(ActionShowStatus) }

// ListReady lists the ready tasks.
func ListReady() Remedy { return of(ActionListReady) }

// DiffSince compares a state of the store with the present.
func DiffSince(revision string) Remedy { return of(ActionDiffSince, revision) }

// ListEventsSince lists the events after a revision.
func ListEventsSince(revision string) Remedy { return of(ActionListEventsSince, revision) }

// ListRecentEvents lists the latest events.
func ListRecentEvents() Remedy { return of(ActionListRecentEvents) }

// ListWorktrees lists the worktrees.
func ListWorktrees() Remedy { return of(ActionListWorktrees) }

// SetUpWorktree makes a task's worktree.
func SetUpWorktree[ID ~int64](task ID) Remedy { return of(ActionSetUpWorktree, number(task)) }

// ListUntrusted lists the commands that came from elsewhere.
func ListUntrusted() Remedy { return of(ActionListUntrusted) }

// TrustCommand lets the command with that hash run.
func TrustCommand(hash string) Remedy { return of(ActionTrustCommand, hash) }

// Init creates the store.
func Init() Remedy { return of(ActionInit) }

// InitWithoutScaffold creates the store, and writes no files for agents.
func InitWithoutScaffold() Remedy { return of(ActionInitWithoutScaffold) }

// ShowSetting shows a setting.
func ShowSetting(key string) Remedy { return of(ActionShowSetting, key) }

// SetSetting changes a setting.
func SetSetting(key, value string) Remedy { return of(ActionSetSetting, key, value) }

// AllowHost serves the dashboard under another host name.
func AllowHost() Remedy { return of(ActionAllowHost) }

// ServeOnFreePort serves the dashboard on a free port.
func ServeOnFreePort() Remedy { return of(ActionServeOnFreePort) }

// Sync exchanges state with the remote.
func Sync() Remedy { return of(ActionSync) }

// Pull reads state from the remote, and publishes nothing.
func Pull() Remedy { return of(ActionPull) }

// SyncWithRemote exchanges state with a remote that the caller must name.
func SyncWithRemote() Remedy { return of(ActionSyncWithRemote) }

// AdoptHistory accepts a history that was reset on the remote.
func AdoptHistory() Remedy { return of(ActionAdoptHistory) }

// ResetHistory replaces the history with one commit.
func ResetHistory() Remedy { return of(ActionResetHistory) }

// ExportAll writes a copy of the store.
func ExportAll() Remedy { return of(ActionExportAll) }

// CheckStore checks the store.
func CheckStore() Remedy { return of(ActionCheckStore) }

// RepairStore repairs the store.
func RepairStore() Remedy { return of(ActionRepairStore) }

// Upgrade installs the latest release.
func Upgrade() Remedy { return of(ActionUpgrade) }

// CheckForUpgrade says whether there is a newer release.
func CheckForUpgrade() Remedy { return of(ActionCheckForUpgrade) }

// UpgradeScaffold rewrites the files that init wrote.
func UpgradeScaffold() Remedy { return of(ActionUpgradeScaffold) }

// ForcePurge removes the store, even if work is lost with it.
func ForcePurge() Remedy { return of(ActionForcePurge) }
