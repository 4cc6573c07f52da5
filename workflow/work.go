package workflow

import (
	"path"
	"slices"
	"strings"
	"time"
)

// Work is the code that a task handed off. It stays on the task until it lands,
// and then moves to the link of the commit that holds it.
type Work struct {
	// Commit is the snapshot of the task's linked files. Only the clone that made
	// it has it. It is empty for files that landed without a hand-off.
	Commit string `json:"commit,omitempty"`
	// Base is the snapshot's parent: Fork, plus the work of the tasks in Inherits.
	Base     string   `json:"base,omitempty"`
	Fork     string   `json:"fork,omitempty"`
	Inherits []TaskID `json:"inherits,omitempty"`
	// Origin is the token of the worktree that it was made in, and Head that tree's commit.
	Origin string `json:"origin,omitempty"`
	Head   string `json:"head,omitempty"`
	Tested
	// Paths are the file links that it covers.
	Paths   Paths       `json:"paths"`
	Changes []FileDelta `json:"changes"`
	At      time.Time   `json:"at"`
}

// A FileDelta is what a task did to one file. A rename is a removal and an addition.
type FileDelta struct {
	Path string `json:"path"`
	// Old and New are git's mode and object id, or empty where there is no file.
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
	Added   int    `json:"added"`
	Deleted int    `json:"deleted"`
	Binary  bool   `json:"binary,omitempty"`
}

// Paths is a sorted set of files and directories, from the root of the
// repository. They are never patterns.
type Paths []string

// NewPaths cleans and sorts names.
func NewPaths(names ...string) Paths {
	return sortedSet(each(names, path.Clean))
}

// Cover reports whether a file is one of the paths, or lies below one.
func (p Paths) Cover(file string) bool {
	for {
		if _, found := slices.BinarySearch(p, file); found {
			return true
		}
		parent := path.Dir(file)
		if parent == file {
			return false
		}
		file = parent
	}
}

// Files returns the task's linked files.
func (t *Task) Files() Paths { return NewPaths(t.Linked(FileLink)...) }

// Landings lists the commit links that carry the task's landed work, oldest first.
func (t *Task) Landings() []Link {
	return slices.DeleteFunc(slices.Clone(t.Links), func(l Link) bool { return l.Landed == nil })
}

// LastWork returns the task's unlanded work, else what it landed last, else nil.
func (t *Task) LastWork() *Work {
	if landings := t.Landings(); t.Work == nil && len(landings) > 0 {
		return landings[len(landings)-1].Landed
	}
	return t.Work
}

// LateFiles lists the linked files that no snapshot or landing of the task covers.
func (t *Task) LateFiles() Paths {
	if last := t.LastWork(); last != nil {
		return slices.DeleteFunc(t.Files(), last.Paths.Cover)
	}
	return t.Files()
}

// Unlanded reports whether the task has files that no landing has taken.
func (t *Task) Unlanded() bool { return t.Work != nil || len(t.LateFiles()) > 0 }

// checkLinksMatchWork refuses a task whose links were changed after its snapshot.
func (t *Task) checkLinksMatchWork() error {
	differ := t.LateFiles()
	if t.Work != nil {
		files := t.Files()
		for _, change := range t.Work.Changes {
			if !files.Cover(change.Path) {
				differ = append(differ, change.Path)
			}
		}
	}
	if len(differ) == 0 {
		return nil
	}
	return Invalid.Errorf("task %d is in a strict plan, and these files were linked or unlinked since its hand-off: %s", t.ID, List(differ)).
		WithHint("hand it off again; the next step is: %s", verbFor(t, InProgress))
}

func (f *Faults) work(w *Work) {
	if w == nil {
		return
	}
	for _, id := range []string{w.Commit, w.Base, w.Fork, w.Head} {
		if strings.Trim(id, "0123456789abcdef") != "" {
			f.Add("work", "%.80q is not a commit id", id)
		}
	}
}

// CheckWork refuses a task whose snapshots are named by anything but a commit
// id. Records can come from other clones, and these names are passed to git.
func (t *Task) CheckWork() error {
	var f Faults
	f.work(t.Work)
	for _, link := range t.Links {
		f.work(link.Landed)
	}
	return f.Err()
}
