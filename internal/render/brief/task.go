package brief

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// A taskBrief is for a task's holder or its reviewer.
type taskBrief struct {
	background
	task  *record.Task
	phase *record.Phase
	// parent is nil unless the task is a part of another.
	parent *record.Task
	// builtOn holds the first of the tasks that it depends on by name, which a tester tests.
	builtOn      []*record.Task
	gates        []insight.GateStanding
	projectGates []record.Gate
	reading      []reading
	artifacts    []record.ArtifactRow

	// notes are the latest, of every kind, and noteCount counts them all.
	notes     []*record.Note
	noteCount int
	issues    []*record.Note
	deferred  []*record.Note

	// change and results are for a reviewer. results are the task's own artifacts.
	change  *change
	results []*record.Artifact
}

// A reading is a skill or a document that the task names.
type reading struct {
	scaffold.Doc
	missing bool
}

func (b *taskBrief) name() string { return fmt.Sprintf("task %d", b.task.ID) }

func (s Source) gatherTask(o Order) (b *taskBrief, err error) {
	err = s.View(func(v *workflow.View) error {
		b = &taskBrief{}
		if err := b.readTask(v, o); err != nil {
			return err
		}
		return b.readNotes(v, o)
	})
	if err != nil {
		return nil, err
	}
	b.reading = slices.Concat(
		s.locate(b.task.Skills, scaffold.FindSkill), s.locate(b.task.Docs, scaffold.FindDocument))
	if !o.Holder && b.task.LastWork() != nil {
		b.change, err = s.taskChange(b.task, o)
	}
	return b, err
}

func (b *taskBrief) readTask(v *workflow.View, o Order) (err error) {
	b.task, err = v.Task(o.Subject.Task)
	if err != nil {
		return err
	}
	t := b.task
	if err := b.gather(v, o, t.PlanID); err != nil {
		return err
	}
	b.resume(o, t.Attempts)
	b.phase, err = v.Phase(t.PhaseID)
	if err != nil {
		return err
	}
	if _, found := v.LookupTask(t.Parent); found {
		if b.parent, err = v.Task(t.Parent); err != nil {
			return err
		}
	}
	project, err := v.Project()
	if err != nil {
		return err
	}
	b.projectGates = project.Gates
	b.gates = insight.TaskGates(v, t)

	b.artifacts = v.ArtifactsAround(t)
	wholePhases := lists.SortedSet(t.PhaseDeps)
	named := slices.DeleteFunc(slices.Clone(t.DependsOn), func(id record.TaskID) bool {
		_, found := slices.BinarySearch(wholePhases, id)
		return found
	})
	for _, row := range v.TaskRows(named[:min(len(named), mostRows)]) {
		other, err := v.Task(row.ID)
		if err != nil {
			return err
		}
		b.builtOn = append(b.builtOn, other)
		for _, a := range v.ArtifactsAround(other) {
			if a.TaskID == other.ID {
				b.artifacts = append(b.artifacts, a)
			}
		}
	}
	return nil
}

func (b *taskBrief) readNotes(v *workflow.View, o Order) (err error) {
	t := b.task
	b.notes, b.noteCount, err = v.Notes(t.ID, notesRead)
	if err != nil {
		return err
	}
	b.issues, err = v.Issues(record.IssueFilter{Open: true, Task: t.ID})
	if err != nil {
		return err
	}
	if o.Holder {
		b.deferred, err = insight.DeferredNear(v, t)
	} else if !t.LastWork().HasFiles() {
		b.results, err = v.Artifacts(record.Owner{Task: t.ID})
	}
	return err
}

// locate finds skills or documents in the work tree. Without one, their names are all there is to tell.
func (s Source) locate(names []string, find func(root, name string) (scaffold.Doc, bool)) []reading {
	return lists.Map(names, func(name string) reading {
		if s.Root == "" {
			return reading{Doc: scaffold.Doc{Name: name}}
		}
		doc, found := find(s.Root, name)
		return reading{Doc: doc, missing: !found}
	})
}

func (b *taskBrief) describe(p *page) {
	p.writeSetback()
	if p.Holder {
		b.writeLastRejection(p)
		b.writeFailedGates(p)
		b.writeIssues(p)
	}
	b.writeAnswers(p)
	b.writeMessages(p)
	b.writeLineComments(p)
	requirements := b.unseen(p, b.notesWhere(func(n *record.Note) bool { return n.Kind == record.RequirementNote }))
	if !p.Resumed || len(requirements) > 0 {
		b.writeTask(p)
	}
	for _, n := range latest(p, "older requirements", requirements) {
		p.line("Its terms changed: %s", p.short(n.Body))
	}
	if !p.Resumed {
		b.writeSurroundings(p)
	}
	b.writeDecisions(p)
	b.writeNotes(p)
	if !p.Holder && (b.task.Work == nil || b.isNew(b.task.Work.At)) {
		b.writeForReviewer(p)
	}
}
