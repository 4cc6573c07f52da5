package land

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// landingTrailer starts a line of each landing's message. The token after it is
// the same in a copy that a rebase, an amend or a squash has made.
const landingTrailer = "Stint-Landing: "

func landingToken(message string) string {
	_, rest, _ := strings.Cut(message, "\n"+landingTrailer)
	token, _, _ := strings.Cut(rest, "\n")
	return token
}

// A history answers questions about the commits of one branch. It caches the answers, since the tasks of a
// phase link the same commits.
type history struct {
	*checkout.Session
	// branch is "" for a detached HEAD, and tip before the first commit.
	branch, tip string
	reached     map[string]bool
	// carriers caches the answers of carries, by commit and landing.
	carriers map[[2]string]bool
}

func historyOf(s *checkout.Session, branch, tip string) history {
	return history{Session: s, branch: branch, tip: tip, reached: map[string]bool{}, carriers: map[[2]string]bool{}}
}

// commitOf resolves a commit link. Format 1 kept those as they were typed.
func (h history) commitOf(link string) string {
	if h.Has(link) {
		return link
	}
	return h.Resolve(link)
}

// has reports whether the commit that a link names is in the history.
func (h history) has(link string) bool {
	if _, known := h.reached[link]; !known {
		h.reached[link] = h.Reaches(h.tip, h.commitOf(link))
	}
	return h.reached[link]
}

// lacks lists, in order, the tasks' changes that the branch still needs: those that have not landed, and
// those that landed on another branch. An unlanded change that is already in a commit linked by hand goes in
// carried instead.
func (h history) lacks(tasks []*record.Task) (changes []handOff, carried []workflow.Share) {
	// A landing that this clone lacks, or that the upstream has, comes with the next pull.
	landings := slices.DeleteFunc(landingsOf(tasks), func(link record.Link) bool {
		return link.Value == h.tip || !h.Has(link.Value)
	})
	var lost []string
	if len(landings) > 0 {
		lost = h.missing(landings, append(h.Tips(h.branch), h.tip))
	}
	for _, t := range tasks {
		changes = append(changes, h.landedIn(t, lost)...)
		if t.Work == nil {
			continue
		}
		if commit := h.commitHolding(handOff{t, t.Work}); commit != "" {
			carried = append(carried, workflow.Share{TaskUID: t.UID, Work: t.Work, Earlier: commit})
		} else {
			changes = append(changes, handOff{t, t.Work})
		}
	}
	return changes, carried
}

// behind lists the tasks' landed changes that the history lacks. Unlike lacks, it includes those that a pull
// would bring.
func (h history) behind(tasks []*record.Task) (changes []handOff) {
	missing := h.missing(landingsOf(tasks), []string{h.tip})
	for _, t := range tasks {
		changes = append(changes, h.landedIn(t, missing)...)
	}
	return changes
}

// landedIn lists the changes that a task landed in one of the given commits, except those that the history
// has through a commit linked by hand.
func (h history) landedIn(t *record.Task, commits []string) (changes []handOff) {
	for _, link := range t.Landings() {
		if change := (handOff{t, link.Landed}); slices.Contains(commits, link.Value) && h.commitHolding(change) == "" {
			changes = append(changes, change)
		}
	}
	return changes
}

// landingsOf returns one link for each commit in which some tasks have landed, oldest first.
func landingsOf(tasks []*record.Task) (landings []record.Link) {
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

// missing lists the commits of the landings that none of the tips contains, not even as a rebased or amended
// copy.
func (h history) missing(landings []record.Link, tips []string) (commits []string) {
	var present []string
	for _, link := range landings {
		if link.Value != h.tip && h.Has(link.Value) {
			present = append(present, link.Value)
		}
	}
	unreached := h.Unreached(present, tips...)
	for _, link := range landings {
		if (!h.Has(link.Value) || slices.Contains(unreached, link.Value)) && h.copyOf(link, tips...) == "" {
			commits = append(commits, link.Value)
		}
	}
	return commits
}

// copyOf returns the latest commit with a landing's token in the history of some tips, or "".
func (h history) copyOf(landing record.Link, tips ...string) string {
	tips = checkout.NonEmpty(tips...)
	if landing.Token == "" || len(tips) == 0 {
		return ""
	}
	if older := cmp.Or(existing(h.Session, landing.Value), existing(h.Session, landing.Landed.Fork)); older != "" {
		tips = append(tips, "^"+older) // which spares a walk through all the history
	}
	return h.Feed(tips, "rev-list", "--max-count=1", "--fixed-strings", "--grep="+landingTrailer+landing.Token, "--stdin")
}

// carries reports whether a commit contains the work of an earlier landing of a task. It does if it has the
// task's change, or the landing as the commit hooks reformatted it, or a later state of the landing's branch,
// as a squash merge does.
func (h history) carries(commit string, t *record.Task, landing record.Link) bool {
	if h.brings(commit, handOff{t, landing.Landed}) {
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

// commitHolding returns a commit of the history that a task links by hand, and that holds one of its changes, or "".
func (h history) commitHolding(change handOff) string {
	for _, link := range change.task.Links {
		if link.Kind != record.CommitLink || link.Landed != nil || !h.has(link.Value) {
			continue
		}
		if commit := h.commitOf(link.Value); h.brings(commit, change) {
			return commit
		}
	}
	return ""
}

// brings reports whether a commit contains a change. Commits up to the change's fork do not count: if the
// change reverts an edit, any commit from before that edit would seem to contain it.
func (h history) brings(commit string, change handOff) bool {
	if !change.work.HasFiles() {
		return true
	}
	return !h.Reaches(existing(h.Session, change.work.Fork), commit) && holds(h.Session, commit, change)
}
