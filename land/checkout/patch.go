package checkout

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/git"
)

// Measure is [Session.Diff] with the lines counted.
func (s *Session) Measure(from, to string) Changes {
	found := s.Diff(from, to)
	if len(found) == 0 {
		return nil
	}
	counts := map[string][]string{}
	for _, line := range Fields(s.Git("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--ignore-submodules=none", s.TreeOf(from), s.TreeOf(to), "--")) {
		parts := strings.SplitN(line, "\t", 3)
		counts[parts[2]] = parts
	}
	for i := range found {
		if parts := counts[found[i].Path]; parts != nil {
			found[i].Binary = parts[0] == "-"
			found[i].Added, _ = strconv.Atoi(parts[0]) // a binary file has no lines
			found[i].Deleted, _ = strconv.Atoi(parts[1])
		}
	}
	return found
}

// Patch returns some changes as a unified diff, in the files' own encoding.
func (s *Session) Patch(c Changes) string {
	if len(c) == 0 {
		return ""
	}
	from, to := s.Overlay("", c.Reversed()), s.Overlay("", c)
	return s.Git("-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames", "--no-color", "--ignore-submodules=none", from, to, "--") + "\n"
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
