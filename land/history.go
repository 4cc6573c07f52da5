package land

import (
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
)

// landingTrailer starts a line of each landing's message. The token after it is
// the same in a copy that a rebase, an amend or a squash has made.
const landingTrailer = "Stint-Landing: "

func landingToken(message string) string {
	_, rest, _ := strings.Cut(message, "\n"+landingTrailer)
	token, _, _ := strings.Cut(rest, "\n")
	return token
}

// A history is the commits of one branch. It remembers which it reaches, since a phase's tasks share theirs.
type history struct {
	*checkout.Session
	// branch is "" for a detached HEAD, and tip before the first commit.
	branch, tip string
	reached     map[string]bool
}

func historyOf(s *checkout.Session, branch, tip string) history {
	return history{s, branch, tip, map[string]bool{}}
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

// lacks lists the tasks' changes that are not in the history, in order: those that
// have not landed, and those whose landing is not on this branch. carried holds
// the unlanded ones that a linked commit has brought.
func (h history) lacks(tasks []*workflow.Task) (changes []handOff, carried []workflow.Share) {
	lost := h.lostLandings(tasks)
	for _, t := range tasks {
		for _, link := range t.Landings() {
			if slices.Contains(lost, link.Value) && h.carrier(handOff{t, link.Landed}) == "" {
				changes = append(changes, handOff{t, link.Landed})
			}
		}
		if t.Work == nil {
			continue
		}
		if commit := h.carrier(handOff{t, t.Work}); commit != "" {
			carried = append(carried, workflow.Share{TaskUID: t.UID, Work: t.Work, Earlier: commit})
		} else {
			changes = append(changes, handOff{t, t.Work})
		}
	}
	return changes, carried
}

// lostLandings lists the tasks' landings that this clone has, and that neither the branch
// nor its upstream has, even as a copy: they were reset away, or are on another branch.
func (h history) lostLandings(tasks []*workflow.Task) []string {
	var landings []workflow.Link
	for _, t := range tasks {
		landings = append(landings, t.Landings()...)
	}
	slices.SortStableFunc(landings, func(a, b workflow.Link) int { return a.CreatedAt.Compare(b.CreatedAt) })
	var commits []string
	for _, link := range landings {
		if link.Value != h.tip && !slices.Contains(commits, link.Value) && h.Has(link.Value) {
			commits = append(commits, link.Value)
		}
	}
	if len(commits) == 0 {
		return nil
	}
	tips := checkout.Present(append(h.Tips(h.branch), h.tip)...)
	lost := h.Unreached(commits, tips...)
	if len(lost) == 0 || len(tips) == 0 {
		return lost
	}
	copies := h.Feed(append(tips, "^"+lost[0]), "rev-list", "--format=%B", "--fixed-strings", "--grep="+landingTrailer, "--stdin")
	return slices.DeleteFunc(lost, func(commit string) bool {
		token := landingToken(h.ReadCommit(commit).Message)
		return token != "" && strings.Contains(copies, landingTrailer+token)
	})
}

// carrier returns a commit of the history that a task links by hand, and that holds one of its changes, or "".
func (h history) carrier(change handOff) string {
	for _, link := range change.task.Links {
		if link.Kind != workflow.CommitLink || link.Landed != nil || !h.has(link.Value) {
			continue
		}
		if commit := h.commitOf(link.Value); h.brings(commit, change) {
			return commit
		}
	}
	return ""
}

// brings reports whether a commit holds a change, and not merely because it is
// older than what the change undoes.
func (h history) brings(commit string, change handOff) bool {
	if !change.work.HasFiles() {
		return true
	}
	return !h.Reaches(existing(h.Session, change.work.Fork), commit) && holds(h.Session, commit, change)
}
