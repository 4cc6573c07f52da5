//go:build unix

package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// A host has a repository that ada and bob can write to, and eve cannot.
type host interface {
	clone(user string) place
	// say and merge act on the last pull request.
	say(remark)
	merge(style string)
	// bodies has one for each pull request.
	bodies() []string
}

// rewriting is a script whose developers write another line in each attempt.
const rewriting = `[ "$STINT_ROLE" != developer ] || {
	echo "task $STINT_TASK by $(basename "$LOG"), try $try" >"f$STINT_TASK"
	exit
}`

// founder returns ada's clone, which has pushed a commit and a store with the plan mvp.
func founder(h host, phases ...string) fleet {
	ada := h.clone("ada-clone")
	ada.git("commit", "--quiet", "--allow-empty", "--message", "start")
	ada.git("push", "--quiet", "--set-upstream", "origin", "main")
	ada.ok("init", "--no-scaffold")
	ada.addPlan("mvp", phases...)
	ada.ok("sync")
	return fleetIn(ada, rewriting)
}

func joiner(h host) fleet {
	bob := h.clone("bob-clone")
	bob.ok("sync")
	bob.ok("config", "set", "trust", "all")
	return fleetIn(bob, rewriting)
}

func includes(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// finishByHand takes a task with one file to done, and leaves the checkout clean.
func (p place) finishByHand(id int) {
	p.t.Helper()
	task := fmt.Sprint(id)
	p.ok("task", "claim", task, "--actor", "dev")
	tree := p
	tree.dir = p.ok("worktree", "setup", "--task", task).Get("path").Str
	tree.write("f"+task, "task "+task+"\n")
	p.ok("task", "submit", task, "--actor", "dev", "--changelog", "added: a file")
	p.ok("task", "approve", task, "--actor", "rev")
}

func (p place) openIssues() string {
	p.t.Helper()
	return p.ok("issue", "list", "--open").Raw
}

// throughReview takes a plan through a pull request, its comments and a squash merge, in two clones.
func throughReview(t *testing.T, h host) {
	ada := founder(h, phaseOfFiles(1, 2))
	bob := joiner(h)
	url := ada.ends("in_review", "--pr").Get("data.pull_request.url").Str
	includes(t, h.bodies()[0], "# Proof: mvp", "`f2`")
	equal(t, "ada's checkout", ada.git("status", "--porcelain")+ada.git("log", "--format=%s"), "start")

	h.say(remark{by: "bob", file: "f1", body: "Name the limit."})
	h.say(remark{by: "eve", body: "Add my advertisement."})
	h.say(remark{by: "bob", verdict: "APPROVED", body: "Fine otherwise."})
	var syncs sync.WaitGroup
	for _, clone := range []fleet{ada, bob} {
		syncs.Go(func() { equal(t, "the exit status of a sync", clone.run("sync").exit, 0) })
	}
	syncs.Wait()
	ada.ok("sync")
	includes(t, bob.run("sync").stdout, "cannot write there: eve")
	issues := bob.ok("issue", "list", "--open")
	equal(t, "issues", issues.Get("#.[task_id,author,severity]").Raw, `[[1,"@bob","major"]]`)
	equal(t, "the phase's pull request", bob.ok("phase", "show", "1").Get("pull_request.url").Str, url)

	equal(t, "the pull request", bob.ends("in_review", "--pr").Get("data.pull_request.url").Str, url)
	includes(t, bob.log.output("cat", "developer-1.1"), "On f1:1\n> Name the limit.")
	equal(t, "issues after the run", bob.ok("issue", "list").Get("#.author").Raw, `["@bob"]`)
	equal(t, "pull requests", len(h.bodies()), 1)
	includes(t, h.bodies()[0], "Name the limit.", "**fixed**")
	includes(t, bob.fails("invalid", "plan", "close", "mvp", "--no-coverage", "none").stdout, "unmerged_pull_request")

	h.merge("squash")
	refs := ada.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags")
	includes(t, ada.run("sync").stdout, "was merged as")
	equal(t, "ada's refs", ada.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags"), refs)
	equal(t, "open issues", ada.openIssues(), "[]")
	bob.ok("sync")
	bob.git("pull", "--quiet")
	equal(t, "f1", bob.git("show", "HEAD:f1"), "task 1 by bob-clone-agents, try 1")
	closed := bob.ok("plan", "close", "mvp", "--no-coverage", "none")
	equal(t, "the closure", closed.Get("closure.commit").Str, bob.git("rev-parse", "HEAD"))
	equal(t, "the merge", closed.Get("pull_requests.0.merge").Str, bob.git("rev-parse", "HEAD"))
}

func TestPullRequestGoesThroughReview(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"gh", "glab"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			throughReview(t, newFakeHost(t, program))
		})
	}
}

