package remedy

import "sync"

// An Action is one thing that a [Remedy] can ask for. Each has a constructor of the same name.
type Action uint8

// The actions. NoAction is that of the zero Remedy, and of [Advice].
const (
	NoAction Action = iota
	ActionClaimTask
	ActionNextTask
	ActionReleaseTask
	ActionForceRelease
	ActionForceReleaseAny
	ActionReclaimTasks
	ActionSetTaskStatus
	ActionFinishTask
	ActionApproveTask
	ActionApproveChange
	ActionRejectTask
	ActionRejectChange
	ActionReopenTask
	ActionRaiseTaskCap
	ActionChooseTaskCap
	ActionAddChangelogLine
	ActionClearDeferral
	ActionSetScope
	ActionSetAcceptanceCheck
	ActionReplaceTaskGates
	ActionChangeTaskTerms
	ActionSplitTask
	ActionVerifyTask
	ActionVerifyAndHandOff
	ActionAttestTask
	ActionShowTask
	ActionShowTranscript
	ActionExplainTask
	ActionDiffTask
	ActionDiffTaskPatch
	ActionAwaitVerdict
	ActionListTasks
	ActionListPhaseTasks
	ActionAddDependency
	ActionRemoveDependency
	ActionLinkChanged
	ActionLinkChangedToAny
	ActionListLinks
	ActionListLinksOfAny
	ActionRemoveLink
	ActionAddNote
	ActionAddDecision
	ActionResolveIssue
	ActionAnswerIssue
	ActionSettleIssue
	ActionRejectIssue
	ActionListOpenIssues
	ActionListArtifacts
	ActionListNotes
	ActionShowNote
	ActionListTaskIssues
	ActionShowArtifact
	ActionShowPhase
	ActionListPhases
	ActionListAllPhases
	ActionSubmitPhase
	ActionApprovePhase
	ActionRejectPhase
	ActionFinishPhase
	ActionRaisePhaseCap
	ActionChoosePhaseCap
	ActionSetPhaseAcceptance
	ActionAddPhaseGate
	ActionReplacePhaseGates
	ActionVerifyPhase
	ActionAttestPhase
	ActionLandPhase
	ActionLandAnyPhase
	ActionRecordLanding
	ActionCreatePlan
	ActionImportPlan
	ActionUsePlan
	ActionImportPlanFile
	ActionListPlans
	ActionShowPlan
	ActionSubmitPlan
	ActionApprovePlan
	ActionRejectPlan
	ActionAmendPlan
	ActionListPlanReviews
	ActionStampPlan
	ActionClosePlan
	ActionClosePlanWithCoverage
	ActionClosePlanUncovered
	ActionClosePlanAttested
	ActionArchivePlan
	ActionForceDeletePlan
	ActionShowChangelog
	ActionShowStatus
	ActionListReady
	ActionListEventsSince
	ActionDiffSince
	ActionListRecentEvents
	ActionListWorktrees
	ActionSetUpWorktree
	ActionListUntrusted
	ActionTrustCommand
	ActionInit
	ActionInitWithoutScaffold
	ActionShowSetting
	ActionSetSetting
	ActionAllowHost
	ActionServeOnFreePort
	ActionSync
	ActionPull
	ActionSyncWithRemote
	ActionAdoptHistory
	ActionResetHistory
	ActionExportAll
	ActionCheckStore
	ActionRepairStore
	ActionUpgrade
	ActionCheckForUpgrade
	ActionUpgradeScaffold
	ActionForcePurge
	actionCount
)

