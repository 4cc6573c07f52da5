//go:build unix

package main

import (
	"strings"
	"testing"
)

func (p place) status(id string) string {
	p.t.Helper()
	return p.ok("task", "show", id, "--bare").Get("status").String()
}

// refuses checks that a command, whose arguments hold no spaces, fails for a reason.
func (p place) refuses(code, command, reason string) reply {
	p.t.Helper()
	r := p.fails(code, strings.Fields(command)...)
	mentions(p.t, r, reason)
	return r
}

func TestNobodyWhoHadAHandInAChangeApprovesIt(t *testing.T) {
	p := landingProject(t, 1)
	p.do("task claim 1 --actor first", "task release 1 --actor first", "task claim 1 --actor dev")
	p.taskTree("1").write("new", "half done")
	p.do("task update 1 --status review") // under git's user name, and not the holder's
	for _, actor := range []string{"first", "dev", "tester"} {
		p.refuses("invalid", "task approve 1 --actor "+actor, "cannot approve its own work")
		p.refuses("invalid", "task verify 1 --cmd true --transition done --actor "+actor, "cannot approve its own work")
	}
	p.refuses("invalid", "task approve 1", "cannot approve its own work")
	p.shows("task why 1", "obstacles.0.reason", "someone other than dev, first, tester must approve it")
	p.do("task approve 1 --actor rev", "phase land 1")
}

func TestTheAuthorOfASplitTaskDoesNotApproveItsHeir(t *testing.T) {
	p := landingProject(t, 1)
	p.write("new", "by first")
	p.do("task claim 1 --actor first", "task link add 1 --changed", "task split 1 --into A --into B")
	p.handIn("2")
	p.refuses("invalid", "task approve 2 --actor first", "its own work")
	p.do("task approve 2")
}

func TestAChangeIsFrozenFromItsHandOff(t *testing.T) {
	p := landingProject(t, 1)
	tree := p.taskTree("1")
	tree.handIn("1", "first", "as read")
	read := p.ok("task", "diff", "1").Get("commit").String()
	tree.write("first", "unseen")
	tree.write("second", "unseen")
	tree.refuses("invalid", "task link add 1 --changed --actor dev", "frozen")
	tree.refuses("invalid", "task link remove 1 --actor dev", "frozen")
	equal(t, "the change", p.ok("task", "diff", "1").Get("commit").String(), read)

	// Other files are a new hand-off, which an approval of the first does not cover.
	p.do("task reject 1 --body more")
	tree.handIn("1")
	p.refuses("conflict", "task approve 1 --commit "+read, "read it before")
	p.refuses("invalid", "task approve 1 --commit "+read[:3], "at least 7")
	diff := p.ok("task", "diff", "1")
	holds(t, diff, "previous", read)
	p.do("task approve 1 --commit " + diff.Get("commit").String()[:12])
	p.shows("task show 1 --bare", "reviews.#.commit", `["`+read+`","`+diff.Get("commit").String()+`"]`)

	p.write("poem", "linked after the approval")
	p.refuses("invalid", "task link add 1 --kind file --value poem", "task reopen 1")
	p.sh("git stash")
	p.do("phase land 1")
	equal(t, "the commit", p.lastChange(), "A first\nA second")
}

func TestWorkingAloneFilesMayBeLinkedAfterTheTaskIsDone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("task create Alone --acceptance-check ls")
	p.write("new", "new")
	p.refuses("invalid", "task done 1", "has not passed")
	p.do("task claim 1", "task verify 1 --transition done", "task link add 1 --changed", "phase land 1")
	equal(t, "the commit", p.lastChange(), "A new")
}

func TestEveryGateMustPassOnTheChangeInAStandardPlan(t *testing.T) {
	p := landingProject(t, 0)
	p.ok("task", "create", "--phase", "1", "Gated", "--acceptance-check", "grep good new", "--gate", "manual:look")
	p.handIn("1", "new", "bad", "sub/new", "good")
	refused := p.refuses("invalid", "task approve 1", "has not passed")
	holds(t, refused.Result, "data.obstacles.#.fix", `["stint task verify 1","stint task attest 1 --gate 2 --evidence TEXT"]`)
	p.do("task verify 1 --cwd sub", "task verify 1 --cmd true")
	p.refuses("invalid", "task approve 1", "grep good new")
	p.refuses("invalid", "task verify 1", "verification failed")
	p.do("task attest 1 --gate 2 --evidence seen", "task reject 1 --body bad")

	p.write("new", "good")
	p.do("task verify 1 --transition review --actor dev")
	p.refuses("invalid", "task approve 1", `\"look\" is stale`)
	p.do("task attest 1 --gate 2 --evidence again", "task approve 1", "phase land 1")
}

