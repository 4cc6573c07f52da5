package land

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/workflow"
)

// history remembers which commits a head reaches, since a phase's tasks share theirs.
type history struct {
	*session
	head    string
	reached map[string]bool
}

func (s *session) history() history { return history{s, s.resolve("HEAD"), map[string]bool{}} }

func (h history) has(name string) bool {
	if _, known := h.reached[name]; !known {
		h.reached[name] = h.reaches(h.head, h.resolve(name))
	}
	return h.reached[name]
}

// holds reports whether a commit has some work of a task. Exactly, that means that
// applying the work would change nothing. Otherwise files may have been unlinked,
// and others may collide with it, as after a merge whose conflicts someone resolved.
func (s *session) holds(commit string, t *workflow.Task, work *workflow.Work, exactly bool) bool {
	c := changes(work.Changes)
	if !exactly {
		c = c.under(t.Files())
	}
	files := s.list(commit, c.paths()...)
	differ := c.differingFrom(files)
	untouched := differ.where(func(c workflow.FileDelta) bool { return files[c.Path] == c.Old })
	switch {
	case len(c) == 0 && exactly: // it was committed before its hand-off
		return s.reaches(commit, s.resolve(work.Fork)) || s.identify(commit, work.Paths).Files == work.Files
	case len(differ) == 0:
		return true
	case s.reaches(s.resolve(work.Fork), commit):
		return false // it is older than the work
	case s.resolve(work.Commit) == "":
		return len(untouched) == 0
	}
	// A clean merge that changes something shows that the work is missing.
	merged, collided := s.merge(work.Base, commit, s.overlay(work.Base, c))
	return len(s.diff(s.treeOf(commit), merged).outside(workflow.NewPaths(collided...))) == 0 && (len(collided) == 0 || !exactly)
}

// carrier returns a commit that a task links, head reaches and that holds some of its work, or "".
func (s *session) carrier(head string, t *workflow.Task, work *workflow.Work, exactly bool) string {
	for _, link := range t.Links {
		if link.Kind != workflow.CommitLink || link.Landed != nil && link.Landed != work {
			continue
		}
		if commit := s.resolve(link.Value); s.reaches(head, commit) && (link.Landed == work || s.holds(commit, t, work, exactly)) {
			return commit
		}
	}
	return ""
}

// measurableCommits maps what the tasks' links say to the full names of the commits that git can measure.
func (s *session) measurableCommits(tasks []*workflow.Task) map[string]string {
	var links []string
	for _, t := range tasks {
		links = append(links, t.Linked(workflow.CommitLink)...)
	}
	slices.Sort(links)
	// A branch would name another commit tomorrow.
	links = slices.DeleteFunc(slices.Compact(links), func(link string) bool { return strings.Trim(link, "0123456789abcdefABCDEF") != "" })
	if len(links) == 0 {
		return nil
	}
	out := s.feed(strings.Join(links, "^{commit}\n")+"^{commit}\n", "cat-file", "--batch-check=%(objectname)")
	// Git shows a commit at the edge of a shallow clone as adding every file.
	edge, _ := os.ReadFile(filepath.Join(s.repo.CommonDir, "shallow"))
	names := map[string]string{}
	for i, name := range strings.Split(out, "\n") {
		if !strings.Contains(name, " ") && !strings.Contains(string(edge), name) {
			names[links[i]] = name
		}
	}
	return names
}

// reconcile keeps work that is in two linked commits from counting twice. A landing
// that was rewritten takes the name of the commit that now holds it. The links that
// a landing has superseded, such as to an author's own branch, are returned.
func (s *session) reconcile(tasks []*workflow.Task, names map[string]string) (superseded map[string]bool) {
	superseded = map[string]bool{}
	var h history
	for _, t := range tasks {
		if n := len(t.Landings()); n == 0 || n == len(t.Linked(workflow.CommitLink)) || names == nil || t.CheckWork() != nil {
			continue
		}
		if h.session == nil {
			h = s.history()
		}
		for _, link := range t.Links {
			switch {
			case link.Kind != workflow.CommitLink || h.has(link.Value):
			case link.Landed == nil:
				superseded[link.Value] = names[link.Value] != ""
			default:
				if carrier := s.carrier(h.head, t, link.Landed, false); carrier != "" {
					names[link.Value] = carrier
				}
			}
		}
	}
	return superseded
}
