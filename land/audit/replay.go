package audit

import (
	"iter"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/merge3"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// The store has only the hashes of a change's files. If a commit has the change on top of other edits of
// a file, the version that was approved is nowhere in the clone, and must be rebuilt: from the version
// that the change started from, and some of the commit's edits. A guess counts only if it has the recorded
// hash, so a bad guess, or giving up, can fail a commit but never pass one.
const (
	// mostGuesses bounds the selections of a commit's edits that are tried on one version of a file.
	mostGuesses = 1 << 12
	// mostGuessedBytes bounds all such guesses of one check. The selection of all edits is always tried.
	mostGuessedBytes = 1 << 29
	// guessOverhead is what a guess counts as besides its text, so that small files are bounded too.
	guessOverhead = 1 << 9
)

// A replayer finds the edits that take one file from one version to another.
type replayer struct {
	session      *checkout.Session
	guessedBytes int
}

func newReplayer(s *checkout.Session) *replayer { return &replayer{session: s} }

// replay returns edits that, merged in turn into a file's old version, give exactly its new one.
func (r *replayer) replay(file record.FileDelta, edits []*edit) (used []*edit, found bool) {
	for {
		if last, found := route(edits, file.Old, file.New); found {
			return append(used, last...), true
		}
		step, merged := r.step(file, edits, 1)
		if step == nil {
			step, merged = r.step(file, edits, mostGuesses)
		}
		if step == nil {
			return nil, false
		}
		used = append(used, step...)
		edits = slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool { return slices.Contains(step, e) })
		file.Old = merged
	}
}

// route returns the fewest edits that lead from one version to another, each starting where the last ended.
func route(edits []*edit, from, to string) ([]*edit, bool) {
	starting := map[string][]*edit{}
	for _, e := range edits {
		starting[e.old] = append(starting[e.old], e)
	}
	reachedBy := map[string]*edit{from: nil}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, e := range starting[queue[0]] {
			if _, reached := reachedBy[e.next]; !reached {
				reachedBy[e.next] = e
				queue = append(queue, e.next)
			}
		}
	}
	var path []*edit
	for e := reachedBy[to]; e != nil; e = reachedBy[e.old] {
		path = append(path, e)
	}
	_, reached := reachedBy[to]
	return path, reached
}

// step finds a route of edits that the file's new version has and its old one lacks, and merges it into the old.
func (r *replayer) step(file record.FileDelta, edits []*edit, guesses int) (step []*edit, merged string) {
	s := r.session
	now, isFile := s.Contents(file.Old)
	goal, staysFile := s.Contents(file.New)
	if !isFile || !staysFile {
		return nil, ""
	}
	ends := map[string][]string{} // by blob, which may be there with two modes
	for _, e := range edits {
		ends[blobOf(e.next)] = append(ends[blobOf(e.next)], e.next)
	}
	tried := map[string]bool{}
	for _, e := range edits {
		if tried[e.old] {
			continue
		}
		tried[e.old] = true
		start, found := s.RecordedContents(e.old)
		if !found {
			continue
		}
		// This is the goal without what others have done to the file since the start.
		own, _ := merge3.Lines(now, start, goal)
		for text, blob := range r.guess(start, own, guesses) {
			for _, end := range ends[blob] {
				if step, _ = route(edits, e.old, end); step == nil {
					continue
				}
				s.PutBlob(slices.Clone(text))
				if merged = r.merge(file.Path, e.old, file.Old, end); merged != "" && merged != file.Old {
					return step, merged
				}
			}
		}
	}
	return nil, ""
}

// guess yields at most n versions between two texts, each with its hash.
func (r *replayer) guess(start, end string, n int) iter.Seq2[[]byte, string] {
	return func(yield func([]byte, string) bool) {
		for text := range merge3.Partial(start, end) {
			n--
			if !yield(text, r.session.BlobID(text)) || n == 0 || r.guessedBytes > mostGuessedBytes {
				return
			}
			r.guessedBytes += len(text) + guessOverhead
		}
	}
}

// merge is git's merge of three versions of a file. It returns "" for a conflict.
func (r *replayer) merge(path, base, ours, theirs string) string {
	s := r.session
	tree := func(entry string) string { return s.Overlay("", checkout.Changes{{Path: path, New: entry}}) }
	merged, collided := s.Merge(tree(base), tree(ours), tree(theirs))
	if len(collided) > 0 {
		return ""
	}
	return s.Entry(merged, path)
}

// holds reports whether a version of a file has an edit already, beside others.
func (r *replayer) holds(file record.FileDelta, version string) bool {
	start, hasStart := r.session.RecordedContents(file.Old)
	now, isFile := r.session.Contents(version)
	if !hasStart || !isFile {
		return false
	}
	_, hasEnd := r.session.RecordedContents(file.New)
	return (hasEnd || r.rebuild(file.New, start, now)) && r.merge(file.Path, file.Old, version, file.New) == version
}

// rebuild gives the clone a version of a file, if it lies between two texts.
func (r *replayer) rebuild(version, start, end string) bool {
	for text, blob := range r.guess(start, end, mostGuesses) {
		if blob == blobOf(version) {
			r.session.PutBlob(slices.Clone(text))
			return true
		}
	}
	return false
}

func blobOf(entry string) string {
	_, id, _ := strings.Cut(entry, " ")
	return id
}
