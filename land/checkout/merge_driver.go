package checkout

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// The merge attribute can give a file to a driver, such as union or a program of the
// user's. That reports no collision, whatever it keeps, drops or makes up. So its
// result counts only if it does to the file what the change does.

// badDriverMerges lists the files that a merge driver has merged into anything other than ours plus the
// change from base to theirs.
func (s *Session) badDriverMerges(files record.Paths, base, ours, theirs, merged string) []string {
	return slices.DeleteFunc(s.withMergeDriver(files), func(file string) bool {
		return keepsChange(s.countLines(base, file), s.countLines(ours, file),
			s.countLines(theirs, file), s.countLines(merged, file))
	})
}

// withMergeDriver lists those of some files that git does not merge as plain text.
func (s *Session) withMergeDriver(files []string) []string {
	unknown := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return s.mergeAttribute[file] != "" })
	if len(unknown) > 0 {
		out := s.with(s.run.WithInput(nulSeparated(unknown)), "check-attr", "-z", "--stdin", "merge")
		answers := strings.Split(out, "\x00")
		for ; len(answers) >= 3; answers = answers[3:] { // the path, "merge" and its value
			s.mergeAttribute[answers[0]] = answers[2]
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return slices.Contains([]string{"unspecified", "set", "text"}, s.mergeAttribute[file])
	})
}

// lineCounts says how often a file has each line.
type lineCounts map[string]int

func (s *Session) countLines(tree, file string) lineCounts {
	counts := lineCounts{}
	entry := s.Entry(tree, file)
	if entry == "" || IsSubmodule(entry) {
		return counts
	}
	data, err := s.code.Blob(objectOf(entry))
	s.Fail(err)
	for line := range strings.Lines(string(data)) {
		counts[strings.TrimSuffix(line, "\n")]++
	}
	return counts
}

// keepsChange reports whether a merge adds and removes exactly the lines that the change from base to theirs
// does. A line that both sides added may appear once or twice, and likewise for one that both removed.
func keepsChange(base, ours, theirs, merged lineCounts) bool {
	for _, version := range []lineCounts{base, ours, theirs, merged} {
		for line := range version {
			b, o, t := base[line], ours[line], theirs[line]
			twice, once := o+t-b, o
			if t > b {
				once = min(twice, max(o, t))
			} else if t < b {
				once = max(twice, min(o, t))
			}
			if merged[line] < min(twice, once) || merged[line] > max(twice, once) {
				return false
			}
		}
	}
	return true
}
