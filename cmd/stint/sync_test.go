package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func TestSyncKeepsWhatTwoClonesCreatedApart(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.apart(1)
		ann.do("task create ours --phase 1 --deps 1", "note add --task 2 --body ours")
		bob.do("task create theirs --phase 1", "task dep add 1 --on 51", "note add --task 51 --body theirs")
		holds(t, converge(ann, bob), "conflicts", "[]", "renumbered", "[]")
		ann.shows("task show 1 --bare", "depends_on", "[51]", "blocks", "[2]")
		ann.shows("note show 51", "task_id", "51", "body", "theirs")
		bob.shows("note show 1", "task_id", "2", "body", "ours")
		bob.fsck()
	})
}

func TestSyncGivesATaskClaimedTwiceOneHolder(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.apart(1)
		ann.do("task claim 1")
		bob.do("task claim 1")
		holds(t, converge(ann, bob), "conflicts.#.kind", `["claim"]`, "conflicts.0.task_id", "1")
		bob.shows("task show 1 --bare", "claimed_by", "ann")
		bob.fails("conflict", "task", "update", "1", "--status", "review")
		bob.fails("conflict", "task", "heartbeat", "1")

		ann.shows("issue list --open --task 1", "#.id", "[51]")
		ann.shows("status", "conflicts.#.issue_id", "[51]")
		ann.do("issue resolve 51")
		ann.shows("status", "conflicts", "")
	})
}

func TestSyncLetsAReopeningBeatAnApprovalWhicheverIsPublished(t *testing.T) {
	t.Parallel()
	for _, reopenerFirst := range []bool{true, false} {
		ann, bob := newTeam(t).apart(1)
		ann.do("task claim 1 --actor dev", "task update 1 --status review --actor dev")
		converge(ann, bob)
		ann.do("task approve 1")
		bob.do("task approve 1", "task reopen 1 --body broken --severity minor")
		if reopenerFirst {
			converge(bob, ann)
		} else {
			converge(ann, bob)
		}
		ann.shows("task show 1 --bare", "status", "todo")
	}
}

func TestSyncKeepsRemovalsBesideEdits(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.apart(2)
		ann.do("task dep add 2 --on 1", "note add --task 2 --body gone", "task update 2 --labels old,kept")
		converge(ann, bob)
		ann.do("task dep remove 2 --on 1", "note delete 1", "task update 2 --labels kept")
		bob.do("task update 2 --title Renamed --labels old,kept,new")
		holds(t, converge(ann, bob), "conflicts", "[]")
		bob.shows("task show 2 --bare", "title", "Renamed", "depends_on", "[]", "labels", `["kept","new"]`)
		bob.shows("note list --task 2", "#", "0")
	})
}

func TestSyncTrustsNoClock(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.apart(1)
		bob.do("task claim 1")
		converge(bob, ann)
		ann.do("task update 1 --status review", "task approve 1")

		repo, err := gitstore.Discover(bob.dir)
		must(t, err)
		ahead := workflow.Open(repo, workflow.Options{Now: func() time.Time { return time.Now().Add(time.Hour) }})
		defer ahead.Close()
		must(t, ahead.Update("bob", func(tx *workflow.Tx) error {
			_, err := tx.AddNote(record.NewNote{Task: 1, Body: "still at it"})
			return err
		}))
		holds(t, converge(bob, ann), "conflicts", "[]")
		bob.shows("task show 1 --bare", "status", "done")
		ann.shows("note list --task 1", "#.body", `["still at it"]`)
	})
}

func TestSyncMendsCyclesAndDeletedParents(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.apart(2)
		ann.do("task dep add 1 --on 2")
		bob.do("task dep add 2 --on 1")
		holds(t, converge(ann, bob), "conflicts.#.kind", `["cycle"]`, "conflicts.0.task_id", "2")
		ann.shows("task show 1 --bare", "depends_on", "[2]", "blocks", "[]")

		ann.do("phase delete 1")
		bob.do("task create more --phase 1 --deps 1")
		holds(t, converge(ann, bob), "conflicts.#.record", `["phase 1","task 51"]`)
		ann.shows("task list", "#.id", "[51]")
		ann.shows("task show 51 --bare", "depends_on", "[]")
		ann.shows("status", "conflicts.#(record==phase 1).kind", "deleted")
	})
}