func TestAGateThatFailsAfterTheApprovalHoldsTheLanding(t *testing.T) {
	p := landingProject(t, 0)
	p.ok("task", "create", "--phase", "1", "Gated", "--acceptance-check", "test ! -e broken.log")
	p.handIn("1", "new", "new")
	p.do("task verify 1 --transition done")
	p.write("broken.log", "")
	p.fails("invalid", "task", "verify", "1")
	p.refusesToLand("failed")
	p.shows("task why 1", "landing.#.kind", `["gate"]`, "next", "stint task verify 1")
	p.shows("phase show 1", "landing.#.task_id", "[1]")
	p.remove("broken.log")
	p.do("task verify 1", "phase land 1")
}

func TestAWaiverIsForOneChangeAndIsInTheProof(t *testing.T) {
	p := landingProject(t, 0)
	p.do("task create --phase 1 Gated --acceptance-check false")
	p.handIn("1", "new", "new")
	p.refuses("invalid", "task approve 1 --waive flaky --actor dev", "its own work")
	p.fails("invalid", "task", "approve", "1", "--waive", " ")
	p.do("task approve 1 --waive flaky")
	p.shows("export proof p --format json", "gates.0.result", "waived", "verdicts.0.waiver", "flaky")

	p.do("task reopen 1 --body more --severity minor")
	p.handIn("1", "new", "newer")
	p.refuses("invalid", "task approve 1", "has not passed")
	p.do("task approve 1 --waive still", "phase land 1", "issue resolve 1", "plan close p --no-coverage none")
}

func TestAClaimedTasksTermsChangeOnlyWithAReason(t *testing.T) {
	p := landingProject(t, 0)
	p.do("task create --phase 1 Gated --acceptance-check false", "task update 1 --acceptance early", "task claim 1 --actor dev")
	p.fails("invalid", "task", "verify", "1")
	p.do("task release 1 --actor dev")
	for _, edit := range []string{"--acceptance-check=", "--role tester", "--acceptance late", "--gate test:true"} {
		p.refuses("invalid", "task update 1 "+edit, "needs a reason")
	}
	p.do("task update 1 --acceptance-check true --reason wrong-check")
	p.shows("note list --task 1", "1.kind", "requirement", "1.body", "The gates of task 1 changed: wrong-check")
	p.shows("task show 1 --bare", "evidence", "")
}

func TestATaskWithFilesNeedsAnApprovalWhateverItsRole(t *testing.T) {
	p := landingProject(t, 1)
	tree := p.taskTree("1")
	tree.handIn("1", "new", "rejected")
	p.do("task reject 1 --body no", "task update 1 --role tester --reason testing")
	tree.refuses("invalid", "task verify 1 --cmd true --transition done --actor dev", "needs a review")
	p.do("task update 1 --role commit --reason committing")
	p.refusesToLand("must be done before")
	tree.deliver("1", "new", "accepted")
	p.do("phase land 1")
	equal(t, "the file", p.content("new"), "accepted")
}

func TestAChangeOfRequirementSendsDoneWorkBack(t *testing.T) {
	p := landingProject(t, 1)
	p.do("task create --phase 1 Tests --role tester --deps 1", "phase update 1 --acceptance works")
	p.taskTree("1").deliver("1", "code", "code")
	p.taskTree("2").deliver("2", "test", "test")
	p.do("phase approve 1")
	amended := p.run("task", "amend", "1", "--acceptance", "also on Sundays", "--reason", "the customer asked")
	holds(t, amended.Result, "data.status", "todo", "data.reviewed_by", "", "meta.stale", `{"tasks":[2],"phase_reviews":[1]}`)
	equal(t, "the tester's task", p.status("2"), "todo")
	p.shows("phase show 1", "status", "in_progress")
	p.shows("issue list", "#", "0") // it is no defect
	p.refusesToLand("unfinished")

	p.taskTree("1").deliver("1", "code", "code for Sundays")
	p.taskTree("2").deliver("2")
	p.do("phase approve 1", "phase land 1", "task amend 1 --acceptance more --reason later")
	equal(t, "a task that has landed", p.status("1"), "done")
}

func TestAPlanThatComesToNeedReviewAsksItOfUnlandedWork(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("plan create --title P --status approved --review none", "task create --plan p A", "task create --plan p B")
	p.write("new", "new")
	p.do("task link add 1 --changed", "task done 1 --actor dev", "plan update p --review required", "task abandon 2 --reason no")
	p.refusesToLand("must approve it")
	p.do("task approve 1 --actor rev", "phase land 1")
}

func TestARunProvesNothingIfItsFilesChangeMeanwhile(t *testing.T) {
	p := landingProject(t, 0)
	p.ok("task", "create", "--phase", "1", "Gated", "--acceptance-check", "echo report > report; echo good > new; grep good new")
	p.do("task claim 1 --actor dev")
	tree := p.taskTree("1")
	tree.write("new", "bad\n")
	tree.refuses("conflict", "task verify 1 --transition review --actor dev", "prove nothing: new")
	tree.remove("report")
	mentions(t, tree.run("task", "verify", "1", "--transition", "review", "--actor", "dev"), "not in the change that was tested: report")
	equal(t, "the change", p.ownFiles("1"), `[["new",1,0]]`)
	p.do("task approve 1")
}