// commands says which command performs each action. The values of a remedy fill its
// arg and flag parameters, in order.
var commands = sync.OnceValue(func() *[actionCount]command {
	return &[actionCount]command{
		ActionClaimTask:             run("task claim", arg("id")),
		ActionNextTask:              run("task next"),
		ActionReleaseTask:           run("task release", arg("id")),
		ActionForceRelease:          run("task release", arg("id"), on("admin")),
		ActionForceReleaseAny:       run("task release", blankArg("id", "ID"), on("admin")),
		ActionReclaimTasks:          run("task reclaim"),
		ActionSetTaskStatus:         run("task update", arg("id"), flag("status")),
		ActionFinishTask:            run("task done", arg("id")),
		ActionApproveTask:           run("task approve", arg("id")),
		ActionApproveChange:         run("task approve", arg("id"), flag("commit")),
		ActionRejectTask:            run("task reject", arg("id"), blank("body", "TEXT")),
		ActionRejectChange:          run("task reject", arg("id"), flag("commit"), blank("body", "TEXT")),
		ActionReopenTask:            run("task reopen", arg("id"), blank("body", "TEXT")),
		ActionRaiseTaskCap:          run("task update", arg("id"), flag("max-review-rounds")),
		ActionChooseTaskCap:         run("task update", arg("id"), blank("max-review-rounds", "N")),
		ActionAddChangelogLine:      run("task update", arg("id"), blank("changelog", "fixed: TEXT")),
		ActionClearDeferral:         run("task update", arg("id"), fixed("defer-until", "")),
		ActionSetScope:              run("task update", arg("id"), blank("scope", "PATHS")),
		ActionSetAcceptanceCheck:    run("task update", arg("id"), blank("acceptance-check", "COMMAND")),
		ActionChangeTaskTerms:       run("task update", arg("id"), blank("reason", "TEXT")),
		ActionReplaceTaskGates:      run("task update", arg("id"), on("replace-gates"), blank("reason", "TEXT")),
		ActionSplitTask:             run("task split", arg("id"), blank("into", "TITLE"), blank("into", "TITLE")),
		ActionVerifyTask:            run("task verify", arg("id")),
		ActionVerifyAndHandOff:      run("task verify", arg("id"), fixed("transition", "review")),
		ActionAttestTask:            run("task attest", arg("id"), flag("gate"), blank("evidence", "TEXT")),
		ActionShowTranscript:        run("run log", flag("task")),
		ActionShowTask:              run("task show", arg("id"), on("bare")),
		ActionExplainTask:           run("task why", arg("id")),
		ActionDiffTask:              run("task diff", arg("id")),
		ActionDiffTaskPatch:         run("task diff", arg("id"), on("patch")),
		ActionAwaitVerdict:          run("task watch", arg("id"), fixed("until", "done,in_progress,blocked")),
		ActionListTasks:             run("task list"),
		ActionListPhaseTasks:        run("task list", flag("phase")),
		ActionAddDependency:         run("task dep add", arg("id"), flag("on")),
		ActionRemoveDependency:      run("task dep remove", arg("id"), flag("on")),
		ActionLinkChanged:           run("task link add", arg("id"), on("changed")),
		ActionLinkChangedToAny:      run("task link add", blankArg("id", "TASK"), on("changed")),
		ActionListLinks:             run("task link list", arg("id")),
		ActionListLinksOfAny:        run("task link list", blankArg("id", "TASK")),
		ActionRemoveLink:            run("task link remove", arg("id")),
		ActionAddNote:               run("note add", flag("task"), blank("body", "TEXT")),
		ActionResolveIssue:          run("issue resolve", arg("id")),
		ActionAddDecision:           run("note add", flag("plan"), fixed("kind", "decision"), blank("body", "TEXT")),
		ActionAnswerIssue:           run("issue resolve", arg("id"), blank("body", "TEXT")),
		ActionSettleIssue:           run("issue resolve", arg("id"), blank("as", "fixed|deferred|rejected"), blank("body", "TEXT")),
		ActionRejectIssue:           run("issue resolve", arg("id"), fixed("as", "rejected"), blank("body", "TEXT")),
		ActionListNotes:             run("note list"),
		ActionShowNote:              run("note show", arg("id")),
		ActionListArtifacts:         run("artifact list"),
		ActionListOpenIssues:        run("issue list", on("open")),
		ActionListTaskIssues:        run("issue list", on("open"), flag("task")),
		ActionShowArtifact:          run("artifact show", arg("id")),
		ActionShowPhase:             run("phase show", arg("id")),
		ActionListAllPhases:         run("phase list"),
		ActionListPhases:            run("phase list", flag("plan")),
		ActionSubmitPhase:           run("phase submit", arg("id")),
		ActionApprovePhase:          run("phase approve", arg("id")),
		ActionRejectPhase:           run("phase reject", arg("id"), blank("body", "TEXT")),
		ActionFinishPhase:           run("phase update", arg("id"), fixed("status", "done")),
		ActionRaisePhaseCap:         run("phase update", arg("id"), flag("max-review-rounds")),
		ActionChoosePhaseCap:        run("phase update", arg("id"), blank("max-review-rounds", "N")),
		ActionSetPhaseAcceptance:    run("phase update", arg("id"), blank("acceptance", "TEXT")),
		ActionAddPhaseGate:          run("phase update", arg("id"), blank("gate", "KIND:SPEC")),
		ActionReplacePhaseGates:     run("phase update", arg("id"), on("replace-gates"), blank("reason", "TEXT")),
		ActionVerifyPhase:           run("phase verify", arg("id")),
		ActionAttestPhase:           run("phase attest", arg("id"), flag("gate"), blank("evidence", "TEXT")),
		ActionLandPhase:             run("phase land", arg("id")),
		ActionLandAnyPhase:          run("phase land", blankArg("id", "PHASE")),
		ActionRecordLanding:         run("phase land", arg("id"), blank("record", "REV")),
		ActionCreatePlan:            run("plan create", blank("title", "TITLE")),
		ActionImportPlan:            run("plan import", blank("file", "PLAN")),
		ActionUsePlan:               run("plan use", blankArg("plan", "SLUG")),
		ActionImportPlanFile:        run("plan import", blank("file", "FILE")),
		ActionListPlans:             run("plan list"),
		ActionShowPlan:              run("plan show", arg("plan")),
		ActionSubmitPlan:            run("plan submit", arg("plan")),
		ActionApprovePlan:           run("plan approve", arg("plan"), flag("perspective")),
		ActionRejectPlan:            run("plan reject", arg("plan"), flag("perspective"), blank("reason", "TEXT")),
		ActionAmendPlan:             run("plan amend", arg("plan"), blank("reason", "TEXT")),
		ActionListPlanReviews:       run("plan review-list", arg("plan")),
		ActionStampPlan:             run("plan update", arg("plan"), blank("stamp", "COMMIT"), blank("reads", "PATHS")),
		ActionClosePlan:             run("plan close", arg("plan")),
		ActionClosePlanWithCoverage: run("plan close", arg("plan"), blank("coverage", "FILE")),
		ActionClosePlanUncovered:    run("plan close", arg("plan"), blank("no-coverage", "REASON")),
		ActionClosePlanAttested:     run("plan close", arg("plan"), blank("no-coverage", "REASON"), blank("evidence", "TEXT")),
		ActionArchivePlan:           run("plan archive", arg("plan"), blank("reason", "TEXT")),
		ActionForceDeletePlan:       run("plan delete", arg("plan"), on("force")),
		ActionShowChangelog:         run("changelog", flag("plan")),
		ActionShowStatus:            run("status"),
		ActionListReady:             run("ready"),
		ActionDiffSince:             run("diff", arg("from")),
		ActionListEventsSince:       run("events", flag("since")),
		ActionListRecentEvents:      run("events", fixed("limit", "20")),
		ActionListWorktrees:         run("worktree list"),
		ActionSetUpWorktree:         run("worktree setup", flag("task")),
		ActionListUntrusted:         run("trust"),
		ActionTrustCommand:          run("trust", flag("accept")),
		ActionInit:                  run("init"),
		ActionInitWithoutScaffold:   run("init", on("no-scaffold")),
		ActionShowSetting:           run("config get", arg("key")),
		ActionSetSetting:            run("config set", arg("key"), arg("value")),
		ActionAllowHost:             run("serve", blank("allow-host", "NAME")),
		ActionServeOnFreePort:       run("serve", fixed("bind", "127.0.0.1:0")),
		ActionSync:                  run("sync"),
		ActionPull:                  run("sync", on("pull")),
		ActionSyncWithRemote:        run("sync", blank("remote", "NAME")),
		ActionAdoptHistory:          run("sync", on("adopt")),
		ActionResetHistory:          run("history reset", on("yes")),
		ActionExportAll:             run("export all"),
		ActionCheckStore:            run("doctor"),
		ActionRepairStore:           run("doctor", on("fix")),
		ActionUpgrade:               run("upgrade"),
		ActionCheckForUpgrade:       run("upgrade", on("check")),
		ActionUpgradeScaffold:       run("upgrade", on("scaffold-only")),
		ActionForcePurge:            run("uninstall", on("purge"), on("force")),
	}
})
