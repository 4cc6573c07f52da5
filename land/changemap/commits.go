package changemap

import (
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow/record"
)

// measurableCommits maps each commit link of the tasks to a full hash. It leaves out the commits that this
// clone cannot diff.
func measurableCommits(s *checkout.Session, tasks []*record.Task) map[string]string {
	var links []string
	for _, t := range tasks {
		links = append(links, t.Linked(record.CommitLink)...)
	}
	slices.Sort(links)
	// Format 1 also kept links to branches, which would name another commit tomorrow.
	links = slices.DeleteFunc(slices.Compact(links), func(link string) bool {
		return strings.Trim(link, "0123456789abcdefABCDEF") != ""
	})
	if len(links) == 0 {
		return nil
	}
	var questions []string
	for _, link := range links {
		questions = append(questions, link+"^{commit}")
	}
	edge := s.ShallowEdge() // git shows such a commit as adding every file
	names := map[string]string{}
	answers := s.Feed(questions, "cat-file", "--batch-check=%(objectname)")
	for i, name := range checkout.NonEmpty(strings.Split(answers, "\n")...) {
		if !strings.Contains(name, " ") && !slices.Contains(edge, name) {
			names[links[i]] = name
		}
	}
	return names
}

// reconcile keeps work that is in two linked commits from counting twice. If a landing was rewritten, as by a
// squash merge, it points names at the commit that now has the work. It returns the links to ignore because a
// landing has replaced them, such as one to the author's own branch.
func reconcile(s *checkout.Session, tasks []*record.Task, names map[string]string) (superseded map[string]bool) {
	superseded = map[string]bool{}
	var h history.Branch
	for _, t := range tasks {
		if n := len(t.Landings()); n == 0 || n == len(t.Linked(record.CommitLink)) || names == nil || t.CheckWork() != nil {
			continue
		}
		if h.Session == nil {
			branch, head := s.Head()
			h = history.Of(s, branch, head)
		}
		for _, link := range t.Links {
			switch {
			case link.Kind != record.CommitLink || h.Includes(link.Value):
			case link.Landed == nil:
				superseded[link.Value] = names[link.Value] != ""
			default:
				if carrier := h.CommitHolding(history.HandOff{Task: t, Work: link.Landed}); carrier != "" {
					names[link.Value] = carrier
				}
			}
		}
	}
	return superseded
}
