// Package review lays a task's change out for a reader, by file and by line, and finds the lines that comments name.
package review

import (
	"cmp"
	"slices"

	"github.com/stint/stint/land"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A Change is what a task has handed off, or else all that it has landed.
type Change struct {
	Source land.DiffSource `json:"source"`
	// Commit is the change, which a verdict names, or the last commit that the task landed in.
	Commit     string   `json:"commit"`
	Files      []*File  `json:"files"`
	OutOfScope []string `json:"out_of_scope,omitempty"`
	LeftOut    []string `json:"left_out,omitempty"`
	// Previous is the change of the last round of review, and SincePrevious how the files of the two differ.
	Previous      string  `json:"previous,omitempty"`
	SincePrevious []*File `json:"since_previous,omitempty"`
	// SinceCommitted has the files that were also committed after the change's base, against that commit.
	SinceCommitted []*File `json:"since_committed,omitempty"`
}

// Since says what a change is compared with. The default is its base.
type Since string

// Choices lists the values.
func (Since) Choices() []string { return []string{"previous", "committed"} }

// Of reads a task's change. It lists every file, and has the lines of as many as a page can show at once.
func Of(w *land.Workspace, id record.TaskID) (_ *Change, err error) {
	d, err := w.DiffOutline(id, false)
	if err != nil {
		return nil, err
	}
	s := w.Begin()
	defer s.End(&err)
	read := func(since Since) []*File {
		files := listFiles(s, partsOf(d, since))
		readSmallFiles(s, files)
		return files
	}
	return &Change{
		Source: d.Source, Commit: d.Commit, OutOfScope: d.OutOfScope, LeftOut: d.LeftOut, Previous: d.Previous,
		Files: read(""), SincePrevious: read("previous"), SinceCommitted: read("committed"),
	}, nil
}

// FileOf reads one file with all its lines. commit is that of the [Change] which listed it.
func FileOf(w *land.Workspace, id record.TaskID, commit string, since Since, path string) (_ *File, err error) {
	d, err := w.DiffOutline(id, false)
	if err != nil {
		return nil, err
	}
	if d.Commit != commit && d.Parts[len(d.Parts)-1].Commit != commit {
		return nil, record.Conflict.Errorf("the change of task %d is now %.12s, not %.12s", id, d.Commit, commit)
	}
	s := w.Begin()
	defer s.End(&err)
	files := listFiles(s, partsOf(d, since))
	at := slices.IndexFunc(files, func(f *File) bool { return f.Path == path })
	if at < 0 {
		return nil, record.NotFound.Errorf("the change of task %d has no file %.200q", id, path)
	}
	readLines(s, files[at:at+1])
	for _, edit := range files[at].Edits {
		if files[at].Binary && len(edit.Hunks) == 0 {
			edit.Hunks = s.ConvertedHunks(edit.versions)
		}
	}
	return files[at], nil
}

func partsOf(d land.Diff, since Since) []land.DiffPart {
	switch since {
	case "previous":
		return []land.DiffPart{{Commit: d.Commit, Changes: d.Since}}
	case "committed":
		return []land.DiffPart{{Commit: d.Commit, Changes: d.OnCommitted}}
	}
	return d.Parts
}

// listFiles lists each file of some parts once, under its last name.
func listFiles(s *checkout.Session, parts []land.DiffPart) []*File {
	files := []*File{}
	byPath := map[string]*File{}
	for _, part := range parts {
		deltas := s.Measured(part.Changes)
		for _, change := range record.FileChanges(deltas) {
			formerPath := cmp.Or(change.From, change.Path)
			f := cmp.Or(byPath[formerPath], byPath[change.Path])
			if f == nil {
				f = &File{FileChange: record.FileChange{Path: formerPath}}
				files = append(files, f)
			}
			f.add(change, &Edit{Commit: part.Commit, File: change.Path, versions: versionsOf(deltas, change.Path)})
			delete(byPath, formerPath)
			byPath[change.Path] = f
		}
	}
	slices.SortFunc(files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

// versionsOf returns what a file was and is, across a rename. The deltas are sorted by path.
func versionsOf(deltas checkout.Changes, path string) record.FileDelta {
	find := func(path string) record.FileDelta {
		at, found := slices.BinarySearchFunc(deltas, path, func(d record.FileDelta, path string) int {
			return cmp.Compare(d.Path, path)
		})
		if !found {
			return record.FileDelta{}
		}
		return deltas[at]
	}
	delta := find(path)
	if delta.From != "" {
		delta.Old = find(delta.From).Old
	}
	return delta
}