func TestInitAdoptsASharedStore(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		tm.founder(1)
		published := tm.origin.git("rev-parse", stateRef)
		whole, shallow := tm.clone("whole"), tm.clone("shallow", "--depth", "1")
		for _, p := range []place{whole, shallow} {
			p.shows("init --no-scaffold", "created", "false", "name", "ann")
			equal(t, "the adopted tip", p.git("rev-parse", "refs/stint"), published)
		}
		whole.do("task claim 1")
		shallow.fails("conflict", "task", "claim", "1")
	})
}

func TestSyncJoinsTwoSeparateInits(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.clone("ann"), tm.clone("bob")
		ann.do("init --no-scaffold --name app", "task create a1", "note add --task 1 --body a", "task link add 1 --kind url --value a")
		bob.do("init --no-scaffold --name app", "task create b1", "task create b2 --deps 1", "note add --task 1 --body b", "task link add 2 --kind url --value b")
		holds(t, converge(ann, bob), "conflicts.#.kind", `["slug"]`,
			"renumbered.#.kind", `["link","note","phase","plan","task"]`, "renumbered.#.to", "[51,51,51,51,51]")
		ann.shows("task show 2 --bare", "title", "b2", "depends_on", "[51]", "phase_id", "51", "plan_id", "51", "links.#.id", "[51]")
		ann.shows("note list --task 51", "#.body", `["b"]`)
		ann.shows("plan list", "#.slug", `["inbox","inbox-2"]`)
		ann.shows("task create a2", "id", "3")
		bob.shows("task create b3", "id", "52")
	})
}

func TestSyncRestoresADeletedRemoteRef(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann := tm.founder(2)
		tm.clone("careless").git("push", "--quiet", "--mirror", "origin")
		equal(t, "the remote's refs", tm.origin.git("for-each-ref", "refs/stint"), "")
		mentions(t, ann.fails("unavailable", "task", "claim", "1"), "stint sync")
		ann.do("sync", "task claim 1")

		tm.origin.git("update-ref", stateRef, stateRef+"^")
		mentions(t, ann.fails("unavailable", "task", "claim", "2"), "rewound")
		ann.do("sync --pull")
		ann.fails("unavailable", "task", "claim", "2")
		ann.do("sync", "task claim 2")
		equal(t, "the remote's tip", tm.origin.git("rev-parse", stateRef), ann.git("rev-parse", stateRef))
	})
}

func TestUnpublishedWritesSurviveAForcedFetch(t *testing.T) {
	onEachTransport(t, func(_ *testing.T, tm team) {
		ann, bob := tm.apart(1)
		bob.git("config", "--add", "remote.origin.fetch", "+refs/stint/*:refs/stint/*")
		for i, mend := range [][]string{{"task", "update", "1", "--priority", "1"}, {"sync"}} {
			ann.do("note add --task 1 --body published")
			ann.sync()
			bob.do("note add --task 1 --body unpublished")
			bob.git("fetch", "--quiet", "--prune")
			bob.shows("note list --task 1", `#(body=="unpublished")#|#`, strconv.Itoa(i+1))
			bob.with("STINT_OFFLINE=" + strconv.Itoa(1-i)).ok(mend...)
			bob.shows("note list --task 1", "#", strconv.Itoa(2*i+2))
		}
		tm.origin.git("update-ref", "-d", stateRef)
		bob.git("fetch", "--quiet", "--prune")
		converge(bob, ann)
		ann.shows("note list --task 1", "#", "4")
	})
}

