package land

import (
	"fmt"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// A PhaseDiff is the combined difference of a phase's tasks.
type PhaseDiff struct {
	PhaseID record.PhaseID `json:"phase_id"`
	// Commits lists the landings that it shows. What has yet to land comes after them.
	Commits []string           `json:"commits,omitempty"`
	Files   []record.FileDelta `json:"files"`
	Patch   string             `json:"diff"`
}

// PhaseDiff returns what a phase has landed, and then what it would land on the caller's trunk. Both may be empty.
func (w *Workspace) PhaseDiff(id record.PhaseID) (d PhaseDiff, err error) {
	work, err := read(w, func(v *workflow.View) (*judge.PhaseWork, error) { return judge.PhaseWorkOf(v, id) })
	if err != nil {
		return d, err
	}
	if err := checkWork(slices.Concat(work.Outside, work.Tasks)); err != nil {
		return d, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	d = PhaseDiff{PhaseID: id}
	var unlanded []*record.Task
	for _, t := range work.Tasks {
		if t.Work != nil {
			unlanded = append(unlanded, t)
		}
	}
	trunk := w.trunk(s)
	h := history.Of(s, trunk.Trunk, trunk.Start)
	changes, carried := h.Lacks(unlanded)
	for _, link := range history.Landings(work.Tasks) {
		if !s.Has(link.Value) {
			return d, errNoLanding(fmt.Sprintf("phase %d", id), link.Value)
		}
		d.addCommit(s, link.Value)
	}
	for _, share := range carried {
		d.addCommit(s, share.Earlier)
	}

	// Unlanded work of other phases that these changes build on is no part of this one.
	inherited, _ := h.Lacks(work.Outside)
	before, err := w.applyChanges(s, trunk.Start, inherited)
	if err != nil {
		return d, err
	}
	after, err := w.applyChanges(s, before, changes)
	if err != nil {
		return d, err
	}
	d.add(s, before, after)
	return d, nil
}

func (d *PhaseDiff) addCommit(s *checkout.Session, commit string) {
	if !slices.Contains(d.Commits, commit) {
		d.Commits = append(d.Commits, commit)
		d.add(s, s.Parent(commit), commit)
	}
}

func (d *PhaseDiff) add(s *checkout.Session, from, to string) {
	files := s.Measure(from, to)
	d.Files = checkout.Changes(d.Files).Then(files)
	d.Patch += s.Patch(files)
}
