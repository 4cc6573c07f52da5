//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const leak = "hunter2-s3cr3t"

// leaked returns a project whose history, but not its present, has [leak], partly packed and partly loose.
func leaked(p place) place {
	p.do("task create Target", "note add --task 1 --body "+leak)
	p.compact()
	p.do("note update 1 --body "+leak+"!", "note delete 1")
	return p
}

func (p place) compact() {
	p.t.Helper()
	if out, err := p.command("stint-compact").CombinedOutput(); err != nil {
		p.t.Fatalf("packing: %v: %s", err, out)
	}
}

// objectFiles lists the files under .git/objects that match some patterns.
func (p place) objectFiles(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(p.dir, ".git/objects", pattern))
		must(p.t, err)
		paths = append(paths, matches...)
	}
	return paths
}

// cachesHold checks git's caches, now and after git has deleted all that is unreachable.
func (p place) cachesHold() {
	p.t.Helper()
	p.fsck()
	p.git("multi-pack-index", "verify")
	p.git("repack", "-adq")
	p.git("prune")
	p.fsck()
}

// A cacheLayout is one way in which git keeps its commit-graph and multi-pack index.
type cacheLayout struct {
	name        string
	needsNewGit bool
	graph, midx []string
}

var cacheLayouts = []cacheLayout{
	{name: "single files"},
	{name: "chains", needsNewGit: true, graph: []string{"--split=no-merge"}, midx: []string{"--incremental"}},
}

func onEachCacheLayout(t *testing.T, test func(*testing.T, cacheLayout)) {
	t.Parallel()
	for _, layout := range cacheLayouts {
		t.Run(layout.name, func(t *testing.T) {
			t.Parallel()
			test(t, layout)
		})
	}
}

// in returns the place with a git that knows the layout.
func (l cacheLayout) in(p place) place {
	if !l.needsNewGit {
		return p
	}
	p = withReftable(p)
	if help, _ := p.command("env", "git", "multi-pack-index", "write", "-h").CombinedOutput(); !strings.Contains(string(help), "incremental") {
		skip(p.t, "incremental multi-pack indexes need git 2.47; set STINT_TEST_NEW_GIT to the directory of one")
	}
	return p
}

// write brings both caches up to date. The store's objects stay in its own packs.
func (l cacheLayout) write(p place) {
	p.t.Helper()
	p.compact()
	p.git("repack", "-dq") // a bitmap needs every object in a pack
	p.git(append([]string{"commit-graph", "write", "--reachable"}, l.graph...)...)
	p.git(append([]string{"multi-pack-index", "write", "--bitmap"}, l.midx...)...)
}

func (p place) graphFiles() []string {
	return p.objectFiles("info/commit-graph", "info/commit-graphs/*")
}

func (p place) midxFiles() []string {
	return p.objectFiles("pack/multi-pack-index", "pack/multi-pack-index-*", "pack/multi-pack-index.d/*")
}

func TestAResetAndAnAdoptionLeaveNoStaleCache(t *testing.T) {
	onEachCacheLayout(t, func(t *testing.T, layout cacheLayout) {
		ann, bob := newTeam(t).apart(2)
		ann, bob = layout.in(ann), layout.in(bob)
		for _, command := range []string{"note add --task 1 --body " + leak, "note delete 1"} {
			ann.do(command)
			converge(ann, bob)
			layout.write(ann)
			layout.write(bob)
		}
		ann.online().do("history reset --yes")
		bob.sync("--adopt")
		for _, p := range []place{ann, bob} {
			equal(t, "the caches", fmt.Sprint(p.graphFiles(), p.midxFiles()), "[] []")
			equal(t, "where the secret is", p.find(leak), "")
			p.cachesHold()
		}
	})
}

func TestUninstallLeavesNoStaleCache(t *testing.T) {
	onEachCacheLayout(t, func(t *testing.T, layout cacheLayout) {
		p := leaked(layout.in(newProject(t)))
		layout.write(p)
		p.do("uninstall --purge --force")
		p.cachesHold()
		equal(t, "where the secret is", p.find(leak), "")
	})
}

// mergePacks makes packs until the store merges them.
func (p place) mergePacks() {
	p.t.Helper()
	for range 10 {
		before := len(p.objectFiles("pack/stint-*.pack"))
		p.do("task create T")
		p.compact()
		if len(p.objectFiles("pack/stint-*.pack")) < before {
			return
		}
	}
	p.t.Fatal("the packs were not merged")
}

func TestMergingPacksLeavesNoStaleCache(t *testing.T) {
	onEachCacheLayout(t, func(t *testing.T, layout cacheLayout) {
		p := layout.in(newProject(t))
		for range 2 {
			p.do("task create T")
			layout.write(p)
		}
		graph := p.graphFiles()
		p.mergePacks()
		equal(t, "the multi-pack index", fmt.Sprint(p.midxFiles()), "[]")
		equal(t, "the commit-graph", fmt.Sprint(p.graphFiles()), fmt.Sprint(graph))
		p.cachesHold()
	})
}

func TestAMultiPackIndexOfOtherPacksStays(t *testing.T) {
	onEachCacheLayout(t, func(t *testing.T, layout cacheLayout) {
		p := layout.in(newProject(t))
		p.git("repack", "-adq")
		layout.write(p)
		midx := p.midxFiles()
		p.mergePacks()
		equal(t, "the multi-pack index", fmt.Sprint(p.midxFiles()), fmt.Sprint(midx))
		p.cachesHold()
	})
}

