package transfer

import (
	"cmp"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// complete gives the tasks what a plan file cannot say.
func (im *backlogImport) complete(ids map[string]record.TaskID) error {
	for key, id := range ids {
		im.byKey[key].id = id
	}
	var phases []record.PhaseID
	for _, a := range im.arrivals {
		if a.Skip != "" {
			continue
		}
		t, err := im.Task(a.id)
		if err != nil {
			return err
		}
		if a.isNew() {
			phases = append(phases, t.PhaseID)
			err = im.fill(t, a)
		} else {
			err = im.connect(t, a)
		}
		if err != nil {
			return err
		}
		if err := im.addComments(a); err != nil {
			return err
		}
	}
	return im.settlePhases(lists.SortedSet(phases))
}

func (im *backlogImport) fill(t *record.Task, a *arrival) error {
	t.Status = a.Status
	t.CreatedAt = cmp.Or(a.CreatedAt, a.UpdatedAt, im.Now())
	t.UpdatedAt = cmp.Or(a.UpdatedAt, t.CreatedAt)
	t.Creator = a.Creator
	t.ClosedAt = nil
	if closed := cmp.Or(a.ClosedAt, a.UpdatedAt, a.CreatedAt); t.Status.Finished() && !closed.IsZero() {
		t.ClosedAt = &closed
	}
	if t.Status == record.Done {
		t.ReviewedBy = "import:" + im.source
	}
	if origin := im.byKey[a.FoundIn]; origin != nil && origin != a {
		t.FoundIn = origin.id
	}
	for _, link := range a.Links {
		if _, _, err := im.Attach(t, link); record.CodeOf(err) == record.Invalid {
			a.Warn("a link was left out: %v", err)
		} else if err != nil {
			return err
		}
	}
	return im.Put(t)
}

// addComments adds those that the task does not have yet.
func (im *backlogImport) addComments(a *arrival) error {
	notes, _, err := im.Notes(a.id, 0)
	if err != nil {
		return err
	}
	had := map[string]int{}
	for _, n := range notes {
		had[n.Body]++
	}
	for _, body := range im.dropped.notes[a.id] {
		had[body]++
	}
	for _, c := range a.Comments {
		had[c.Body]--
		if had[c.Body] >= 0 || strings.TrimSpace(c.Body) == "" {
			continue
		}
		n, err := im.AddNote(record.NewNote{Task: a.id, Author: cmp.Or(c.Author, im.source), Body: c.Body})
		if record.CodeOf(err) == record.Invalid {
			a.Warn("a comment was left out: %v", err)
			continue
		}
		if err != nil {
			return err
		}
		n.CreatedAt = cmp.Or(c.At, a.UpdatedAt, a.CreatedAt, im.Now())
		im.result.Notes++
		if !a.isNew() {
			im.Emit(event.New(event.Updated, record.Owner{Task: a.id}, event.NoteChange{Action: event.NoteAdded, Note: n.ID}))
		}
	}
	return nil
}

// settlePhases gives phases the statuses that their tasks imply.
func (im *backlogImport) settlePhases(ids []record.PhaseID) error {
	phases, err := lists.MapErr(ids, im.Phase)
	if err != nil {
		return err
	}
	for _, p := range phases {
		counts, to := im.PhaseCounts(p.ID), p.Status
		if counts.Unfinished() == 0 && !p.NeedsReview() {
			to = record.PhaseDone
		} else if counts.Done > 0 {
			to = record.PhaseInProgress
		}
		if to != p.Status {
			if err := im.MovePhase(p, to); err != nil {
				return err
			}
		}
	}
	return nil
}

// connect makes a task of an earlier import wait for those that have just come, or be part of one.
func (im *backlogImport) connect(t *record.Task, a *arrival) error {
	if err := im.addNewParent(t, a); err != nil {
		return err
	}
	for _, e := range a.edges {
		if e.kind == storedEdge {
			continue
		}
		if _, err := workflow.Rules(im.Writer).AddDep(t.ID, e.on.id); err != nil {
			return err
		}
	}
	return nil
}
