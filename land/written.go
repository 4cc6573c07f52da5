package land

import (
	"slices"
	"time"
)

// beforeWriting returns the tree of head without the changes that the caller has committed in this worktree
// since a time. However they were merged, rebased or squashed since, the reflog has each as it was made.
func (s *session) beforeWriting(head string, since time.Time) string {
	written := slices.DeleteFunc(s.reflog("HEAD"), func(m move) bool { return !m.wrote() || !m.at.After(since) })
	if len(written) == 0 {
		return s.treeOf(head)
	}
	if me := s.identity(); me != "" {
		written = slices.DeleteFunc(written, func(m move) bool { return m.by != me })
	}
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