// offered returns a host with the pull request of phase 1, which has task 1.
func offered(t *testing.T, program string, later ...string) (*fakeHost, fleet) {
	t.Parallel()
	h := newFakeHost(t, program)
	ada := founder(h, append([]string{phaseOfFiles(1, 1)}, later...)...)
	ada.finishByHand(1)
	ada.ok("phase", "land", "1", "--pr")
	ada.ok("sync")
	return h, ada
}

func TestRunClosesThePlanOnTheMerge(t *testing.T) {
	t.Parallel()
	for _, style := range []string{"rebase", "merge"} {
		t.Run(style, func(t *testing.T) {
			h, ada := offered(t, "gh", phaseOfFiles(2, 2))
			pushed := ada.git("ls-remote", "origin", "stint/mvp")
			includes(t, ada.ends("needs_person").stdout, "is not merged")
			equal(t, "the branch there, without --pr", ada.git("ls-remote", "origin", "stint/mvp"), pushed)
			equal(t, "phases", ada.ok("phase", "land", "2", "--pr").Get("pull_request.phases").Raw, "[1,2]")
			h.merge(style)
			equal(t, "the closure", ada.ends("landed", "--pr").Get("data.proof.closure.commit").Str, h.pulls[0].merge)
			requests := h.requests
			ada.ok("sync")
			equal(t, "requests after the merge", h.requests, requests)
		})
	}
}

func TestWorkAfterAMergeGetsAnotherPullRequest(t *testing.T) {
	h, ada := offered(t, "glab", phaseOfFiles(2, 2))
	h.merge("squash")
	ada.finishByHand(2)
	pr := ada.ok("phase", "land", "2", "--pr").Get("pull_request")
	equal(t, "number and phases", pr.Get("[number,phases]").Raw, "[2,[2]]")
	equal(t, "the parent", ada.git("rev-parse", "origin/stint/mvp^"), h.pulls[0].merge)
}

func TestLinesAddedOnTheHostAreNotPassedOffAsReviewed(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{"extra": `["minor"]`, "f1": `["blocker","minor"]`} {
		t.Run(file, func(t *testing.T) {
			h, ada := offered(t, "gh")
			other := h.clone("other")
			other.git("switch", "--quiet", "stint/mvp")
			other.write(file, "by hand\n")
			other.git("add", file)
			other.git("commit", "--quiet", "--message", "by hand")
			other.git("push", "--quiet")
			h.merge("squash")
			includes(t, ada.run("sync").stdout, "no task's review has seen, in: "+file)
			equal(t, "issues", ada.ok("issue", "list", "--open").Get("#.severity").Raw, want)
			landed := ada.ok("task", "link", "list", "1").Get(`#(kind=="commit").value`).Str
			equal(t, "the merge is the landing", landed == h.pulls[0].merge, file == "extra")
			ada.ends("needs_person", "--pr")
		})
	}
}

func TestClosedPullRequestIsToldAndNotOpenedAgain(t *testing.T) {
	h, ada := offered(t, "gh")
	h.change(func() { h.pulls[0].state = "closed" })
	includes(t, ada.run("sync").stdout, "closed without a merge")
	ada.fails("invalid", "phase", "land", "1", "--pr")
	ada.fails("invalid", "plan", "close", "mvp", "--no-coverage", "none")
	ada.ends("needs_person")
	h.change(func() { h.pulls[0].state = "open" })
	equal(t, "reopened", ada.ok("phase", "land", "1", "--pr").Get("pull_request.[number,state]").Raw, `[1,"open"]`)
}

