package checkout

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// Files is a checkout as it stood at one moment.
type Files struct {
	// Branch and Head are as for [Session.Head].
	Branch, Head string
	// Tree holds the files on disk, without those that git ignores or that are left out.
	Tree string

	// LeftOut lists the untracked files that the caller did not want, and Nested the untracked repositories.
	LeftOut, Nested []string
	Unmerged        []string
	// Edited lists the submodules that hold what no pointer can: uncommitted edits,
	// or a commit that is neither ahead of the pointer nor behind it.
	Edited []string
	// Lagging lists the submodules whose checkout is behind the pointer, which is no change.
	Lagging []string

	// unstaged lists the files of Tree that differ from the index.
	unstaged []string
}

// Capture reads the checkout. leaveOut says which untracked files to leave out;
// if it is nil, those are the [Session.Provided] ones.
func (s *Session) Capture(leaveOut func(file string) bool) (f Files) {
	if s.Root() == "" {
		s.Fail(record.Invalid.Errorf("%s has no work tree", s.Repo.GitDir).
			WithHint("run it in one of the repository's worktrees"))
		return f
	}
	if leaveOut == nil {
		leaveOut = s.Provided()
	}
	f.Branch, f.Head = s.Head()
	if s.Err() != nil {
		return f
	}
	status, err := ReadStatus(s.Repo.CommonDir, s.Repo.GitDir, s.Root())
	s.Fail(err)
	f.Edited = status.Edited
	for _, line := range status.Lines {
		s.readStatus(&f, line, leaveOut)
	}
	if len(status.Lines) == len(f.LeftOut)+len(f.Nested) {
		f.Tree = s.TreeOf(f.Head)
	} else {
		f.Tree = s.withoutShadows(f.Head, s.stage(s.scratchIndex(), f.unstaged))
	}
	return f
}

// readStatus takes in one line of git status --porcelain=v2.
func (s *Session) readStatus(f *Files, line string, leaveOut func(string) bool) {
	switch kind, rest, _ := strings.Cut(line, " "); {
	case kind == "?" && strings.HasSuffix(rest, "/"):
		f.Nested = append(f.Nested, strings.TrimSuffix(rest, "/"))
	case kind == "?" && leaveOut(rest):
		f.LeftOut = append(f.LeftOut, rest)
	case kind == "?":
		f.unstaged = append(f.unstaged, rest)
	case kind == "u":
		file := strings.SplitN(rest, " ", 10)[9]
		f.Unmerged = append(f.Unmerged, file)
		f.unstaged = append(f.unstaged, file)
	case kind == "1":
		parts := strings.SplitN(rest, " ", 8)
		onDisk, submodule, staged, file := parts[0][1], parts[1], parts[6], parts[7]
		if onDisk == 'M' && submodule[0] == 'S' {
			s.readSubmodule(f, file, submodule, staged)
		} else if onDisk != '.' {
			f.unstaged = append(f.unstaged, file)
		}
	}
}

// Matches reports whether the files on disk, the ignored and the provided aside, are exactly a tree.
func (s *Session) Matches(f Files, tree string) bool {
	leftOut := slices.DeleteFunc(slices.Clone(f.LeftOut), s.Provided())
	return f.Tree == s.TreeOf(tree) && len(leftOut)+len(f.Nested)+len(f.Unmerged)+len(f.Edited)+len(f.Lagging) == 0
}

// Hidden lists the files that git was told not to look at, as in a sparse
// checkout. They may be missing or edited, and a capture would not know.
func (s *Session) Hidden() (files []string) {
	for _, line := range Fields(s.Git("ls-files", "-z", "-v")) {
		if tag, file, _ := strings.Cut(line, " "); tag != "H" {
			files = append(files, file)
		}
	}
	return files
}

// HasOnly reports whether the checkout has no file but those of a capture.
func (s *Session) HasOnly(files Files) bool {
	return len(files.LeftOut)+len(files.Nested) == 0 &&
		s.Git("ls-files", "--others", "--ignored", "--exclude-standard", "--directory") == ""
}
