//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestANewSecretIsLeftOutUnlessItIsLinkedByName(t *testing.T) {
	p := landingProject(t, 1)
	p.write(".stint/worktree.json", `{"entries": [{"path": "conf/*.yml", "strategy": "copy", "secret": true}]}`)
	p.commitAll()
	tree := p.taskTree("1")
	tree.write("deploy", "-----BEGIN OPENSSH "+"PRIVATE KEY-----\nunwanted\n")
	tree.write("conf/prod.yml", "unwanted")
	tree.sh("echo unwanted > .env; mkdir api; echo committed > api/.env.local; git add api; git commit -m oops")
	tree.write("ca.pem", "-----BEGIN CERTIFICATE-----\n")
	tree.write(".env.example", "TOKEN=")
	const leftOut = `[".env","api/.env.local","conf/prod.yml","deploy"]`
	holds(t, tree.ok("task", "link", "add", "1", "--changed"), "not_linked", leftOut)
	p.do("task claim 1 --actor dev", "task link add 1 --kind file --value api")
	mentions(t, tree.run("task", "update", "1", "--status", "review", "--actor", "dev"), "look like secrets")
	p.shows("task diff 1", "files.#.path", `[".env.example","ca.pem"]`, "left_out", leftOut)
	equal(t, "git has an untracked one", strings.Contains(p.git("cat-file", "--batch-all-objects", "--batch"), "unwanted"), false)
	p.refuses("invalid", "worktree cleanup task-1", ".env")

	p.do("task reject 1 --body fixture", "task link add 1 --kind file --value deploy")
	tree.deliver("1")
	p.do("phase land 1")
	equal(t, "the commit", p.lastChange(), "A .env.example\nA ca.pem\nA deploy")
}

func TestANestedRepositoryIsNeitherHandedOffNorCleanedUp(t *testing.T) {
	for name, script := range map[string]string{"untracked": "true", "committed": "git add pkg; git commit -m pkg"} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			p.do("task claim 1 --actor dev")
			tree := p.taskTree("1")
			tree.sh("git init pkg; (cd pkg; put work); " + script)
			tree.refuses("invalid", "task update 1 --status review --actor dev", "nested repository: pkg")
			p.refuses("invalid", "worktree cleanup task-1", "(pkg)")
			tree.sh("rm -rf pkg/.git; git rm -q --cached --ignore-unmatch pkg")
			tree.deliver("1")
			p.do("worktree cleanup task-1", "phase land 1")
			equal(t, "the commit", p.lastChange(), "A pkg/work")
		})
	}
}

// withSubmodule returns a project that has lib, which has a submodule of its own.
func withSubmodule(t *testing.T) place {
	t.Helper()
	p := landingProject(t, 1)
	p.sub("../inner").sh("git init; put deep")
	p.sub("../lib").sh("git init; git submodule add ../inner; put v1")
	p.sh("git submodule add ../lib; git submodule update --init --recursive; git commit -m lib; stint task claim 1 --actor dev")
	return p
}

func TestTreesGetTheSubmodulesThatTheCloneHas(t *testing.T) {
	p := withSubmodule(t)
	p.sh("mv ../lib ../out-of-reach")
	tree := p.taskTree("1")
	equal(t, "the files", tree.content("lib/v1")+tree.content("lib/inner/deep"), "v1\ndeep\n")
	equal(t, "status", tree.git("status", "--porcelain"), "")
	tree.deliver("1", "new", "new")
	p.ok("phase", "land", "1", "--check", "test -f lib/inner/deep")
	p.do("worktree cleanup --all")
	equal(t, "the clone's own", p.git("submodule", "foreach", "--quiet", "--recursive", "git status --porcelain; ls"), "inner\nv1\ndeep")

	p.sh("git submodule deinit --force lib")
	p.shows("worktree setup plain", "missing_submodules", `["lib"]`)
}

func TestASubmoduleThatLagsIsNoChange(t *testing.T) {
	for name, update := range map[string]string{"refreshed": "stint worktree setup --task 1", "merged": "git merge main"} {
		t.Run(name, func(t *testing.T) {
			p := withSubmodule(t)
			tree := p.taskTree("1")
			p.sub("../lib").sh("put v2")
			p.sh("git submodule update --remote lib; git commit -am bump")
			bumped := p.git("rev-parse", "HEAD:lib")
			tree.sh(update)
			equal(t, "the tree's submodule followed", tree.content("lib/v2") != "", name == "refreshed")
			tree.deliver("1", "new", "new")
			p.do("phase land 1")
			equal(t, "the commit", p.lastChange(), "A new")
			equal(t, "the pointer", p.git("rev-parse", "HEAD:lib"), bumped)
		})
	}
}

