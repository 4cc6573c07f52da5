// Package history tells which changes of tasks a commit or a branch of the code holds. It reads
// objects, and changes no ref and no record.
package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// LandingTrailer starts a line of each landing's message. The token after it is
// the same in a copy that a rebase, an amend or a squash has made.
const LandingTrailer = "Stint-Landing: "

// LandingToken returns the token in the message of a landing, or "".
func LandingToken(message string) string {
	_, rest, _ := strings.Cut(message, "\n"+LandingTrailer)
	token, _, _ := strings.Cut(rest, "\n")
	return token
}

// A Branch answers questions about the commits of one branch. It caches the answers, since the tasks of a
// phase link the same commits.
type Branch struct {
	*checkout.Session
	// Ref is "" for a detached HEAD, and Tip before the first commit.
	Ref, Tip string
	reached  map[string]bool
	// carriers caches the answers of carries, by commit and landing.
	carriers map[[2]string]bool
}

// Of returns the branch with a full name and a tip.
func Of(s *checkout.Session, ref, tip string) Branch {
	return Branch{Session: s, Ref: ref, Tip: tip, reached: map[string]bool{}, carriers: map[[2]string]bool{}}
}

// CommitOf resolves a commit link. Format 1 kept those as they were typed.
func (h Branch) CommitOf(link string) string {
	if h.Has(link) {
		return link
	}
	return h.Resolve(link)
}

// Includes reports whether the commit that a link names is in the history.
func (h Branch) Includes(link string) bool {
	if _, known := h.reached[link]; !known {
		h.reached[link] = h.Reaches(h.Tip, h.CommitOf(link))
	}
	return h.reached[link]
}

// Lacks lists, in order, the tasks' changes that the branch still needs: those that have not landed, and
// those that landed on another branch. An unlanded change that is already in a commit linked by hand goes in
// carried instead.
func (h Branch) Lacks(tasks []*record.Task) (changes []HandOff, carried []workflow.Share) {
	// A landing that this clone lacks, or that the upstream has, comes with the next pull.
	landings := slices.DeleteFunc(Landings(tasks), func(link record.Link) bool {
		return link.Value == h.Tip || !h.Has(link.Value)
	})
	var lost []string
	if len(landings) > 0 {
		lost = h.MissingLandings(landings, append(h.Tips(h.Ref), h.Tip))
	}
	for _, t := range tasks {
		changes = append(changes, h.landedIn(t, lost)...)
		if t.Work == nil {
			continue
		}
		if commit := h.CommitHolding(HandOff{Task: t, Work: t.Work}); commit != "" {
			carried = append(carried, workflow.Share{TaskUID: t.UID, Work: t.Work, Earlier: commit})
		} else {
			changes = append(changes, HandOff{Task: t, Work: t.Work})
		}
	}
	return changes, carried
}

// Behind lists the tasks' landed changes that the history lacks. Unlike lacks, it includes those that a pull
// would bring.
func (h Branch) Behind(tasks []*record.Task) (changes []HandOff) {
	missing := h.MissingLandings(Landings(tasks), []string{h.Tip})
	for _, t := range tasks {
		changes = append(changes, h.landedIn(t, missing)...)
	}
	return changes
}

// landedIn lists the changes that a task landed in one of the given commits, except those that the history
// Includes through a commit linked by hand.
func (h Branch) landedIn(t *record.Task, commits []string) (changes []HandOff) {
	for _, link := range t.Landings() {
		if change := (HandOff{Task: t, Work: link.Landed}); slices.Contains(commits, link.Value) && h.CommitHolding(change) == "" {
			changes = append(changes, change)
		}
	}
	return changes
}

// Landings returns one link for each commit in which some tasks have landed, oldest first.
func Landings(tasks []*record.Task) (landings []record.Link) {
	for _, t := range tasks {
		for _, link := range t.Landings() {
			if !slices.ContainsFunc(landings, func(known record.Link) bool { return known.Value == link.Value }) {
				landings = append(landings, link)
			}
		}
	}
	slices.SortStableFunc(landings, func(a, b record.Link) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return landings
}

// MissingLandings lists the commits of the landings that none of the tips contains, not even as a rebased or amended
// copy.
func (h Branch) MissingLandings(landings []record.Link, tips []string) (commits []string) {
	var present []string
	for _, link := range landings {
		if link.Value != h.Tip && h.Has(link.Value) {
			present = append(present, link.Value)
		}
	}
	unreached := h.Unreached(present, tips...)
	for _, link := range landings {
		if (!h.Has(link.Value) || slices.Contains(unreached, link.Value)) && h.CopyOf(link, tips...) == "" {
			commits = append(commits, link.Value)
		}
	}
	return commits
}

// CopyOf returns the latest commit with a landing's token in the history of some tips, or "".
func (h Branch) CopyOf(landing record.Link, tips ...string) string {
	tips = checkout.NonEmpty(tips...)
	if landing.Token == "" || len(tips) == 0 {
		return ""
	}
	if older := cmp.Or(h.Existing(landing.Value), h.Existing(landing.Landed.Fork)); older != "" {
		tips = append(tips, "^"+older) // which spares a walk through all the history
	}
	return h.Feed(tips, "rev-list", "--max-count=1", "--fixed-strings", "--grep="+LandingTrailer+landing.Token, "--stdin")
}

// Carries reports whether a commit contains the work of an earlier landing of a task. It does if it has the
// task's change, or the landing as the commit hooks reformatted it, or a later state of the landing's branch,
// as a squash merge does.
func (h Branch) Carries(commit string, t *record.Task, landing record.Link) bool {
	if h.Brings(commit, HandOff{Task: t, Work: landing.Landed}) {
		return true
	}
	pair := [2]string{commit, landing.Value}
	if _, known := h.carriers[pair]; !known && h.Has(landing.Value) {
		parent := h.Parent(landing.Value)
		files := h.Diff(parent, landing.Value).Set()
		h.carriers[pair] = h.Holds(commit, parent, landing.Value) ||
			slices.ContainsFunc(h.Descendants(landing.Value), func(later string) bool {
				fork := h.MergeBase(commit, later)
				return fork != "" && fork != commit && len(h.Diff(fork, later).Under(files)) > 0 &&
					h.Holds(commit, fork, later)
			})
	}
	return h.carriers[pair]
}

// CommitHolding returns a commit of the history that a task links by hand, and that holds one of its changes, or "".
func (h Branch) CommitHolding(change HandOff) string {
	for _, link := range change.Task.Links {
		if link.Kind != record.CommitLink || link.Landed != nil || !h.Includes(link.Value) {
			continue
		}
		if commit := h.CommitOf(link.Value); h.Brings(commit, change) {
			return commit
		}
	}
	return ""
}

// Brings reports whether a commit contains a change. Commits up to the change's fork do not count: if the
// change reverts an edit, any commit from before that edit would seem to contain it.
func (h Branch) Brings(commit string, change HandOff) bool {
	if !change.Work.HasFiles() {
		return true
	}
	return !h.Reaches(h.Existing(change.Work.Fork), commit) && Holds(h.Session, commit, change)
}
