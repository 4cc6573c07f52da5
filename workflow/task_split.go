package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

// A Split is a task that was too large, and the parts that replace it.
type Split struct {
	Task TaskDetail `json:"task"`
	// Phase is the phase that was made for the parts, if one was.
	Phase *Phase       `json:"phase,omitempty"`
	Parts []TaskDetail `json:"parts"`
}

// SplitTask abandons a task for parts with the given titles, in its phase or in
// a new one with the title newPhase. Each part has the task's terms and waits
// for what it waited for, and what waited for the task waits for every part.
// The first part takes over its open issues, linked files and changelog line.
func (tx *Tx) SplitTask(id TaskID, titles []string, newPhase string) (*Split, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	s := &taskSplit{Tx: tx, task: t, titles: titles, newPhase: newPhase}
	for _, step := range []func() error{s.check, s.addPhase, s.addParts, s.handOver, s.rewire, s.retire} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tx.describeTask("split", t)
	split := &Split{Task: tx.Detail(t), Phase: s.phase}
	for _, part := range s.parts {
		split.Parts = append(split.Parts, tx.Detail(part))
	}
	return split, nil
}

type taskSplit struct {
	*Tx
	task     *Task
	titles   []string
	newPhase string

	phase *Phase
	parts []*Task
	ids   []TaskID // of the parts
}

func (s *taskSplit) check() error {
	switch t := s.task; {
	case t.Capped:
		return errCapped(t)
	case t.Status.Finished() || t.Status == InReview:
		return Invalid.Errorf("task %d is %s; only work that is still to do is split", t.ID, t.Status).WithHint("%s", verbFor(t, InProgress))
	case len(s.titles) == 0 || len(s.titles) == 1 && s.newPhase == "":
		return Invalid.Errorf("a split needs two parts, or one in a new phase").WithHint("stint task split %d --into TITLE --into TITLE", t.ID)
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
	if err := s.checkNotCapped(old.ID); err != nil {
		return err
	}
	if err := s.makeRoomAfter(old); err != nil {
		return err
	}
	s.phase, err = s.CreatePhase(old.PlanID, PhaseEdit{
		Title: &s.newPhase, Description: &s.task.Description, Seq: new(old.Seq + 1),
		Acceptance: &old.Acceptance, DependsOn: &old.DependsOn, MaxReviewRounds: &old.MaxReviewRounds,
	})
	if err != nil {
		return err
	}
	s.phase.Gates = slices.Clone(old.Gates) // not through the edit, which would trust them
	for _, row := range collect(s.Phases(0)) {
		if slices.Contains(row.DependsOn, old.ID) && row.Status != PhaseDone {
			if _, err := s.UpdatePhase(row.ID, PhaseEdit{DependsOn: new(append(row.DependsOn, s.phase.ID))}, nil); err != nil {
				return err
			}
		}
	}
	return s.put(s.phase)
}

// makeRoomAfter frees the seq after a phase's by moving later phases as little as it can.
func (s *taskSplit) makeRoomAfter(p *Phase) error {
	rows := collect(s.Phases(p.PlanID))
	taken := p.Seq + 1
	for _, row := range rows[slices.IndexFunc(rows, func(row PhaseRow) bool { return row.ID == p.ID })+1:] {
		if row.Seq > taken {
			break
		}
		taken++
		if _, err := s.UpdatePhase(row.ID, PhaseEdit{Seq: &taken}, nil); err != nil {
			return err
		}
	}
	return nil
}

func (s *taskSplit) addParts() (err error) {
	for i, title := range s.titles {
		part := s.task.part(title)
		if part.CreatedAt = s.now; s.phase != nil {
			part.PhaseID, part.Seq = s.phase.ID, i+1
		}
		if part.ID, err = nextID[TaskID](s.Tx, "task"); err != nil {
			return err
		}
		if err := s.saveTask(part, Created, fmt.Sprintf("split:%d", s.task.ID)); err != nil {
			return err
		}
		s.parts, s.ids = append(s.parts, part), append(s.ids, part.ID)
	}
	return nil
}

// part copies a task's terms. Its commands are not input, so they gain no trust.
func (t *Task) part(title string) *Task {
	return &Task{
		UID: newToken(), PlanID: t.PlanID, PhaseID: t.PhaseID, Seq: t.Seq, Title: title, Description: t.Description, Acceptance: t.Acceptance,
		Role: t.Role, Status: Todo, Priority: t.Priority, Assignee: t.Assignee, DeferUntil: t.DeferUntil, MaxReviewRounds: t.MaxReviewRounds,
		Scope: slices.Clone(t.Scope), Locks: slices.Clone(t.Locks), Labels: slices.Clone(t.Labels), Skills: slices.Clone(t.Skills), Docs: slices.Clone(t.Docs),
		AcceptanceCheck: t.AcceptanceCheck, Gates: slices.Clone(t.Gates),
		DependsOn: slices.Clone(t.DependsOn), PhaseDeps: slices.Clone(t.PhaseDeps), Follows: t.Follows, FoundIn: t.ID,
	}
}

// handOver gives the first part what must not be lost with the task.
func (s *taskSplit) handOver() error {
	heir := s.parts[0]
	issues, err := s.Issues(IssueFilter{Open: true, Task: s.task.ID})
	if err != nil {
		return err
	}
	for _, issue := range issues {
		issue.unindex(s.catalog)
		issue.TaskID = heir.ID
		s.putChecked(issue)
	}
	var files, others []Link
	for _, link := range s.task.Links {
		if link.Kind == FileLink {
			files = append(files, link)
		} else {
			others = append(others, link)
		}
	}
	s.task.Links, heir.Changelog, s.task.Changelog = others, s.task.Changelog, ""
	if len(files) > 0 { // whoever wrote those cannot approve them, and their base stays
		heir.Fenced, heir.Starts = without(sortedSet(append(s.task.authors(), s.task.Fenced...)), ""), slices.Clone(s.task.Starts)
	}
	_, err = s.AddLinks(heir.ID, files)
	return cmp.Or(err, s.put(s.task), s.put(heir))
}

func (s *taskSplit) rewire() error {
	waiting, err := loadEach(s.Dependents(s.task.ID), s.Task)
	for _, t := range waiting {
		if t.Status == Done {
			continue
		}
		if slices.Contains(t.PhaseDeps, s.task.ID) {
			t.PhaseDeps = sortedSet(slices.Concat(t.PhaseDeps, s.ids))
		}
		for _, id := range s.ids {
			err = cmp.Or(err, s.addEdge(t, id))
		}
		err = cmp.Or(err, s.removeEdge(t, s.task.ID))
	}
	for _, part := range s.parts {
		err = cmp.Or(err, s.settleIn(part))
	}
	return err
}

// retire abandons the task. If its work has left its phase, the phase need not wait any longer.
func (s *taskSplit) retire() error {
	if _, err := s.Abandon(s.task.ID, "split into tasks "+joinSome(s.ids, ", ", len(s.ids))); err != nil || s.phase == nil {
		return err
	}
	return s.rollUp(s.task.PhaseID, s.task.ID)
}