func TestAnEditInASubmoduleIsRefusedUntilItIsCommitted(t *testing.T) {
	p := withSubmodule(t)
	tree := p.taskTree("1")
	tree.write("lib/v1", "edited")
	tree.refuses("invalid", "task update 1 --status review --actor dev", "unrelated commit: lib")
	p.refuses("invalid", "worktree cleanup task-1", "(lib)")
	tree.sh("git -C lib commit -am edit")
	mentions(t, tree.run("task", "update", "1", "--status", "review", "--actor", "dev"), "push their commits")
	p.do("task approve 1", "phase land 1")
	equal(t, "the pointer", p.git("rev-parse", "HEAD:lib"), tree.git("-C", "lib", "rev-parse", "HEAD"))
	p.refuses("invalid", "worktree cleanup task-1", "(lib)") // it has the only copy of that commit
	tree.sh("git -C lib push origin HEAD:refs/heads/edit")
	p.do("worktree cleanup task-1")
}

func TestTreesWorkWithAFilterWhoseStateIsInTheGitDirectory(t *testing.T) {
	p := landingProject(t, 1)
	const filter = `test -f "$(git rev-parse --git-dir)/vault/key" && tr a-z n-za-m`
	p.write(".git/vault/key", "")
	for key, value := range map[string]string{"clean": filter, "smudge": filter, "required": "true"} {
		p.git("config", "filter.vault."+key, value)
	}
	p.write(".gitattributes", "notes filter=vault\n")
	p.write("notes", "hello\n")
	p.commitAll()
	tree := p.taskTree("1")
	equal(t, "the tree's file", tree.content("notes"), "hello\n")
	tree.deliver("1", "notes", "hello again\n")
	p.ok("phase", "land", "1", "--check", "grep again notes")
	equal(t, "the file, and what git has", p.content("notes")+p.git("show", "HEAD:notes"), "hello again\nuryyb ntnva")
	p.do("worktree cleanup --all")
	equal(t, "the key is still there", p.git("status", "--porcelain"), "")

	p.remove(".git/vault")
	mentions(t, p.fails("unavailable", "worktree", "setup", "plain"), "was not made")
	equal(t, "the branches", p.git("branch", "--format=%(refname:short)"), "main")
}

func TestTreesWorkWithGitLFS(t *testing.T) {
	need(t, "git-lfs")
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(1)
	ann.sh("git lfs install; git lfs track '*.bin'; git add .gitattributes; put old.bin; git push")
	bob := tm.member("bob")
	ann.do("config set share-work true")
	tree := ann.taskTree("1")
	equal(t, "the tree's file", tree.content("old.bin"), "old.bin\n")
	tree.handIn("1", "new.bin", "large")
	bob.do("task approve 1")
	bob.ok("phase", "land", "1", "--check", "grep large new.bin")
	equal(t, "the file", bob.content("new.bin"), "large")
	equal(t, "git has a pointer", strings.HasPrefix(bob.git("show", "HEAD:new.bin"), "version https://git-lfs"), true)
	equal(t, "status", bob.git("status", "--porcelain", "--ignored")+tree.git("status", "--porcelain", "--ignored"), "?? new.bin")
}

func TestCleanupDeletesATasksBranchOnceItsWorkIsKept(t *testing.T) {
	p := landingProject(t, 5)
	p.git("branch", "theirs")
	p.taskTree("1").deliver("1", "uncommitted", "x")
	committed := p.taskTree("2")
	committed.sh("put committed")
	committed.deliver("2")
	later := p.taskTree("3")
	later.deliver("3", "reviewed", "x")
	later.sh("git add reviewed; put unreviewed")
	p.taskTree("4")
	p.do("worktree setup theirs --task 5 --use-existing")
	p.shows("worktree cleanup --all", "#.[branch_deleted,delete_branch]", `[[true],[true],["git branch -d task-3"],[true],["git branch -d theirs"]]`)
	equal(t, "the branches", p.git("branch", "--format=%(refname:short)"), "main\ntask-3\ntheirs")

	p.sh("git reflog expire --expire=all --all; git gc --prune=now")
	p.do("task reopen 2 --body more --severity minor")
	equal(t, "a rebuilt tree", p.taskTree("2").content("committed"), "committed\n")
}

