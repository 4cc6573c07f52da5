package land

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/workflow"
)

const (
	submoduleMode = "160000"
	// longestArguments keeps a command line within what every system takes.
	longestArguments = 8000
)

// diff compares two trees or commits.
func (s *session) diff(from, to string) changes { return s.compare(from, to) }

// measure is diff with the lines counted.
func (s *session) measure(from, to string) changes { return s.compare(from, to, "--numstat") }

func (s *session) compare(from, to string, options ...string) (found changes) {
	if from == to {
		return nil
	}
	out := fields(s.git(slices.Concat([]string{"diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"}, options, []string{from, to, "--"})...))
	for ; len(out) > 1 && out[0][0] == ':'; out = out[2:] {
		raw := strings.Fields(out[0][1:]) // two modes, two ids and a letter
		found = append(found, workflow.FileDelta{Path: out[1], Old: entry(raw[0], raw[2]), New: entry(raw[1], raw[3])})
	}
	for i, line := range out[:min(len(out), len(found))] {
		counts := strings.SplitN(line, "\t", 3)
		found[i].Binary = counts[0] == "-"
		found[i].Added, _ = strconv.Atoi(counts[0])
		found[i].Deleted, _ = strconv.Atoi(counts[1])
	}
	return found
}

func entry(mode, id string) string {
	if mode == "000000" {
		return ""
	}
	return mode + " " + id
}

// A listing holds the mode and the id of each file of a tree.
type listing map[string]string

// walk calls fn on each file of a tree or commit, in order. With paths, it may
// skip the files that they do not cover.
func (s *session) walk(tree string, fn func(path, entry string), paths ...string) {
	args := []string{"--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", tree, "--"}
	if len(strings.Join(paths, " ")) < longestArguments && !slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsLocal(path) || path == "." }) {
		args = append(args, paths...)
	}
	for _, line := range fields(s.git(args...)) {
		meta, path, _ := strings.Cut(line, "\t")
		fn(path, meta[:7]+meta[strings.LastIndexByte(meta, ' ')+1:])
	}
}

func (s *session) list(tree string, paths ...string) listing {
	files := listing{}
	s.walk(tree, func(path, entry string) { files[path] = entry }, paths...)
	return files
}

// identify returns the hashes by which evidence names a tree and some of its files.
func (s *session) identify(tree string, paths workflow.Paths) workflow.Tested {
	tested := workflow.Tested{Tree: tree}
	if len(paths) == 0 {
		return tested
	}
	sum := sha256.New()
	s.walk(tree, func(path, entry string) {
		if paths.Cover(path) {
			sum.Write([]byte(entry + " " + path + "\x00"))
		}
	}, paths...)
	tested.Files = hex.EncodeToString(sum.Sum(nil)[:16])
	return tested
}

// overlay returns a tree or commit's tree with the new side of some changes.
func (s *session) overlay(tree string, c changes) string {
	if len(c) == 0 {
		return s.treeOf(tree)
	}
	var removed, written []string
	for _, change := range c {
		if change.New == "" {
			removed = append(removed, "0 "+strings.Repeat("0", len(tree))+"\t"+change.Path)
		} else {
			written = append(written, change.New+"\t"+change.Path)
		}
	}
	run, _ := s.emptyIndex()
	s.with(run, "read-tree", tree)
	s.with(run.WithInput(nulSeparated(append(removed, written...))), "update-index", "-z", "--index-info")
	return s.writeTree(run)
}

// rewrite changes the files on disk by the new side of changes. It leaves the index alone.
func (s *session) rewrite(c changes) {
	if len(c) == 0 {
		return
	}
	run := s.stageAll(c.paths()...)
	from := s.writeTree(run)
	s.with(run, "read-tree", "-m", "-u", "--no-recurse-submodules", from, s.overlay(from, c))
}

// available drops the changes whose new content this clone does not have.
func (s *session) available(c changes) changes {
	var ids strings.Builder
	for _, change := range c {
		if mode, id, _ := strings.Cut(change.New, " "); id != "" && mode != submoduleMode {
			ids.WriteString(id + "\n")
		}
	}
	if ids.Len() == 0 {
		return c
	}
	missing := map[string]bool{}
	for line := range strings.Lines(s.feed(ids.String(), "cat-file", "--batch-check")) {
		id, kind, _ := strings.Cut(line, " ")
		missing[id] = !strings.HasPrefix(kind, "blob")
	}
	return c.where(func(change workflow.FileDelta) bool {
		_, id, _ := strings.Cut(change.New, " ")
		return !missing[id]
	})
}

// whole drops the changes of which this clone lacks either side.
func (s *session) whole(c changes) changes { return s.available(s.available(c).reversed()).reversed() }