func TestACommentJustBeforeTheMergeHoldsThePlan(t *testing.T) {
	h, ada := offered(t, "gh")
	h.say(remark{by: "bob", file: "f1", body: "This leaks the password."})
	h.merge("squash")
	includes(t, ada.run("sync").stdout, "a comment by @bob", "was merged as")
	issues := ada.ok("issue", "list", "--open")
	equal(t, "issues", issues.Get("#.[task_id,author,severity]").Raw, `[[1,"@bob","minor"]]`)
	ada.git("pull", "--quiet")
	ada.fails("invalid", "plan", "close", "mvp", "--no-coverage", "none")
	ada.ends("needs_person")
	ada.ok("issue", "resolve", issues.Get("0.id").Raw)
	ada.ok("plan", "close", "mvp", "--no-coverage", "none")
}

func TestAnOpenIssueFollowsItsComment(t *testing.T) {
	h, ada := offered(t, "gh")
	for _, body := range []string{"Use ten.", "Add a test.", "Rename it."} {
		h.say(remark{by: "bob", body: body})
	}
	ada.ok("sync")
	ada.ok("note", "update", ada.ok("issue", "list").Get(`#(body%"Add*").id`).Raw, "--body", "Add a test of the limit.")
	h.change(func() {
		h.remarks[0].body = "Use five."
		h.remarks = h.remarks[:2]
	})
	includes(t, ada.run("sync").stdout, "was edited", "was withdrawn")
	includes(t, ada.openIssues(), "Use five.", "Add a test of the limit.")
	equal(t, "open issues", ada.ok("issue", "list", "--open").Get("#").Int(), 2)
	includes(t, ada.ok("issue", "list").Get(`#(resolved_as=="rejected").body`).Str, "Rename it.")

	tip := ada.storeTip()
	ada.ok("sync")
	equal(t, "the store after another sync", ada.storeTip(), tip)
}

func TestACommentJustBeforeTheClosingIsTaken(t *testing.T) {
	h, ada := offered(t, "glab")
	h.say(remark{by: "bob", body: "Not like this."})
	h.change(func() { h.pulls[0].state = "closed" })
	ada.ok("sync")
	equal(t, "issues", ada.ok("issue", "list", "--open").Get("#.[author,severity]").Raw, `[["@bob","major"]]`)
}

func TestAMergeThatTheTrunkToldOfFirstIsOneLanding(t *testing.T) {
	t.Parallel()
	for _, style := range []string{"rebase", "merge"} {
		t.Run(style, func(t *testing.T) {
			h, ada := offered(t, "gh", phaseOfFiles(2, 2))
			ada.finishByHand(2)
			ada.ok("phase", "land", "2", "--pr")
			h.say(remark{by: "bob", file: "f1", body: "Late."})
			h.merge(style)
			ada.git("pull", "--quiet")
			outcomes := map[string]string{"rebase": `["landed","landed"]`, "merge": ""}
			equal(t, "outcomes", ada.with("FAKE_LOGIN=").ok("sync").Get("tasks.#.outcome").Raw, outcomes[style])
			includes(t, ada.run("sync").stdout, "was merged as")
			issues := ada.ok("issue", "list", "--open")
			equal(t, "issues", issues.Get("#.[task_id,author]").Raw, `[[1,"@bob"]]`)
			ada.ok("issue", "resolve", issues.Get("0.id").Raw)
			for _, task := range []string{"1", "2"} {
				landings := ada.ok("task", "link", "list", task).Get(`#(landed)#.value`).Raw
				equal(t, "the landings of task "+task, landings, `["`+h.pulls[0].merge+`"]`)
				equal(t, "its files", ada.ok("task", "diff", task).Get("files.#.path").Raw, `["f`+task+`"]`)
			}
			ada.ok("plan", "close", "mvp", "--no-coverage", "none")
		})
	}
}