func TestSyncWorksAsGitPushWould(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann := tm.founder(1)
		ann.script(".git/hooks/pre-push", "exit 1")
		ann.git("config", "remote.origin.mirror", "true")
		ann.git("config", "url."+tm.url+".insteadOf", "short:app")
		ann.git("config", "remote.origin.url", "short:app")
		ann.git("config", "remote.origin.pushurl", "host.invalid:"+tm.origin.dir)
		ann.git("config", "ssh.variant", "simple")
		ann.git("config", "core.sshCommand", ann.script("../ssh", `touch "$0.used"; exec sh -c "$2"`))
		config, refs := ann.git("config", "--list", "--local"), ann.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags")

		ann.do("task claim 1", "note add --task 1 --body hello", "sync")
		equal(t, "the remote's tip", tm.origin.git("rev-parse", stateRef), ann.git("rev-parse", stateRef))
		_, err := os.Stat(filepath.Join(ann.dir, "../ssh.used"))
		must(t, err)
		equal(t, "git's config", ann.git("config", "--list", "--local"), config)
		equal(t, "the user's refs", ann.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags"), refs)
	})
}

func TestAPrivateRemoteKeepsTheStoreOffAPublicOrigin(t *testing.T) {
	onEachTransport(t, func(t *testing.T, private team) {
		public := newTeam(t)
		public.origin.env = private.origin.env
		for name, choose := range map[string][]string{"ann": {"config", "set", "sync-remote", private.url}, "bob": {"sync", "--remote", private.url}} {
			p := public.clone(name)
			p.do("init --no-scaffold", "task create plans", "task claim 1", "note add --task 1 --body private")
			p.ok(choose...)
			p.do("sync", "task create more", "task next")
			equal(t, "the private tip", private.origin.git("rev-parse", stateRef), p.git("rev-parse", stateRef))
		}
		equal(t, "the public refs", public.origin.git("for-each-ref", "--format=%(refname)"), "refs/heads/main")
	})
}

func TestSyncUsesABranchWhereAHostAllowsNoOtherRef(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		tm.origin.script("hooks/update", `case "$1" in refs/heads/*) ;; *) echo "only branches" >&2; exit 1;; esac`)
		ann := tm.clone("ann")
		ann.do("init --no-scaffold", "task create first")
		refusal := ann.fails("unavailable", "sync")
		mentions(t, refusal, "only branches")
		ann.ok(strings.Fields(refusal.Get("hint").String())[1:]...)
		ann.do("sync", "note add --task 1 --body deep", "sync")

		bob := tm.clone("bob", "--depth", "1", "--no-single-branch")
		bob.do("sync", "task claim 1")
		bob.shows("config get sync-ref", "value", "refs/heads/stint-state")
		ann.fails("conflict", "task", "claim", "1")
	})
}

func TestIdleSyncsWriteNothing(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.apart(1)
		count := func() string {
			return tm.origin.git("count-objects", "-v") + ann.git("count-objects", "-v") + bob.git("count-objects", "-v")
		}
		before, rounds := count(), 50
		if tm.intercept != nil {
			rounds = 2
		}
		for range rounds {
			holds(t, ann.sync(), "pulled", "0", "pushed", "0")
			holds(t, bob.sync(), "pulled", "0", "pushed", "0")
		}
		equal(t, "the objects", count(), before)
	})
}

