package audit

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A node is one commit of the range.
type node struct {
	Commit
	position int
	parents  []string
	// baseline is what the commit would have if no open commit, itself included, had made an edit.
	// collided lists the files in which that takes a merge that conflicts.
	baseline string
	collided []string
	// A commit is open until it has a result.
	result *Result
	// superseded is set if a later result covers the commit, and is reported instead.
	superseded bool
}

// A walk gives the commits of a range their results, parents first. A commit that is no sum of changes
// stays open, since a later one may complete it: that is how a task's own branch passes.
type walk struct {
	*matcher
	tip     string
	commits []*node
	byHash  map[string]*node
}

// A segment is a commit with those behind it that are judged with it, oldest first.
type segment struct {
	commits []*node
	// starts are the commits that these were made on.
	starts []string
}

func (seg segment) last() *node { return seg.commits[len(seg.commits)-1] }

func (seg segment) has(hash string) bool {
	return slices.ContainsFunc(seg.commits, func(n *node) bool { return n.Hash == hash })
}

func newWalk(m *matcher, span span) *walk {
	w := &walk{matcher: m, tip: span.tip, byHash: map[string]*node{}}
	listed := m.s.Git("--no-replace-objects", "rev-list", "--topo-order", "--reverse", span.tip, "^"+span.base, "--")
	for i, hash := range strings.Fields(listed) {
		commit := m.s.ReadCommit(hash)
		subject, _, _ := strings.Cut(commit.Message, "\n")
		n := &node{Commit: Commit{Hash: hash, Subject: subject}, position: i, parents: commit.Parents}
		w.commits = append(w.commits, n)
		w.byHash[hash] = n
	}
	return w
}

// run first looks for approved changes alone. What that leaves open fails, and the rest only finds out
// why: it holds a change that may not ship, or else its oldest commit is to blame.
func (w *walk) run() []Result {
	w.settle(w.commits, approvedOnly)
	if w.isOpen(w.tip) {
		w.settleBranch(w.byHash[w.tip], approvedOnly)
	}
	for w.s.Err() == nil && w.isOpen(w.tip) {
		w.settle(w.segmentOf(w.tip).commits, anyChange)
		if w.isOpen(w.tip) {
			w.blame(w.segmentOf(w.tip).commits[0])
		}
	}
	results := []Result{}
	for _, n := range w.commits {
		if n.result != nil && !n.superseded {
			results = append(results, *n.result)
		}
	}
	return results
}

func (w *walk) inRange(hash string) bool { return w.byHash[hash] != nil }

func (w *walk) isOpen(hash string) bool { return w.inRange(hash) && w.byHash[hash].result == nil }

// settle gives a result to each of some commits that, with the open ones behind it, is a sum of changes.
func (w *walk) settle(commits []*node, among pool) {
	var stuck checkout.Changes
	for _, n := range commits {
		w.findBaseline(n)
		if len(n.collided) > 0 {
			w.settleBranch(n, among)
			continue
		}
		if w.isStuck(n, stuck, among) {
			continue
		}
		seg := w.segmentOf(n.Hash)
		found := w.match(n.baseline, n.Hash, seg, among)
		stuck = found.unknown
		if found.fits(among) {
			w.decide(seg, found)
		}
	}
}

// settleBranch judges a commit that has a merge behind it as its squash would be: by all that it adds to what
// it has of the base. A conflict leaves no baseline, so that is the only way for its resolution to pass.
func (w *walk) settleBranch(n *node, among pool) {
	seg := w.segmentWithin(n.Hash, w.inRange)
	if !slices.ContainsFunc(seg.commits, func(n *node) bool { return len(n.parents) > 1 }) {
		return
	}
	found := w.match(w.s.MergeBase(n.Hash, w.base), n.Hash, seg, among)
	if !found.fits(among) {
		return
	}
	w.decide(seg, found)
	for _, earlier := range seg.commits[:len(seg.commits)-1] {
		if earlier.result != nil && (earlier.result.Passed || !n.result.Passed) { // a pass never hides a failure
			earlier.superseded = true
		}
	}
}

// isStuck reports whether a commit still has an edit that is no change's, in one of some files that an
// earlier commit was stuck on. It spares a match of all the other files, and notes the version that it tried.
func (w *walk) isStuck(n *node, stuck checkout.Changes, among pool) bool {
	a := attempt{matcher: w.matcher, from: n.baseline, to: n.Hash, among: among}
	for i, was := range stuck {
		file := record.FileDelta{Path: was.Path, Old: w.s.Entry(a.from, was.Path), New: w.s.Entry(a.to, was.Path)}
		edits := a.usable(file.Path)
		switch {
		case file.Old == file.New:
		case file.Old == "" || file.New == "": // it may be half of a rename, which takes the other files to tell
			if len(edits) == 0 {
				return true
			}
		case file == was || !a.use(a.replay(file, edits)) && !a.renamedByBase(file):
			stuck[i] = file
			return true
		}
	}
	return false
}

// blame fails a commit that has no open parent. Those after it are then judged by their own edits.
func (w *walk) blame(n *node) {
	seg := w.segmentOf(n.Hash)
	found := w.match(w.s.TakeFrom(n.Hash, n.baseline, n.collided), n.Hash, seg, anyChange)
	found.collided = n.collided
	w.decide(seg, found)
}

func (w *walk) decide(seg segment, found match) {
	last := seg.last()
	last.result = &Result{
		Commits:  lists.Map(seg.commits, func(n *node) Commit { return n.Commit }),
		Changes:  shown(found.changes),
		Problems: w.problems(found),
	}
	last.result.Passed = len(last.result.Problems) == 0
	for _, c := range found.changes {
		c.heldBy = append(c.heldBy, last.Hash)
	}
}

// findBaseline needs the baselines of the commit's open ancestors. A merge starts from what git makes of
// its parents, so only what it adds to that is judged.
func (w *walk) findBaseline(n *node) {
	n.baseline, n.collided = "", nil
	for i, parent := range n.parents {
		if w.isOpen(parent) {
			n.collided = append(n.collided, w.byHash[parent].collided...)
		}
		if i == 0 {
			n.baseline = w.judgedTree(parent)
			continue
		}
		base := w.s.MergeBase(parent, n.parents[:i]...)
		merged, collided := w.s.Merge(w.judgedTree(base), n.baseline, w.judgedTree(parent))
		n.baseline = merged
		n.collided = append(n.collided, collided...)
	}
}

// judgedTree returns a commit's files without the edits of open commits.
func (w *walk) judgedTree(hash string) string {
	if w.isOpen(hash) {
		return w.byHash[hash].baseline
	}
	return hash
}

// segmentOf returns a commit with the open commits behind it.
func (w *walk) segmentOf(hash string) segment { return w.segmentWithin(hash, w.isOpen) }

func (w *walk) segmentWithin(hash string, within func(hash string) bool) (seg segment) {
	seen := map[string]bool{}
	for queue := []string{hash}; len(queue) > 0; queue = queue[1:] {
		switch next := queue[0]; {
		case seen[next]:
		case within(next):
			seg.commits = append(seg.commits, w.byHash[next])
			queue = append(queue, w.byHash[next].parents...)
		default:
			seg.starts = append(seg.starts, next)
		}
		seen[queue[0]] = true
	}
	slices.SortFunc(seg.commits, func(a, b *node) int { return a.position - b.position })
	return seg
}