func TestARewindLeavesNoStaleCache(t *testing.T) {
	onEachCacheLayout(t, func(t *testing.T, layout cacheLayout) {
		p := layout.in(newProject(t))
		p.do("task create One", "task update 1 --title Damaged", "task create Later")
		p.git(append([]string{"commit-graph", "write", "--reachable"}, layout.graph...)...)
		blob := p.git("rev-parse", stateRef+":tasks/0/0/1.json")
		p.remove(".git/objects/" + blob[:2] + "/" + blob[2:])
		p.do("doctor --fix --rewind")
		p.shows("task list", "#.title", `["One"]`)
		p.cachesHold()
	})
}

func TestAFetchOfAReplacedHistoryLeavesNoStaleCache(t *testing.T) {
	t.Parallel()
	ann, bob := newTeam(t).apart(1)
	for range 2 { // bob fetches each new history, and takes neither
		ann.online().do("history reset --yes")
		bob.git("commit-graph", "write", "--reachable")
		bob.online().fails("conflict", "sync")
	}
	bob.cachesHold()
}

// TestAResetWaitsForMaintenance plays a "git gc" that lists the commits before a reset, and writes its graph after.
func TestAResetWaitsForMaintenance(t *testing.T) {
	t.Parallel()
	for _, mark := range []string{".git/gc.pid", ".git/objects/maintenance.lock"} {
		p := leaked(newProject(t))
		p.git("commit-graph", "write", "--reachable")
		graph := p.content(".git/objects/info/commit-graph")
		p.write(mark, "")
		reset := make(chan reply, 1)
		go func() { reset <- p.run("history", "reset", "--yes") }()
		for p.git("rev-list", "--count", stateRef) != "1" && len(reset) == 0 {
			time.Sleep(5 * time.Millisecond)
		}
		p.remove(".git/objects/info/commit-graph")
		p.write(".git/objects/info/commit-graph", graph)
		p.remove(mark)
		equal(t, "the exit status", (<-reset).exit, 0)
		equal(t, "where the secret is", p.find(leak), "")
		p.cachesHold()
	}
}

// keepsEveryObject checks that some steps delete no loose object and no pack.
func (p place) keepsEveryObject(steps func()) {
	p.t.Helper()
	before := p.objectFiles("??/*", "pack/*")
	steps()
	after := p.objectFiles("??/*", "pack/*")
	for _, path := range before {
		if !slices.Contains(after, path) {
			p.t.Errorf("%s was deleted", path)
		}
	}
}

func TestAResetDeletesNothingDuringALongMaintenance(t *testing.T) {
	t.Parallel()
	p := leaked(newProject(t))
	p.write(".git/gc.pid", "")
	p.keepsEveryObject(func() { mentions(t, p.run("history", "reset", "--yes"), "the old history is not deleted") })
	p.remove(".git/gc.pid")
	p.do("history reset --yes")
	equal(t, "where the secret is", p.find(leak), "")
}

func TestPreciousObjectsAreNeverDeleted(t *testing.T) {
	t.Parallel()
	ann, bob := newTeam(t).apart(2)
	ann.do("note add --task 1 --body " + leak)
	converge(ann, bob)
	for _, p := range []place{ann, bob} {
		p.compact()
		p.git("config", "extensions.preciousObjects", "yes")
	}
	ann.do("note delete 1")
	for i := range 8 { // enough packs for a merge
		ann.ok("plan", "import", "--content", bigPlan(fmt.Sprint("P", i)))
	}
	ann.keepsEveryObject(func() {
		ann.compact()
		mentions(t, ann.online().run("history", "reset", "--yes"), "any secret in it can still be read")
	})
	ownPacks := fmt.Sprint(bob.objectFiles("pack/stint-*"))
	bob.keepsEveryObject(func() {
		mentions(t, bob.online().run("sync", "--adopt"), "any secret in it can still be read")
		equal(t, "the store's packs after a large fetch", fmt.Sprint(bob.objectFiles("pack/stint-*")), ownPacks)
		mentions(t, bob.run("uninstall", "--purge", "--force"), "the store's objects are not deleted")
	})
	bob.fsck()

	ann.git("config", "extensions.preciousObjects", "false")
	ann.online().do("history reset --yes")
	equal(t, "where the secret is", ann.find(leak), "")
	ann.fsck()
}

func TestRepairingAPackLeavesNoStaleCache(t *testing.T) {
	onEachCacheLayout(t, func(t *testing.T, layout cacheLayout) {
		p := layout.in(newTeam(t).founder(120))
		pack := p.objectFiles("pack/stint-*.pack")[0]
		layout.write(p)
		damagePack(t, pack)
		p.do("doctor --fix")
		p.cachesHold()
	})
}

func TestRepairingKeepsAPreciousPack(t *testing.T) {
	t.Parallel()
	p := newTeam(t).founder(120)
	pack := p.objectFiles("pack/stint-*.pack")[0]
	damagePack(t, pack)
	p.git("config", "extensions.preciousObjects", "true")
	p.do("doctor --fix")
	p.shows("task list", "#", "120")
	equal(t, "the pack stays", slices.Contains(p.objectFiles("pack/*"), pack), true)
}

func damagePack(t *testing.T, pack string) {
	must(t, os.Chmod(pack, 0o666))
	data, err := os.ReadFile(pack)
	must(t, err)
	copy(data[5000:], "XXXX")
	must(t, os.WriteFile(pack, data, 0o666))
}