func TestAResetRemovesASecretForGood(t *testing.T) {
	const secret = "hunter2-s3cr3t"
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.apart(110) // enough for a pack
		plain := tm.clone("plain")
		ann.do("note add --task 1 --body "+secret, "task update 2 --title "+secret, "task update 3 --description "+secret)
		converge(ann, bob)
		plain.git("fetch", "--quiet", "origin", stateRef+":"+stateRef)
		plain.do("task update 4 --title plain")
		bob.do("search "+secret, "note add --task 1 --body kept", "note update 1 --body "+secret+"!", "note add --task 2 --body orphan", "task update 3 --description "+secret+"?")
		seen := bob.ok("events", "--limit", "1").Get("0.id").String()

		ann.do("note delete 1", "task delete 2", "task update 3 --description clean")
		ann.online().fails("invalid", "history", "reset")
		ann.online().shows("history reset --yes", "epoch", "2", "published", "true")
		equal(t, "the commits", tm.origin.git("rev-list", "--count", stateRef), "1")

		mentions(t, bob.online().fails("conflict", "sync"), "--adopt")
		mentions(t, bob.online().fails("unavailable", "task", "claim", "1"), "--adopt")
		bob.online().do("task update 5 --status blocked")
		equal(t, "the commits", tm.origin.git("rev-list", "--count", stateRef), "1")
		holds(t, bob.sync("--adopt"), "conflicts.#", "3")
		plain.sync("--adopt")
		converge(ann, bob)
		ann.shows("note list --task 1", `#(conflict!=~*)#.body`, `["kept"]`)
		ann.shows("note list --task 2", "0.body", "orphan")
		ann.shows("task show 4 --bare", "title", "plain")
		ann.shows("task show 5 --bare", "status", "blocked")
		bob.shows("events --since "+seen, "#(kind==history_reset)#|#", "1")

		tm.origin.git("gc", "--quiet", "--prune=now")
		plain.git("gc", "--quiet", "--prune=now") // its own fetch made the pack
		for _, p := range []place{ann, bob, plain, tm.origin} {
			p.fsck()
			if where := p.find(secret); where != "" {
				t.Errorf("%s still has the secret in %s", p.dir, where)
			}
		}
	})
}

// find says where a repository holds a text, in any object or in any file.
func (p place) find(text string) (where string) {
	if strings.Contains(p.git("cat-file", "--batch-all-objects", "--batch"), text) {
		return "an object"
	}
	must(p.t, filepath.WalkDir(p.dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			where = path
		}
		return err
	}))
	return where
}

func TestAStaleCloneCannotUndoAReset(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.apart(1)
	ann.online().do("history reset --yes")
	tm.origin.git("update-ref", "-d", stateRef)
	bob.do("note add --task 1 --body kept")
	bob.sync() // it cannot know
	mentions(t, ann.online().fails("conflict", "sync", "--adopt"), "history reset")
	ann.online().do("history reset --yes")
	bob.sync("--adopt")
	converge(bob, ann)
	ann.shows("note list --task 1", "#.body", `["kept"]`)
}

func TestPlainGitSharesTheStore(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.clone("ann"), tm.clone("bob")
	ann.do("init --no-scaffold", "task create first")
	ann.git("push", "--quiet", "origin", stateRef)
	bob.git("fetch", "--quiet", "origin", stateRef+":"+stateRef)
	bob.shows("events", "0.kind", "project_created")
	if id := bob.ok("task", "create", "second").Get("id").Int(); id <= 1e9 {
		t.Errorf("a clone with no block gave out the id %d", id)
	}
	bob.git("push", "--quiet", "origin", stateRef)
	ann.git("fetch", "--quiet", "origin", stateRef+":"+stateRef)
	ann.shows("task list", "#.title", `["first","second"]`)
	bob.sync()
	bob.shows("task create third", "id", "51")
}

// tamper publishes a commit of plain git, in which one file is changed.
func (tm team) tamper(path, old, next string) {
	p := tm.origin.with("GIT_INDEX_FILE=" + filepath.Join(tm.t.TempDir(), "index"))
	content := p.git("show", stateRef+":"+path)
	if !strings.Contains(content, old) {
		tm.t.Fatalf("%s has no %s", path, old)
	}
	p.write("../blob", strings.Replace(content, old, next, 1))
	p.git("read-tree", stateRef)
	p.git("update-index", "--cacheinfo", "100644,"+p.git("hash-object", "-w", "../blob")+","+path)
	p.git("update-ref", stateRef, p.git("commit-tree", "-p", stateRef, "-m", p.git("log", "-1", "--format=%B", stateRef), p.git("write-tree")))
}