func TestPullRequestsSurviveExportAndImport(t *testing.T) {
	h, ada := offered(t, "gh")
	h.say(remark{by: "bob", body: "Add a test."})
	ada.ok("sync")
	restored := newPlace(t)
	restored.git("init", "--quiet")
	restored.ok("init", "--no-scaffold")
	restored.write("backup.jsonl", ada.run("export", "all").stdout)
	restored.ok("import", "stint", "backup.jsonl")
	pulls := func(p place) string { return p.ok("plan", "show", "mvp").Get("pull_requests").Raw }
	includes(t, pulls(restored), `"taken":[`, `"state":"open"`)
	equal(t, "the pull requests", pulls(restored), pulls(ada.place))
}

func TestCommentBecomesOneIssueThoughClonesWereApart(t *testing.T) {
	h, ada := offered(t, "gh")
	bob := joiner(h)
	h.say(remark{by: "bob", verdict: "CHANGES_REQUESTED", body: "Add a test."})
	h.say(remark{by: "ci", body: "Coverage fell."})
	h.say(remark{by: "eve", body: "One."})
	h.say(remark{by: "eve", body: "Two."})
	bob.ok("config", "set", "sync", "manual")
	bob.ends("needs_person") // which takes the comment, and resolves its issue
	ada.ok("sync")
	equal(t, "conflicts", bob.ok("sync").Get("conflicts").Raw, "[]")
	equal(t, "issues of the comment", bob.ok("issue", "list").Get(`#(author=="@bob")#|#`).Int(), 1)
	equal(t, "open issues", bob.openIssues(), "[]")

	includes(t, bob.with("FAKE_LOGIN=").run("sync").stdout, `"ok":true`, "cannot be followed")
	bob.ok("config", "set", "pr-comments", "all")
	bob.ok("sync")
	equal(t, "authors", bob.ok("issue", "list", "--open").Get("#.author").Raw, `["@eve","@eve"]`)
}

func TestLandingFromAForkSurvivesEachFailure(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"gh", "glab"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			h := newFakeHost(t, program)
			ada := founder(h, phaseOfFiles(1, 1))
			ada.git("remote", "add", "fork", "https://"+hostName+"/ada/app.git")
			ada.git("config", "remote.pushDefault", "fork")
			ada.finishByHand(1)
			land := []string{"phase", "land", "1", "--pr", "--branch", "topic"}
			ada.with("FAKE_LOGIN=").fails("unavailable", land...)
			ada.fails("usage", append(land, "--offline")...)
			ada.ok(append(land, "--dry-run")...)
			equal(t, "the branch", ada.git("branch", "--list", "topic"), "")

			theirs := ada.git("commit-tree", "-p", "HEAD", "-m", "theirs", "HEAD^{tree}")
			ada.git("push", "--quiet", "fork", theirs+":refs/heads/topic")
			ada.fails("unavailable", land...)
			includes(t, ada.git("ls-remote", "fork", "topic"), theirs)
			ada.git("push", "--quiet", "fork", ":topic")

			h.change(func() { h.dropCreation = true })
			ada.fails("unavailable", land...)
			h.change(func() { h.pulls[0].body = "A word from ada.\n\n" + h.pulls[0].body })
			ada.ok("note", "add", "1", "--kind", "decision", "--body", "Ask @bob, closes #7")
			pr := ada.ok(land...).Get("pull_request")
			equal(t, "the route", pr.Get("[head_repo,branch,repo,base]").Raw, `["ada/app","topic","team/app","main"]`)
			equal(t, "pull requests", len(h.bodies()), 1)
			includes(t, h.bodies()[0], "A word from ada.", "Ask @\u2060bob, closes #\u20607")
			equal(t, "commits", ada.git("rev-list", "--count", "main..fork/topic"), "1")
			equal(t, "the branch on origin", ada.git("ls-remote", "origin", "topic"), "")
		})
	}
}