func TestATreeFollowsItsTaskThroughARenumbering(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.clone("ann"), tm.clone("bob")
	ann.do("init --no-scaffold --offline", "task create Hers", "sync")
	bob.do("init --no-scaffold --offline", "task create His", "task claim 1")
	tree := bob.taskTree("1")
	tree.write("his", "his")
	moved := bob.sync().Get(`renumbered.#(kind=="task").to`).String()
	bob.shows("worktree list", "1.task_id", moved)
	equal(t, "her task's tree is another", bob.taskTree("1").dir != tree.dir, true)
	bob.do("task done 1", "task done "+moved)
	bob.fails("not_found", "task", "diff", "1")
	equal(t, "his task's change", bob.ownFiles(moved), `[["his",1,0]]`)
}

func TestACopiedCloneIsAnotherCheckout(t *testing.T) {
	p := landingProject(t, 2)
	p.do("task claim 2 --actor dev")
	p.taskTree("2").write("in-the-original", "x")
	p.deliver("1", "poem", verse("1", "one"))
	p.sh("cp -R . ../copy")
	duplicate := p.sub("../copy")
	duplicate.deliver("2", "new", "new")
	origins := func(id string) string { return duplicate.ok("task", "show", id, "--bare").Get("work.origin").String() }
	equal(t, "the two share a token", origins("1") == origins("2"), false)
	equal(t, "its change has the original's tree", strings.Contains(duplicate.ownFiles("2"), "original"), false)
}

func TestAConflictWithoutMarkersMustBeResolvedToo(t *testing.T) {
	p := landingProject(t, 1)
	p.write("image", "\x00base")
	p.commitAll()
	p.do("task claim 1 --actor dev")
	tree := p.taskTree("1")
	tree.sh(`printf '\0mine' > image; rm old; echo mine >> other; line 1 mine`)
	p.sh(`printf '\0trunk' > image; echo trunk >> old; git rm other; line 1 trunk; git commit -am trunk`)
	p.shows("worktree setup --task 1", "conflicts", `["image","old","other","poem"]`)
	p.shows("worktree setup --task 1", "conflicts", `["image","old","other"]`)
	equal(t, "status", tree.git("status", "--porcelain"), "UU image\nDU old\nUD other\n M poem")
	tree.write("poem", verse("1", "both"))
	tree.refuses("invalid", "task update 1 --status review --actor dev", "not resolved: image, old, other")

	tree.sh("git checkout --theirs image; git add image; git rm old other")
	tree.deliver("1")
	p.do("phase land 1")
	equal(t, "the commit", p.lastChange(), "D old\nM poem")
}

func TestAFileThatSetupMadeIsWorkOnceItIsEdited(t *testing.T) {
	p := landingProject(t, 1)
	p.write(".stint/worktree.json", `{"setup": "for f in lock cache; do test -f $f || echo made > $f; done"}`)
	p.commitAll()
	p.do("trust --accept " + p.ok("trust").Get("0.hash").String())
	tree := p.taskTree("1")
	tree.write("lock", "edited")
	p.refuses("invalid", "worktree cleanup task-1", "changes to lock;")
	p.sh("put newer")
	p.shows("worktree setup --task 1", "made", `["cache"]`)
	tree.deliver("1")
	p.do("worktree cleanup task-1", "phase land 1")
	equal(t, "the commit", p.lastChange(), "A lock")
}

func TestALandingTreeGetsTheSubmoduleCommitThatATaskMade(t *testing.T) {
	p := withSubmodule(t)
	tree := p.taskTree("1")
	tree.sh("cd lib; put v2")
	tree.deliver("1")
	p.ok("phase", "land", "1", "--check", "test -f lib/v2 -a -f lib/inner/deep")
}

func TestAHandOffNamesAFileWhoseNameIsNotUTF8(t *testing.T) {
	p := landingProject(t, 1)
	p.do("task claim 1 --actor dev")
	tree := p.taskTree("1")
	if os.WriteFile(filepath.Join(tree.dir, "caf\xe9"), nil, 0o666) != nil {
		return // the file system refuses it first
	}
	mentions(t, tree.fails("invalid", "task", "update", "1", "--status", "review", "--actor", "dev"), "name is not UTF-8")
}