func TestInAStrictPlanAGateSeesNoUnlinkedFile(t *testing.T) {
	p := landingProject(t, 0)
	p.do("plan update p --evidence strict")
	p.ok("task", "create", "--phase", "1", "Gated", "--acceptance-check", "sh main.sh", "--changelog", "added: main")
	p.write("main.sh", ". ./helper.sh")
	p.write("helper.sh", "true")
	p.do("task claim 1 --actor dev", "task link add 1 --kind file --value main.sh")
	p.refuses("invalid", "task verify 1 --transition review --actor dev", "no unlinked or ignored file")
	p.do("task link add 1 --changed", "task verify 1 --transition review --actor dev", "task approve 1")
}

func TestTheFirstClaimIsFencedAfterASecondUnderTheSameName(t *testing.T) {
	p := landingProject(t, 2).with("STINT_ACTOR=dev")
	first := p.with("STINT_CLAIM=" + p.ok("task", "claim", "1").Get("claim_token").String())
	first.do("task heartbeat 1")
	p.do("task reclaim --ttl 1ns")
	second := p.with("STINT_CLAIM=" + p.ok("task", "claim", "1").Get("claim_token").String())
	for _, command := range []string{"task heartbeat 1", "task release 1", "task update 1 --status review", "task verify 1 --cmd true --transition review"} {
		first.refuses("conflict", command, "another process holds it")
	}
	first.do("task claim 2", "task update 2 --status review") // its token says nothing about another task
	second.do("task update 1 --status review")
}

func TestAMergeVoidsAnApprovalOnOtherTerms(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(2), tm.member("bob")
	ann.handIn("1", "new", "new")
	bob.sync()
	ann.do("task approve 1 --offline")
	bob.do("task update 1 --acceptance more --reason asked", "sync")
	ann.sync()
	equal(t, "the status", ann.status("1"), "review")
}

func TestWhoeverHandedOffAnEarlierRoundDoesNotApproveALaterOne(t *testing.T) {
	p := landingProject(t, 1)
	p.sh("stint task claim 1 --actor dev; line 1 one; stint task link add 1 --changed")
	p.do("task update 1 --status review --actor lead", "task reject 1 --body again", "task update 1 --status review --actor dev")
	p.refuses("invalid", "task approve 1 --actor lead", "cannot approve its own work")
	p.do("task approve 1 --actor rev")
}

func TestAnEmptyValueIsNotTakenForNoFlag(t *testing.T) {
	p := landingProject(t, 1)
	p.handIn("1", "new", "new")
	p.fails("usage", "task", "approve", "1", "--commit", "")
	p.fails("invalid", "task", "approve", "1", "--commit", " ")
	p.do("task approve 1")
	p.fails("usage", "phase", "land", "1", "--branch", "")
	p.fails("usage", "phase", "land", "1", "--record", "")
}

func TestAHandOffWithNoFileLinkedSaysSo(t *testing.T) {
	p := landingProject(t, 1)
	p.sh("stint task claim 1 --actor dev; line 1 one")
	mentions(t, p.run("task", "update", "1", "--status", "review", "--actor", "dev"), "task 1 links no file")
	mentions(t, p.fails("not_found", "task", "diff", "1"), "reject it")
}

func TestAMergeKeepsOnlyTheEvidenceOnTheMergedTerms(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(2), tm.member("bob")
	ann.do("task update 1 --gate manual:old --gate manual:new")
	ann.handIn("1", "new", "new")
	bob.sync()
	ann.do("task attest 1 --gate 1 --evidence before --offline")
	bob.do("task update 1 --acceptance more --reason asked", "task attest 1 --gate 2 --evidence after", "sync")
	ann.sync()
	ann.shows("task show 1 --bare", "evidence.#.statement", `["after"]`)
}

func TestTwoApprovalsFromTwoClonesStillLand(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	ann.do("config set share-work true")
	ann.handIn("1", "new", "new")
	bob.sync()
	ann.do("task approve 1 --offline")
	bob.do("task approve 1", "sync")
	ann.sync()
	ann.do("phase land 1")
}

func TestAHandOffByAnotherCanBeUndoneWithWhatCameBefore(t *testing.T) {
	p := landingProject(t, 1)
	p.sh("stint task claim 1 --actor dev; line 1 one; stint task link add 1 --changed")
	linking := p.git("rev-parse", "refs/stint/state")
	p.do("task update 1 --status review --actor lead", "undo --actor lead", "undo "+linking)
	p.shows("task show 1 --bare", "helpers", `["lead"]`)
}
