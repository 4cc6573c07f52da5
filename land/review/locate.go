package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

const (
	// longestLine bounds, in runes, what a comment keeps of its line.
	longestLine  = 500
	shortestHash = 7
)

// Locate finds a line in one of a task's changes, by default its last, and completes the place with what it says.
func Locate(w *land.Workspace, t *record.Task, place record.Place) (_ *record.Place, err error) {
	if err := t.CheckWork(); err != nil {
		return nil, err
	}
	change, err := changeNamed(t, place.Commit)
	if err != nil {
		return nil, err
	}
	place.Commit = change.Commit
	place.File = path.Clean(place.File)
	place.Side = cmp.Or(place.Side, record.NewSide)

	s := w.Begin()
	defer s.End(&err)
	entry := entryAt(s, change, place)
	if entry == "" {
		return nil, record.NotFound.Errorf("the %s side of change %.12s has no file %.200q",
			place.Side, place.Commit, place.File).WithRemedy(remedy.DiffTask(t.ID))
	}
	contents, found := s.RecordedContents(entry)
	if !found {
		return nil, record.NotFound.Errorf("this clone cannot read the lines of %.200q in change %.12s",
			place.File, place.Commit).WithRemedy(remedy.DiffTask(t.ID))
	}
	lines := slices.Collect(strings.Lines(contents))
	if place.Line > len(lines) {
		return nil, record.Invalid.Errorf("%.200q has %s on the %s side, and so no line %d",
			place.File, text.Count(len(lines), "line"), place.Side, place.Line).WithRemedy(remedy.DiffTaskPatch(t.ID))
	}
	line := strings.ToValidUTF8(strings.TrimRight(lines[place.Line-1], "\r\n"), "\uFFFD")
	place.Text = text.Safe(text.Cut(line, longestLine))
	return &place, nil
}

// changeNamed picks a change by the start of its hash. Of one that was rejected, the task keeps only the commit.
func changeNamed(t *record.Task, given string) (land.DiffPart, error) {
	var changes []land.DiffPart
	if t.Work != nil {
		changes = append(changes, land.DiffPart{Commit: t.Work.Commit, Changes: t.Work.Changes})
	}
	for _, link := range slices.Backward(t.Landings()) {
		changes = append(changes, land.DiffPart{Commit: link.Change(), Changes: link.Landed.Changes})
	}
	if len(changes) == 0 {
		return land.DiffPart{}, record.NotFound.Errorf("task %d has handed off no change to comment on", t.ID).
			WithRemedy(remedy.AddNote(t.ID))
	}
	if given == "" {
		return changes[0], nil
	}
	for _, r := range t.Reviews {
		changes = append(changes, land.DiffPart{Commit: r.Commit})
	}
	for _, change := range changes {
		if len(given) >= shortestHash && strings.HasPrefix(change.Commit, record.Normalize(given)) {
			return change, nil
		}
	}
	return land.DiffPart{}, record.NotFound.Errorf("%.80q does not name a change of task %d", given, t.ID).
		WithRemedy(remedy.DiffTask(t.ID))
}

// entryAt returns the version of the file that a place is in, or "". A file that the change leaves alone counts
// too, since a later round may have put it back.
func entryAt(s *checkout.Session, change land.DiffPart, place record.Place) string {
	if change.Changes == nil && s.Has(change.Commit) {
		change.Changes = s.Measure(s.Parent(change.Commit), change.Commit)
	}
	versions := versionsOf(change.Changes, place.File)
	switch {
	case versions.Path == "" && s.Has(change.Commit):
		return s.Entry(change.Commit, place.File)
	case place.Side == record.OldSide:
		return versions.Old
	}
	return versions.New
}
