package land

import (
	"fmt"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// DiffSource says where a task's difference was found.
type DiffSource string

// The sources of a diff.
const (
	InChange   DiffSource = "snapshot" // a hand-off
	InHistory  DiffSource = "landed"
	InWorktree DiffSource = "worktree"
	OnBranch   DiffSource = "branch" // pushed by another clone, and not handed off
)

// A Diff is one task's own difference.
type Diff struct {
	TaskID record.TaskID `json:"task_id"`
	Source DiffSource    `json:"source"`
	// Commit is the change, which an approval names, or the last commit that the task landed in.
	Commit string             `json:"commit,omitempty"`
	Files  []record.FileDelta `json:"files"`
	// OutOfScope lists the files that the task's scope does not cover, and LeftOut the new ones that look like secrets.
	OutOfScope []string `json:"out_of_scope,omitempty"`
	LeftOut    []string `json:"left_out,omitempty"`
	// Patch is a unified diff, in the files' own encoding.
	Patch string `json:"diff"`
	// Previous is the change of the last round of review, and SincePrevious how the files of the two differ.
	Previous      string `json:"previous,omitempty"`
	SincePrevious string `json:"since_previous,omitempty"`

	// Parts are what Patch shows: one, or one for each landing. Since is what SincePrevious shows.
	Parts []DiffPart       `json:"-"`
	Since checkout.Changes `json:"-"`
	// OnCommitted has the files that were also committed after the change's base, each against that commit,
	// since that is the edit which a landing on the branch will make.
	OnCommitted checkout.Changes `json:"-"`
}

// A DiffPart is the files of one change. Work in progress has no commit.
type DiffPart struct {
	Commit  string
	Changes checkout.Changes
}

// Diff returns what a task handed off, or else all that it has landed, from any
// worktree. With inProgress, a task in progress that has handed off nothing shows
// what its worktree has changed. A task with none of these is [record.NotFound].
func (w *Workspace) Diff(id record.TaskID, inProgress bool) (d Diff, err error) {
	d, err = w.DiffOutline(id, inProgress)
	if err != nil {
		return d, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	for _, part := range d.Parts {
		d.Patch += s.Patch(part.Changes)
	}
	if len(d.OnCommitted) > 0 {
		d.Patch += "\nThese files were also committed since the base. From that commit, the change is:\n\n" +
			s.Patch(d.OnCommitted)
	}
	d.SincePrevious = s.Patch(d.Since)
	return d, nil
}

// DiffOutline is [Workspace.Diff] without the patches.
func (w *Workspace) DiffOutline(id record.TaskID, inProgress bool) (d Diff, err error) {
	t, err := w.task(id)
	if err != nil {
		return d, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	switch {
	case t.Work != nil:
		d, err = w.changeDiff(s, t)
	case inProgress && t.Status == record.InProgress && w.here.Root() != "":
		d, err = w.draftDiff(s, t)
	default:
		for _, link := range t.Landings() {
			if !s.Has(link.Value) {
				_ = w.fetchBranchOf(s, history.HandOff{Task: t, Work: link.Landed}) // landedDiff tells what is missing
			}
		}
		d, err = landedDiff(s, t)
	}
	d.TaskID = t.ID
	d.OutOfScope = t.OutOfScope(checkout.Changes(d.Files).Paths())
	return d, err
}

func (w *Workspace) changeDiff(s *checkout.Session, t *record.Task) (Diff, error) {
	c, err := w.requireChange(s, t, t.Work)
	if err != nil {
		return Diff{}, err
	}
	own := s.Diff(c.Base, c.Commit)
	d := Diff{
		Source:      InChange,
		Commit:      t.Work.Commit,
		Files:       t.Work.Changes,
		LeftOut:     t.Work.LeftOut,
		Parts:       []DiffPart{{t.Work.Commit, own}},
		OnCommitted: editsOfCommitted(s, t.Work),
	}
	if previous := t.PreviousChange(); s.Has(previous) {
		files := append(s.Diff(s.Parent(previous), previous), own...).Set()
		d.Previous = previous
		d.Since = s.Diff(previous, c.Commit).Under(files)
	}
	return d, nil
}

func editsOfCommitted(s *checkout.Session, work *record.Work) (edits checkout.Changes) {
	for _, file := range work.Changes {
		if file.Committed != "" {
			edits = append(edits, record.FileDelta{Path: file.Path, Old: file.Committed, New: file.New})
		}
	}
	if !s.HasContents(edits) {
		return nil
	}
	return edits
}

// draftDiff shows what a hand-off would hold now, or before any file is linked, all that the worktree has changed.
func (w *Workspace) draftDiff(s *checkout.Session, t *record.Task) (Diff, error) {
	d, err := w.draftOf(s, t)
	if err == nil && d == nil {
		claimedHere := slices.ContainsFunc(t.Starts, func(start record.Start) bool {
			return w.here.WithToken(start.Checkout) != nil
		})
		if len(t.Starts) > 0 && !claimedHere {
			if pushed, err := w.pushedDiff(s, t); pushed.Source != "" || err != nil {
				return pushed, err
			}
			return Diff{}, record.NotFound.Errorf("task %d was claimed in another clone, "+
				"or in a worktree that is gone, and has handed off nothing", t.ID).
				WithHint("if its work is here, %s", remedy.LinkChanged(t.ID))
		}
		d, err = w.draftIn(s, t)
	}
	if err != nil {
		return Diff{}, err
	}
	own := d.changed
	if len(t.Files()) > 0 {
		own = d.taken()
	}
	return Diff{
		Source:  InWorktree,
		Files:   s.Measure(d.before, s.Overlay(d.before, own)),
		LeftOut: d.secrets,
		Parts:   []DiffPart{{Changes: own}},
	}, nil
}

// pushedDiff shows what another clone has pushed of a task's own branch, if anything.
func (w *Workspace) pushedDiff(s *checkout.Session, t *record.Task) (Diff, error) {
	main := w.findTrunk(s)
	tip, err := main.FetchBranch(w.Access, t.OwnBranch(), w.Tracker.Now())
	if err == nil && tip != "" {
		err = main.Fetch(w.Access)
	}
	if err != nil || tip == "" {
		return Diff{}, record.Unavailable.Wrap(err)
	}
	fork := s.MergeBase(tip, main.Tips()...)
	files := s.Measure(fork, tip)
	return Diff{Source: OnBranch, Files: files, Parts: []DiffPart{{Changes: files}}}, nil
}

// landedDiff shows what a task has landed. Once git has pruned the task's own versions of the files, it shows
// what the landing did to them, which may include other tasks' lines.
func landedDiff(s *checkout.Session, t *record.Task) (Diff, error) {
	d := Diff{Source: InHistory}
	for _, link := range t.Landings() {
		own := checkout.Changes(link.Landed.Changes)
		if !s.HasContents(own) {
			if !s.Has(link.Value) {
				return d, errNoLanding(fmt.Sprintf("task %d", t.ID), link.Value)
			}
			own = s.Diff(s.Parent(link.Value), link.Value).Under(own.Set())
		}
		d.Commit = link.Value
		d.Files = checkout.Changes(d.Files).Then(link.Landed.Changes)
		d.Parts = append(d.Parts, DiffPart{link.Change(), own})
	}
	if d.Commit == "" && t.Status == record.InReview && t.OwnBranch() != "" {
		return d, record.NotFound.Errorf("the hand-off of task %d has nothing of its branch %s",
			t.ID, target{branch: t.OwnBranch()}.name()).
			WithHint("if that has work, %s, and hand it off again where the branch is checked out",
				remedy.RejectTask(t.ID))
	}
	if d.Commit == "" {
		step := remedy.LinkChanged(t.ID)
		if t.Status == record.InReview {
			step = remedy.Advice("if it has any, reject it, run %s, and hand it off again", step)
		}
		return d, record.NotFound.Errorf("task %d has handed off no files", t.ID).WithRemedy(step)
	}
	return d, nil
}

func errNoLanding(what, commit string) error {
	return record.NotFound.Errorf("%s landed in commit %s, which this clone does not have", what, commit).
		WithHint("git fetch")
}
