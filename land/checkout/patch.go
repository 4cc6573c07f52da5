package checkout

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/workflow/record"
)

// Measure is [Session.Diff] with the lines counted and the renames found.
func (s *Session) Measure(from, to string) Changes {
	found := s.Diff(from, to)
	if len(found) == 0 {
		return nil
	}
	numstat := s.with(s.withoutAttributes(), "diff-tree", "-r", "-z", "--numstat", "--find-renames",
		"--ignore-submodules=none", s.TreeOf(from), s.TreeOf(to), "--")
	counts := map[string]record.FileChange{}
	for _, change := range ParseNumstat(numstat)[""] {
		counts[change.Path] = change
		if change.From != "" {
			counts[change.From] = record.FileChange{Binary: change.Binary}
		}
	}
	for i := range found {
		counted := counts[found[i].Path]
		found[i].From = counted.From
		found[i].Binary = counted.Binary
		found[i].Added = counted.Additions
		found[i].Deleted = counted.Deletions
	}
	return found
}

// Measured is [Session.Measure] of some changes.
func (s *Session) Measured(c Changes) Changes {
	return s.Measure(s.Overlay("", c.Reversed()), s.Overlay("", c))
}

// Patch returns some changes as a unified diff, in the files' own encoding. No attribute hides
// a file from it. A binary one is also shown through the user's textconv, as git-crypt's must be.
func (s *Session) Patch(c Changes) string {
	const binaryLine, header = "\nBinary files ", "diff --git "
	whole := s.patch(s.withoutAttributes(), c)
	if !strings.Contains(whole, binaryLine) {
		return whole
	}
	binary := s.Measured(c).Where(func(c record.FileDelta) bool { return c.Binary })
	converted := strings.Split("\n"+strings.TrimSuffix(s.patch(s.run, binary), "\n"), "\n"+header)
	converted = slices.DeleteFunc(converted, func(file string) bool { return !strings.Contains(file, "\n@@ ") })
	if len(converted) == 0 {
		return whole
	}
	return whole + "\nAs text, the binary files are:\n\n" + header + strings.Join(converted, "\n"+header) + "\n"
}

func (s *Session) patch(run git.Runner, c Changes) string {
	if len(c) == 0 {
		return ""
	}
	return s.with(run, "-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames",
		"--textconv", "--no-color", "--ignore-submodules=none",
		s.Overlay("", c.Reversed()), s.Overlay("", c), "--") + "\n"
}

// withoutAttributes returns a runner that reads no .gitattributes, which a change could use to hide its own lines.
func (s *Session) withoutAttributes() git.Runner {
	empty := s.scratchDir()
	return git.Runner{Dir: empty}.WithEnv("GIT_DIR="+s.Repo.GitDir, "GIT_WORK_TREE="+empty,
		"GIT_INDEX_FILE="+filepath.Join(empty, "none"))
}

// ConflictMarkers lists the files to which some changes add conflict markers, as git diff --check finds them.
func (s *Session) ConflictMarkers(c Changes) []string {
	if len(c) == 0 {
		return nil
	}
	const finding, found = ": leftover conflict marker", 2
	out, err := s.try(s.run.WithEnv("LC_ALL=C"), "-c", "core.whitespace=-blank-at-eol,-blank-at-eof,-space-before-tab",
		"diff-tree", "-r", "--check", "--find-renames", "--no-color", s.Overlay("", c.Reversed()), s.Overlay("", c), "--")
	if git.ExitCode(err) != found {
		s.Fail(err)
	}
	marked := map[string]bool{}
	for line := range strings.Lines(out) {
		if place, isMarker := strings.CutSuffix(strings.TrimSuffix(line, "\n"), finding); isMarker {
			marked[place[:max(0, strings.LastIndexByte(place, ':'))]] = true
		}
	}
	var files []string
	for _, change := range c {
		if marked[change.Path] && !s.onlyUnderlines(change.Path, change.New) {
			files = append(files, change.Path)
		}
	}
	return files
}

// onlyUnderlines reports whether what git took for markers are headings, such as "License" over seven equals signs.
func (s *Session) onlyUnderlines(file, entry string) bool {
	if !slices.Contains([]string{".md", ".markdown", ".rst", ".adoc"}, strings.ToLower(path.Ext(file))) {
		return false
	}
	text := "\n" + s.Git("cat-file", "blob", objectOf(entry))
	return !strings.Contains(text, "\n<<<<<<<") && !strings.Contains(text, "\n>>>>>>>")
}
