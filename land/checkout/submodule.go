package checkout

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/git"
)

// readSubmodule classifies a submodule that differs from its staged pointer. state is git's S<c><m><u>,
// in which C means another commit.
func (s *Session) readSubmodule(f *Files, file, state, pointer string) {
	if state[1] != 'C' {
		return
	}
	switch dir := s.PathOf(file); {
	case descends(dir, "HEAD", pointer):
		f.unstaged = append(f.unstaged, file)
	case !hasCommit(dir, pointer) || descends(dir, pointer, "HEAD"):
		f.Lagging = append(f.Lagging, file)
	case !slices.Contains(f.Edited, file):
		f.Edited = append(f.Edited, file)
	}
}

// inRepository runs git in a submodule, without its hooks or its file monitor. It reaches no other repository,
// as a partial clone would for a missing object, by a program that the submodule's settings name.
func inRepository(dir string, args ...string) (string, error) { return reaching("", dir, args...) }

// reaching is [inRepository] for a git that may use one protocol.
func reaching(protocol, dir string, args ...string) (string, error) {
	return git.Runner{Dir: dir}.WithEnv("GIT_ALLOW_PROTOCOL=" + protocol).Run(append([]string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=",
	}, args...)...)
}

func populated(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func hasCommit(dir, commit string) bool {
	if !populated(dir) {
		return false
	}
	_, err := inRepository(dir, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}

func descends(dir, commit, ancestor string) bool {
	_, err := inRepository(dir, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// Submodules returns the name of each submodule that a work tree's .gitmodules declares, by its path.
func Submodules(root string) map[string]string {
	file := filepath.Join(root, ".gitmodules")
	if _, err := os.Lstat(file); err != nil {
		return nil
	}
	// It fails if there is none.
	out, _ := inRepository(root, "config", "-z", "--file", file, "--get-regexp", `^submodule\..*\.path$`)
	names := map[string]string{}
	for _, pair := range Fields(out) {
		key, path, _ := strings.Cut(pair, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if filepath.IsLocal(name) && filepath.IsLocal(path) {
			names[path] = name
		}
	}
	return names
}

// UpdateSubmodules checks out each submodule at the commit that tree points to, and returns those that it
// could not get. It fetches from the clone's other worktrees, so it uses no network. A submodule that is
// already checked out moves only if it is still where the tree before had it, or if the move is a
// fast-forward.
func (s *Session) UpdateSubmodules(mainTree, before, tree string) (missing []string) {
	for path, name := range Submodules(s.Root()) {
		if entry := s.Entry(tree, path); IsSubmodule(entry) {
			m := submodule{
				dir:    s.PathOf(path),
				source: s.sourceOf(mainTree, path, objectOf(entry)),
				gitDir: filepath.Join(s.Repo.GitDir, "modules", name),
			}
			for _, inner := range m.update(objectOf(s.Entry(before, path)), objectOf(entry)) {
				missing = append(missing, filepath.ToSlash(filepath.Join(path, inner)))
			}
		}
	}
	slices.Sort(missing)
	return missing
}

// sourceOf returns a checkout of a submodule that has a commit. One that a task has made is only in that task's tree.
func (c *Checkout) sourceOf(mainTree, path, commit string) string {
	for _, root := range append([]string{mainTree}, slices.Sorted(maps.Values(git.LinkedTrees(c.Repo.CommonDir)))...) {
		if dir := filepath.Join(root, path); hasCommit(dir, commit) {
			return dir
		}
	}
	return filepath.Join(mainTree, path)
}

// A submodule is at dir, keeps its repository in gitDir, and gets its commits from source.
type submodule struct{ dir, gitDir, source string }

// update returns the paths, from dir, of what it could not get: "." for itself.
func (m submodule) update(from, to string) (missing []string) {
	if !populated(m.dir) {
		if m.clone(to) != nil {
			return []string{"."}
		}
	} else if m.move(from, to) != nil {
		return []string{"."}
	}
	for path, name := range Submodules(m.dir) {
		pointer, err := inRepository(m.dir, "rev-parse", "--verify", "--quiet", "HEAD:"+path)
		if err != nil {
			continue
		}
		inner := submodule{
			dir:    filepath.Join(m.dir, path),
			gitDir: filepath.Join(m.gitDir, "modules", name),
			source: filepath.Join(m.source, path),
		}
		for _, below := range inner.update("", pointer) {
			missing = append(missing, filepath.Join(path, below))
		}
	}
	return missing
}

func (m submodule) clone(commit string) error {
	if !hasCommit(m.source, commit) {
		return os.ErrNotExist
	}
	if err := os.MkdirAll(filepath.Dir(m.gitDir), 0o777); err != nil {
		return err
	}
	_, err := reaching("file", m.source, "clone", "--quiet", "--no-checkout", "--separate-git-dir",
		m.gitDir, "--", m.source, m.dir)
	if err != nil {
		return err
	}
	if err := m.checkOut(commit); err != nil {
		return err
	}
	// A push goes where the clone's would.
	if url, err := inRepository(m.source, "config", "remote.origin.url"); err == nil {
		_, err = inRepository(m.dir, "config", "remote.origin.url", url)
		return err
	}
	return nil
}

func (m submodule) move(from, to string) error {
	head, err := inRepository(m.dir, "rev-parse", "HEAD")
	if err != nil || head == to {
		return err
	}
	if err := m.fetch(to); err != nil {
		return err
	}
	if head != from && !descends(m.dir, to, head) {
		return nil // someone has worked in it
	}
	return m.checkOut(to)
}

func (m submodule) fetch(commit string) error {
	if hasCommit(m.dir, commit) {
		return nil
	}
	_, err := reaching("file", m.dir, "-c", "protocol.version=2", "fetch", "--quiet",
		"--no-recurse-submodules", "--", m.source, commit)
	return err
}

func (m submodule) checkOut(commit string) error {
	if err := m.fetch(commit); err != nil {
		return err
	}
	_, err := reaching("file", m.dir, "checkout", "--quiet", "--detach", commit)
	return err
}

// UnsavedRepositories lists the submodules of a work tree whose removal would lose commits: those that
// neither a remote nor the same submodule under source has.
func UnsavedRepositories(root, source string) (unsaved []string) {
	out, _ := inRepository(root, "ls-files", "-z", "--stage") // a tree that git cannot read is refused for that
	for _, line := range Fields(out) {
		entry, path, _ := strings.Cut(line, "\t")
		dir := filepath.Join(root, path)
		twin := filepath.Join(source, path)
		if !IsSubmodule(entry) || !populated(dir) {
			continue
		}
		own, err := inRepository(dir, "rev-list", "--max-count=20", "--all", "--not", "--remotes", "--tags")
		lacking := slices.ContainsFunc(strings.Fields(own), func(commit string) bool { return !hasCommit(twin, commit) })
		if err != nil || lacking || !populated(twin) && Submodules(root)[path] == "" ||
			len(UnsavedRepositories(dir, twin)) > 0 {
			unsaved = append(unsaved, path)
		}
	}
	return unsaved
}
