package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Split is a task that was too large, and the parts that replace it.
type Split struct {
	Task record.TaskDetail `json:"task"`
	// Phase is the phase that was made for the parts, if one was.
	Phase *record.Phase       `json:"phase,omitempty"`
	Parts []record.TaskDetail `json:"parts"`
}

// SplitTask abandons a task for parts with the given titles, in its phase or in
// a new one with the title newPhase. Each part has the task's terms and waits
// for what it waited for, and what waited for the task waits for every part.
// The first part takes over its open issues, linked files and changelog line.
func (tx *Tx) SplitTask(id record.TaskID, titles []string, newPhase string) (*Split, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	s := &taskSplit{Tx: tx, task: t, titles: titles, newPhase: newPhase}
	for _, step := range []func() error{s.check, s.addPhase, s.addParts, s.handOver, s.rewire, s.abandonOriginal} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tx.raw.DescribeTask("split", t)
	split := &Split{Task: tx.Detail(t), Phase: s.phase}
	for _, part := range s.parts {
		split.Parts = append(split.Parts, tx.Detail(part))
	}
	return split, nil
}

type taskSplit struct {
	*Tx
	task     *record.Task
	titles   []string
	newPhase string

	phase *record.Phase
	parts []*record.Task
	ids   []record.TaskID // of the parts
}

func (s *taskSplit) check() error {
	switch t := s.task; {
	case t.Capped:
		return record.ErrCapped(t)
	case t.Status.Finished() || t.Status == record.InReview:
		return record.Invalid.Errorf("task %d is %s; only work that is still to do is split", t.ID, t.Status).
			WithRemedy(record.VerbFor(t, record.InProgress))
	case len(s.titles) == 0 || len(s.titles) == 1 && s.newPhase == "":
		return record.Invalid.Errorf("a split needs two parts, or one in a new phase").
			WithRemedy(remedy.SplitTask(t.ID))
	}
	return nil
}

// addPhase puts the new phase just after the task's own, on the same terms, so
// that a split is no way round a review or a dependency between phases.
func (s *taskSplit) addPhase() error {
	old, err := s.Phase(s.task.PhaseID)
	if err != nil || s.newPhase == "" {
		return err
	}
	if err := judge.CheckNotCapped(s.View, old.ID); err != nil {
		return err
	}
	if err := s.makeRoomAfter(old); err != nil {
		return err
	}
	s.phase, err = s.CreatePhase(old.PlanID, record.PhaseEdit{
		Title:           &s.newPhase,
		Description:     &s.task.Description,
		Seq:             new(old.Seq + 1),
		Acceptance:      &old.Acceptance,
		DependsOn:       &old.DependsOn,
		MaxReviewRounds: &old.MaxReviewRounds,
	})
	if err != nil {
		return err
	}
	s.phase.Gates = slices.Clone(old.Gates) // not through the edit, which would trust them
	for _, row := range lists.Collect(s.Phases(0)) {
		if slices.Contains(row.DependsOn, old.ID) && row.Status != record.PhaseDone {
			edit := record.PhaseEdit{DependsOn: new(append(row.DependsOn, s.phase.ID))}
			if _, err := s.UpdatePhase(row.ID, edit, nil); err != nil {
				return err
			}
		}
	}
	return s.raw.Put(s.phase)
}

// makeRoomAfter frees the seq after a phase's by moving later phases as little as it can.
func (s *taskSplit) makeRoomAfter(p *record.Phase) error {
	rows := lists.Collect(s.Phases(p.PlanID))
	taken := p.Seq + 1
	for _, row := range rows[slices.IndexFunc(rows, func(row record.PhaseRow) bool { return row.ID == p.ID })+1:] {
		if row.Seq > taken {
			break
		}
		taken++
		if _, err := s.UpdatePhase(row.ID, record.PhaseEdit{Seq: &taken}, nil); err != nil {
			return err
		}
	}
	return nil
}

func (s *taskSplit) addParts() (err error) {
	for i, title := range s.titles {
		part := s.task.Part(title)
		part.Creator = s.Actor()
		part.CreatedAt = s.Now()
		if s.phase != nil {
			part.PhaseID = s.phase.ID
			part.Seq = i + 1
		}
		part.ID, err = state.NextID[record.TaskID](s.raw, "task")
		if err != nil {
			return err
		}
		if err := s.raw.SaveTask(part, event.Created, event.Split{From: s.task.ID}); err != nil {
			return err
		}
		s.parts = append(s.parts, part)
		s.ids = append(s.ids, part.ID)
	}
	return nil
}

// handOver gives the first part what must not be lost with the task.
func (s *taskSplit) handOver() error {
	first := s.parts[0]
	issues, err := s.Issues(record.IssueFilter{Open: true, Task: s.task.ID})
	if err != nil {
		return err
	}
	for _, issue := range issues {
		state.CatalogOf(s.View).Drop(issue)
		issue.TaskID = first.ID
		s.raw.PutChecked(issue)
	}
	var files, others []record.Link
	for _, link := range s.task.Links {
		if link.Kind == record.FileLink {
			files = append(files, link)
		} else {
			others = append(others, link)
		}
	}
	s.task.Links = others
	first.Changelog = s.task.Changelog
	s.task.Changelog = ""
	if len(files) > 0 { // whoever wrote those cannot approve them, and their base stays
		first.Fenced = lists.Without(lists.SortedSet(append(s.task.Authors(), s.task.Fenced...)), "")
		first.Starts = slices.Clone(s.task.Starts)
	}
	_, err = s.AddLinks(first.ID, files)
	if err != nil {
		return err
	}
	if err := s.raw.Put(s.task); err != nil {
		return err
	}
	return s.raw.Put(first)
}

func (s *taskSplit) rewire() error {
	waiting, err := lists.MapErr(s.Dependents(s.task.ID), s.Task)
	if err != nil {
		return err
	}
	for _, t := range waiting {
		if t.Status == record.Done {
			continue
		}
		if slices.Contains(t.PhaseDeps, s.task.ID) {
			t.PhaseDeps = lists.SortedSet(slices.Concat(t.PhaseDeps, s.ids))
		}
		for _, id := range s.ids {
			if err := s.raw.AddEdge(t, id); err != nil {
				return err
			}
		}
		if err := s.raw.RemoveEdge(t, s.task.ID); err != nil {
			return err
		}
	}
	for _, part := range s.parts {
		if err := rollup.SettleIn(s.raw, part); err != nil {
			return err
		}
	}
	return nil
}

// abandonOriginal abandons the task. If its work has left its phase, the phase need not wait any longer.
func (s *taskSplit) abandonOriginal() error {
	if _, err := s.Abandon(s.task.ID, "split into tasks "+lists.Join(s.ids, ", ", len(s.ids))); err != nil {
		return err
	}
	if s.phase == nil {
		return nil
	}
	return rollup.Phase(s.raw, s.task.PhaseID, s.task.ID)
}
