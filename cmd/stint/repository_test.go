package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withReftable returns a place whose git has reftables: that of STINT_TEST_NEW_GIT, or the system's.
func withReftable(p place) place {
	if dir := os.Getenv("STINT_TEST_NEW_GIT"); dir != "" {
		p = p.with("PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH"))
	}
	if help, _ := p.command("env", "git", "init", "-h").CombinedOutput(); !strings.Contains(string(help), "ref-format") {
		skip(p.t, "reftables need git 2.45; set STINT_TEST_NEW_GIT to the directory of one")
	}
	return p
}

func committed(p place, initFlags ...string) place {
	p.git(append([]string{"init", "--quiet"}, initFlags...)...)
	for _, content := range []string{"one", "two"} {
		p.write("file", content)
		p.git("add", "file")
		p.git("commit", "--quiet", "--message", content)
	}
	return p
}

func cloned(p place, flags ...string) place {
	source := committed(p.sub("../source"))
	source.git("config", "uploadpack.allowFilter", "true")
	p.git(append(append([]string{"clone", "--quiet"}, flags...), ".")...)
	return p
}

func TestEveryKindOfRepository(t *testing.T) {
	t.Parallel()
	source := func(p place) string { return filepath.Join(filepath.Dir(p.dir), "source") }
	for name, setUp := range map[string]func(place) place{
		"no commits": func(p place) place { p.git("init", "--quiet"); return p },
		"no user name": func(p place) place {
			p.git("init", "--quiet")
			p.write("../.gitconfig", "")
			return p
		},
		"spaces and accents": func(p place) place { return committed(p.sub("mön projét (1)")) },
		"bare":               func(p place) place { return cloned(p, "--bare", source(p)) },
		"worktree of a bare": func(p place) place { return cloned(p, "--bare", source(p)).worktree("linked") },
		"separate git dir":   func(p place) place { return committed(p, "--separate-git-dir=../elsewhere") },
		"submodule": func(p place) place {
			committed(p.sub("../source"))
			committed(p).git("submodule", "--quiet", "add", source(p), "inner")
			return p.sub("inner")
		},
		"worktreeConfig": func(p place) place {
			linked := committed(p).worktree("linked")
			linked.git("sparse-checkout", "set", "src")
			return linked
		},
		"sha256":          func(p place) place { return committed(p, "--object-format=sha256") },
		"reftable":        func(p place) place { return committed(withReftable(p), "--ref-format=reftable").worktree("linked") },
		"shared by group": func(p place) place { return committed(p, "--shared=group") },
		"shallow":         func(p place) place { return cloned(p, "--depth=1", "file://"+source(p)) },
		"partial":         func(p place) place { return cloned(p, "--filter=blob:none", "file://"+source(p)) },
		"clone --shared":  func(p place) place { return cloned(p, "--shared", source(p)) },
		"relative worktree": func(p place) place {
			p = committed(withReftable(p))
			p.git("config", "worktree.useRelativePaths", "true")
			return p.worktree("linked")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := setUp(newPlace(t))
			equal(t, "a repository was created", p.ok("init", "--no-scaffold").Get("created_repository").Bool(), false)
			equal(t, "db_path", p.ok("root").Get("db_path").Str, p.git("rev-parse", "--path-format=absolute", "--git-common-dir"))
			p.ok("plan", "import", "--content", `{"title":"P","phases":[{"title":"A","tasks":[`+strings.Repeat(`{"title":"T"},`, 120)+`{"title":"Last"}]}]}`)
			p.ok("plan", "submit", "p")
			p.ok("task", "claim", "121", "--agent", "dev")
			p.git("gc", "--quiet")
			p.fails("conflict", "task", "claim", "121", "--agent", "other")
			p.ok("note", "add", "--task", "121", "--body", "kept", "--author", "dev")
			must(t, os.RemoveAll(filepath.Join(p.ok("root").Get("db_path").Str, "stint", "index")))
			equal(t, "the note", p.ok("task", "show", "121").Get("recent_notes.0.body").Str, "kept")
			equal(t, "the log", p.git("log", "-2", "--format=%an: %s", "refs/stint"), "dev: add note 1 on task 121: Last\ndev: claim task 121: Last")
			p.fsck()
		})
	}
}

func TestInsideAPreCommitHook(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("task", "create", "Hooked")
	p.write(".git/hooks/pre-commit", `#!/bin/sh
set -e
test -n "$GIT_DIR" && test -n "$GIT_INDEX_FILE"
before=$(cksum <"$GIT_INDEX_FILE")
stint note add --task 1 --body "from the hook"
test "$before" = "$(cksum <"$GIT_INDEX_FILE")"
`)
	must(t, os.Chmod(filepath.Join(p.dir, ".git/hooks/pre-commit"), 0o777))
	linked := p.worktree("linked")
	linked.write("staged", "x")
	linked.git("add", "staged")
	linked.git("commit", "--quiet", "--message", "work")

	equal(t, "the commit's files", linked.git("ls-tree", "-r", "--name-only", "HEAD"), "staged")
	equal(t, "git status", linked.git("status", "--porcelain"), "")
	equal(t, "the note", p.ok("note", "list", "--task", "1").Get("0.body").Str, "from the hook")
}

func TestAMovedCloneKeepsItsIDsAndACopyGetsOthers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("task", "create", "First")
	moved, copied := p.sub("../moved"), p.sub("../copied")
	must(t, p.command("cp", "-R", ".git", copied.dir).Run())
	must(t, os.Rename(filepath.Join(p.dir, ".git"), filepath.Join(moved.dir, ".git")))
	equal(t, "the moved clone's next id", moved.ok("task", "create", "Second").Get("id").Int(), 2)
	if id := copied.ok("task", "create", "Second").Get("id").Int(); id <= 1e9 {
		t.Errorf("the copy gave out id %d, which the original may give out too", id)
	}
}

func TestALockThatIsNotOursIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".git/refs/stint/state.lock", "")
	refusal := p.fails("unavailable", "task", "create", "Waits")
	equal(t, "the error names the lock", strings.Contains(refusal.Get("error").Str, "state.lock"), true)
	must(t, os.Remove(filepath.Join(p.dir, ".git/refs/stint/state.lock")))
	equal(t, "the first id", p.ok("task", "create", "Goes").Get("id").Int(), 1)
}
