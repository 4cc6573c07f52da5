package review

import (
	"cmp"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A change comes with the lines of its files up to these sizes. The others are read one by one, when asked for.
const (
	mostFileLines   = 5_000
	mostChangeLines = 10_000
	mostFileBytes   = 1 << 20
)

// A Status says what became of a file.
type Status string

// The statuses of a file.
const (
	Added    Status = "added"
	Removed  Status = "removed"
	Renamed  Status = "renamed"
	Modified Status = "modified"
)

// A File is what a task did to one file.
type File struct {
	record.FileChange
	Status Status `json:"status"`
	// OldMode and NewMode are git's, or empty where there is no file.
	OldMode string `json:"old_mode,omitempty"`
	NewMode string `json:"new_mode,omitempty"`
	// Edits has one for each time that the task landed the file. The file's totals are their sum.
	Edits []*Edit `json:"edits"`
	// Deferred is set if the edits lack their hunks, which [FileOf] reads.
	Deferred bool `json:"deferred,omitempty"`
}

// An Edit is what one change did to a file.
type Edit struct {
	Commit string `json:"commit"`
	// File is the path that the change left the file under.
	File  string          `json:"file"`
	Hunks []checkout.Hunk `json:"hunks,omitempty"`

	versions record.FileDelta
}

func (f *File) add(change record.FileChange, edit *Edit) {
	f.Edits = append(f.Edits, edit)
	f.Add(change.LineCounts)
	f.Binary = f.Binary || change.Binary
	f.OldMode, _, _ = strings.Cut(f.Edits[0].versions.Old, " ")
	f.NewMode, _, _ = strings.Cut(edit.versions.New, " ")
	if change.Path != f.Path && f.OldMode != "" {
		f.From = cmp.Or(f.From, f.Path)
	}
	f.Path = change.Path
	switch {
	case f.NewMode == "":
		f.Status = Removed
	case f.OldMode == "":
		f.Status = Added
	case f.From != "":
		f.Status = Renamed
	default:
		f.Status = Modified
	}
}

func readSmallFiles(s *checkout.Session, files []*File) {
	var small []*File
	room := mostChangeLines
	for _, f := range files {
		f.Deferred = f.Binary || f.Churn() > min(room, mostFileLines)
		if !f.Deferred {
			small = append(small, f)
			room -= f.Churn()
		}
	}
	readLines(s, small)
	for _, f := range small {
		f.Deferred = f.bytes() > mostFileBytes
		if f.Deferred {
			for _, edit := range f.Edits {
				edit.Hunks = nil
			}
		}
	}
}

func readLines(s *checkout.Session, files []*File) {
	var edits []*Edit
	var versions checkout.Changes
	for _, f := range files {
		for _, edit := range f.Edits {
			edits = append(edits, edit)
			versions = append(versions, edit.versions)
		}
	}
	for i, hunks := range s.Hunks(versions) {
		edits[i].Hunks = hunks
	}
}

func (f *File) bytes() (n int) {
	for _, edit := range f.Edits {
		for _, hunk := range edit.Hunks {
			for _, line := range hunk.Lines {
				n += len(line.Text)
			}
		}
	}
	return n
}