func TestFaultyRemoteStateIsRefused(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(2)
	sound := ann.git("rev-parse", stateRef)
	for _, c := range []struct{ path, old, next, cause string }{
		{"format.json", `"version": 2`, `"version": 9`, "stint upgrade"},
		{"tasks/0/0/1.json", `{`, `<<<<<<<`, "tasks/0/0/1.json is malformed"},
		{"tasks/0/0/1.json", `"id": 1`, `"id": 2`, "has the id of"},
		{"tasks/0/0/1.json", `"todo"`, `"finished"`, "status"},
		{"tasks/0/0/1.json", `"depends_on": []`, `"depends_on": [1]`, "cycle"},
		{"tasks/0/0/1.json", `"depends_on": []`, `"depends_on": [7]`, "task 7, which does not exist"},
		{"tasks/0/0/1.json", `"scope": []`, `"scope": ["../x"]`, "out of the repository"},
		{"plans/0/0/1.json", `"review_perspectives": []`, `"review_perspectives": ["security"]`, "without the approval"},
	} {
		tm.tamper(c.path, c.old, c.next)
		mentions(t, ann.fails("invalid", "sync"), c.cause)
		ann.fails("unavailable", "task", "claim", "2")
		equal(t, "the local tip", ann.git("rev-parse", stateRef), sound)
		tm.origin.git("update-ref", stateRef, sound)
	}
	ann.shows("task list", "#", "2")
}

func TestFaultyStateFromAPlainFetchIsNotBuiltOn(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(1)
	sound := ann.git("rev-parse", stateRef)
	tm.tamper("tasks/0/0/1.json", `"scope": []`, `"scope": ["../x"]`)
	ann.git("fetch", "--quiet", "origin", stateRef+":"+stateRef)
	ann.do("task list") // which must not vouch for it
	for _, args := range [][]string{{"task", "create", "more"}, {"sync"}} {
		refusal := ann.fails("invalid", args...)
		mentions(t, refusal, "out of the repository")
		mentions(t, refusal, "git update-ref "+stateRef+" "+sound)
	}
	ann.git("update-ref", stateRef, sound)
	ann.shows("task update 1 --title Renamed", "scope", "[]")
}

func TestACloneThatLostCommitsDoesNotDropThemFromTheRemote(t *testing.T) {
	t.Parallel()
	ann := newTeam(t).founder(2)
	ann.do("task claim 1")
	must(t, os.Remove(filepath.Join(ann.dir, ".git/stint/journal")))
	ann.git("update-ref", stateRef, stateRef+"^")
	ann.shows("task next --actor other", "id", "2")
}

func TestTwoSeparateResetsDoNotMerge(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, plain := tm.founder(1), tm.clone("plain")
	ann.do("note add --task 1 --body secret", "sync")
	plain.git("fetch", "--quiet", "origin", stateRef+":"+stateRef)
	plain.do("history reset --yes")
	ann.do("note delete 1", "history reset --yes")
	plain.fails("conflict", "sync")
	mentions(t, plain.fails("conflict", "sync", "--adopt"), "fresh clone")
}

func TestSyncKeepsWhatALaterVersionWrote(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.apart(1)
	tm.tamper("tasks/0/0/1.json", `"id": 1,`, `"id": 1, "colour": {"fg": "red"},`)
	ann.do("task update 1 --title Renamed")
	bob.do("task claim 1")
	holds(t, converge(ann, bob), "conflicts", "[]")
	ann.shows("task show 1 --bare", "title", "Renamed", "claimed_by", "bob")
	if stored := ann.git("show", stateRef+":tasks/0/0/1.json"); !strings.Contains(stored, `"fg": "red"`) {
		t.Errorf("the unknown field is gone: %s", stored)
	}
}

func TestFetchedPacksDoNotPileUp(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.apart(100)
	for range 9 {
		ann.do("plan import --file ../plan.json")
		ann.sync()
		bob.sync("--pull")
	}
	packs, err := filepath.Glob(filepath.Join(bob.dir, ".git/objects/pack/*.pack"))
	if must(t, err); len(packs) > 8 {
		t.Errorf("%d packs are left", len(packs))
	}
	bob.shows("status", "task_counts_by_status.todo", "1000")
	bob.fsck()
}
