package land

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// beforeWriting returns the tree of head without the changes that were committed in this worktree
// since a time, under any name. However they were merged, rebased or squashed since, the reflog has each as it was made.
func (s *session) beforeWriting(head string, since time.Time) string {
	written := slices.DeleteFunc(s.reflog("HEAD"), func(m move) bool { return !m.wrote() || !s.madeAfter(m, since) })
	tree := s.treeOf(head)
	var tangled []string
	for _, m := range slices.Backward(written) {
		undone, collided := s.merge(m.id, tree, m.before())
		tree, tangled = s.takeFrom(tree, undone, collided), append(tangled, collided...)
	}
	if len(tangled) == 0 {
		return tree
	}
	return s.takeFrom(s.lastWithout(head, written), tree, tangled)
}

// madeAfter reports whether a move's commit is later than a time. The reflog counts whole seconds,
// in one of which a script both claims and commits, so there the age of the object's file decides.
func (w *Workspace) madeAfter(m move, since time.Time) bool {
	if m.at.Unix() == since.Unix() {
		if info, err := os.Stat(filepath.Join(w.repo.CommonDir, "objects", m.id[:2], m.id[2:])); err == nil {
			return info.ModTime().After(since)
		}
	}
	return m.at.After(since)
}

// lastWithout returns a commit with as much of head's history as does not build on some moves.
func (s *session) lastWithout(head string, written []move) string {
	stamps, tainted := map[string]bool{}, map[string]bool{}
	for _, m := range written {
		stamps[m.stamp] = true
	}
	var clean []string
	for _, r := range s.log([]string{head}, written[0].before()) {
		cleanParents := slices.DeleteFunc(slices.Clone(r.parents), func(id string) bool { return tainted[id] })
		if tainted[r.id] = stamps[r.stamp] || len(cleanParents) < len(r.parents); tainted[r.id] {
			clean = append(clean, cleanParents...)
		}
	}
	if !tainted[head] {
		return head
	}
	return s.join(clean...)
}
