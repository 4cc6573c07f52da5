package attention

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/replica"
)

func (s *survey) issues() error {
	conflicts := slices.Collect(s.ConflictIDs())
	for issue := range s.IssueRows(true) {
		if issue.Severity != record.Blocker && issue.Severity != record.Major || slices.Contains(conflicts, issue.ID) {
			continue
		}
		task, _ := s.LookupTask(issue.Task)
		if plan, found := s.LookupPlan(task.PlanID); !found || !matters(plan) {
			continue
		}
		look := s.majorIssue
		if issue.Severity == record.Blocker {
			look = s.blocker
		}
		if err := look(issue, task); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) blocker(issue state.IssueRow, task record.TaskRow) error {
	s.explained[task.ID] = true
	t, err := s.Task(task.ID)
	if err != nil {
		return err
	}
	kind := OpenBlocker
	if t.Question == issue.ID {
		kind = Question
	}
	return s.count(kind, func() (Concern, error) {
		c, err := s.aboutIssue(issue.ID, task)
		if kind == OpenBlocker && s.PhaseCounts(task.PhaseID).Unfinished() == 0 {
			c.Detail += fmt.Sprintf(" (it holds phase %d)", task.PhaseID)
		}
		return c, err
	})
}

// majorIssue leaves out that of a task in review, whose own concern names it.
func (s *survey) majorIssue(issue state.IssueRow, task record.TaskRow) error {
	plan, err := s.Plan(task.PlanID)
	if err != nil || task.Status == record.InReview || task.Status == record.Abandoned || s.led(plan, task.PhaseID) {
		return err
	}
	return s.count(MajorIssue, func() (Concern, error) {
		c, err := s.aboutIssue(issue.ID, task)
		if task.Status == record.Done {
			c.offer(remedy.ReopenTask(task.ID))
		}
		return c, err
	})
}

func (s *survey) aboutIssue(id record.NoteID, task record.TaskRow) (Concern, error) {
	n, err := s.Note(id)
	if err != nil {
		return Concern{}, err
	}
	c := aboutNote(n, task)
	c.offer(remedy.AnswerIssue(n.ID))
	return c, nil
}

func aboutNote(n *record.Note, task record.TaskRow) Concern {
	return Concern{
		PlanID: task.PlanID, PhaseID: task.PhaseID, TaskID: task.ID, NoteID: n.ID, Title: task.Title,
		Detail: record.Gist(n.Remark()), Agent: n.Author, Since: n.CreatedAt,
	}
}

func (s *survey) conflicts() error {
	for id := range s.ConflictIDs() {
		if err := s.count(SyncConflict, func() (Concern, error) { return s.conflict(id) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) conflict(id record.NoteID) (Concern, error) {
	n, err := s.Note(id)
	if err != nil {
		return Concern{}, err
	}
	task, _ := s.LookupTask(n.TaskID)
	c := aboutNote(n, task)
	c.Title = cmp.Or(task.Title, n.Conflict.Record)
	c.Detail = record.Gist(n.Conflict.Message)
	c.offer(remedy.ResolveIssue(id))
	if n.Conflict.Lost != "" {
		c.Detail += fmt.Sprintf(" (note %d has the version that gave way)", id)
		c.offer(remedy.ShowNote(id))
	}
	return c, nil
}

// unpublished is one concern, however many writes wait. A clone that only pulls is not meant to publish.
func (s *survey) unpublished() error {
	sync, err := replica.SyncStateOf(s.tracker())
	if err != nil || sync == nil || !sync.Shared || sync.Unpublished == 0 {
		return err
	}
	c := Concern{Title: fmt.Sprintf("Writes that %s lacks: %d", sync.Remote, sync.Unpublished), Next: remedy.Sync()}
	if sync.LastSync != nil {
		c.Since = *sync.LastSync
	}
	s.add(UnsentWrites, c)
	return nil
}
