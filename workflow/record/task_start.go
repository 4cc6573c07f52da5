package record

import (
	"slices"
)

// A Start records where a checkout stood when a task was first claimed or linked in it.
type Start struct {
	// Checkout is the token of one worktree of one clone.
	Checkout string `json:"checkout"`
	// Repository is the name of that clone's directory, if it is not the one that holds the store.
	Repository string `json:"repository,omitempty"`
	// Branch is empty if HEAD was detached, and Commit before the first commit.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Own is set if Branch was made for the task, so that all that changes on it is the task's.
	Own bool `json:"own,omitempty"`
}

// OwnBranch returns the branch that was last made for the task, or "".
func (t *Task) OwnBranch() string {
	for _, start := range slices.Backward(t.Starts) {
		if start.Own {
			return start.Branch
		}
	}
	return ""
}

// OwnsBranch reports whether a checkout's branch is the one that was made for the task there.
func (t *Task) OwnsBranch(checkout, branch string) bool {
	start := t.StartIn(checkout)
	return start != nil && start.Own && start.Branch == branch
}

// StartIn returns the task's start in a checkout, or nil.
func (t *Task) StartIn(checkout string) *Start {
	if at := slices.IndexFunc(t.Starts, func(s Start) bool { return s.Checkout == checkout }); at >= 0 {
		return &t.Starts[at]
	}
	return nil
}

// LeftInCheckout lists, oldest first, the task's changes that may still be among the
// files of the checkout that they came from, and not in its branch: what has not
// landed, and what landed on another branch.
func (t *Task) LeftInCheckout() (works []*Work) {
	for _, link := range t.Landings() {
		if link.Branch == "" || link.Branch != link.Landed.Branch {
			works = append(works, link.Landed)
		}
	}
	if t.Work != nil {
		works = append(works, t.Work)
	}
	return works
}

// Whereabouts describes, for a message, a checkout that belongs to another clone.
func (t *Task) Whereabouts(checkout string) string {
	if start := t.StartIn(checkout); start != nil && start.Repository != "" {
		return "another clone or repository, " + start.Repository
	}
	return "another clone"
}
