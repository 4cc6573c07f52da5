package record

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
)

// Work is the change that a task handed off: a commit, on a recorded base. It is
// frozen from then on. It stays on the task until it lands, and then moves to the
// link of the commit that holds it.
type Work struct {
	// Commit is the change, which verdicts and evidence name. In a store of format
	// 1 it is empty for files that landed without a hand-off.
	Commit string `json:"commit,omitempty"`
	// Base is its parent: Fork, a commit of the user's history, plus the unlanded
	// work that it was made on. Inherits lists the tasks of which it needs that work.
	Base     string   `json:"base,omitempty"`
	Fork     string   `json:"fork,omitempty"`
	Inherits []TaskID `json:"inherits,omitempty"`
	// Origin is the token of the checkout that it was made in. Branch and Head are what that had checked out.
	Origin string `json:"origin,omitempty"`
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Commits are the user's, oldest first, if the change was made of those. Head then has them all.
	Commits []string `json:"commits,omitempty"`
	// Tree is git's hash of all that checkout's files, the unlinked too.
	Tree string `json:"tree,omitempty"`
	// Files is a hash of the linked files, by which evidence of format 1 names the change.
	Files string `json:"files,omitempty"`
	// Paths are the file links that it covers.
	Paths   Paths       `json:"paths"`
	Changes []FileDelta `json:"changes"`
	// LeftOut lists the new files that it lacks because they look like secrets.
	LeftOut []string  `json:"left_out,omitempty"`
	At      time.Time `json:"at"`
}

// HasFiles reports whether there is work, and it changes any file.
func (w *Work) HasFiles() bool { return w != nil && len(w.Changes) > 0 }

// format1 reports whether the work was handed off when verdicts and evidence named no commit.
func (w *Work) format1() bool { return w.Files != "" }

// Inherited returns Inherits, or nothing if there is no work.
func (w *Work) Inherited() []TaskID {
	if w == nil {
		return nil
	}
	return w.Inherits
}

// ChangedPaths lists the files that the work changes, if there is any.
func (w *Work) ChangedPaths() []string {
	if w == nil {
		return nil
	}
	return lists.Map(w.Changes, func(d FileDelta) string { return d.Path })
}

// A FileDelta is what a task did to one file. A rename is a removal and an addition,
// of which the addition has From and counts the lines of both.
type FileDelta struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// Old and New are git's mode and object id, or empty where there is no file.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Committed is a third version, which was committed on the checkout's branch
	// since the base, and of which New is an edit.
	Committed string `json:"committed,omitempty"`
	Added     int    `json:"added"`
	Deleted   int    `json:"deleted"`
	Binary    bool   `json:"binary,omitempty"`
}

// Paths is a sorted set of files and directories, from the root of the
// repository. They are never patterns.
type Paths []string

// NewPaths cleans and sorts names.
func NewPaths(names ...string) Paths {
	return lists.SortedSet(lists.Map(names, path.Clean))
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

// Change names the change that a landing's link carries. In a store of format 1 that may be the landing itself.
func (l Link) Change() string { return cmp.Or(l.Landed.Commit, l.Value) }

// LastWork returns the task's unlanded work, else what it landed last, else nil.
func (t *Task) LastWork() *Work {
	if landings := t.Landings(); t.Work == nil && len(landings) > 0 {
		return landings[len(landings)-1].Landed
	}
	return t.Work
}

// LateFiles lists the linked files that no change or landing of the task covers.
func (t *Task) LateFiles() Paths {
	if last := t.LastWork(); last != nil {
		return slices.DeleteFunc(t.Files(), last.Paths.Cover)
	}
	return t.Files()
}

// Unlanded reports whether the task has files that no landing has taken.
func (t *Task) Unlanded() bool { return t.Work != nil || len(t.LateFiles()) > 0 }

// Frozen reports whether the task's change is final: it awaits a verdict, or has had it.
func (t *Task) Frozen() bool { return t.AwaitsVerdict() || t.Status == Done }

// AwaitsVerdict reports whether the task is in review, or blocked by its cap of review rounds.
func (t *Task) AwaitsVerdict() bool { return t.Status == InReview || t.Capped }

// OutOfScope lists those of some files that the task's scope, if it has one, does not cover.
func (t *Task) OutOfScope(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return len(t.Scope) == 0 || InScope(t.Scope, file)
	})
}

// PreviousChange returns the last change that got a verdict and is not the present one, or "".
func (t *Task) PreviousChange() string {
	for _, r := range slices.Backward(t.Reviews) {
		if r.Verdict == Approved && t.Work != nil && r.Commit != t.Work.Commit && len(t.Landings()) > 0 {
			break // that round has landed
		}
		if t.Work != nil && r.Commit != t.Work.Commit {
			return r.Commit
		}
	}
	return ""
}

func (f *Faults) work(w *Work) {
	if w == nil {
		return
	}
	f.hashes("work", w.Commit, w.Base, w.Fork, w.Head, w.Tree)
	f.hashes("work", w.Commits...)
	for _, change := range w.Changes {
		inGitDir := slices.ContainsFunc(strings.Split(change.Path, "/"), func(part string) bool {
			return strings.EqualFold(part, ".git")
		})
		if !fs.ValidPath(strings.ToValidUTF8(change.Path, "?")) || change.Path == "." || inGitDir ||
			strings.Contains(change.Path, "\x00") {
			f.Add("work", "%.80q is not a path in a repository", change.Path)
		}
		for _, entry := range []string{change.Old, change.New, change.Committed} {
			mode, id, _ := strings.Cut(entry, " ")
			f.hashes("work", mode, id)
		}
	}
}

func (f *Faults) hashes(place string, ids ...string) {
	for _, id := range ids {
		if strings.Trim(id, "0123456789abcdef") != "" {
			f.Add(place, "%.80q is not an object id", id)
		}
	}
}

// CheckWork refuses a task whose changes are named by anything but object
// ids. Records can come from other clones, and these names are passed to git.
func (t *Task) CheckWork() error {
	var f Faults
	if strings.Trim(t.UID, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		f.Add("uid", "%.80q is not made of letters and digits", t.UID)
	}
	f.work(t.Work)
	for _, link := range t.Links {
		if link.Landed != nil {
			f.work(link.Landed)
			f.work(&Work{Changes: link.Rewritten})
			f.hashes("links", link.Value)
		}
	}
	for _, r := range t.Reviews {
		f.hashes("reviews", r.Commit)
	}
	for _, start := range t.Starts {
		f.hashes("starts", start.Commit)
	}
	return f.Err()
}
