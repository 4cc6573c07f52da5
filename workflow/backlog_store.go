package workflow

import (
	"cmp"
	"fmt"
	"strings"
)

// complete gives the tasks what a plan file cannot say.
func (im *backlogImport) complete(ids map[string]TaskID) error {
	for key, id := range ids {
		im.byKey[key].id = id
	}
	var phases []PhaseID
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
			err = im.addNewEdges(t, a)
		}
		if err := cmp.Or(err, im.addComments(a)); err != nil {
			return err
		}
	}
	return im.settlePhases(sortedSet(phases))
}

func (im *backlogImport) fill(t *Task, a *arrival) error {
	t.Status, t.CreatedAt = a.Status, cmp.Or(a.CreatedAt, a.UpdatedAt, im.now)
	if t.UpdatedAt = cmp.Or(a.UpdatedAt, t.CreatedAt); t.Status == Done {
		t.ReviewedBy = "import:" + im.source
	}
	if origin := im.byKey[a.FoundIn]; origin != nil && origin != a {
		t.FoundIn = origin.id
	}
	for _, link := range a.Links {
		if _, _, err := im.attach(t, link); CodeOf(err) == Invalid {
			a.Warn("a link was left out: %v", err)
		} else if err != nil {
			return err
		}
	}
	return im.put(t)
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
		if had[c.Body]--; had[c.Body] >= 0 || strings.TrimSpace(c.Body) == "" {
			continue
		}
		n, err := im.addNote(NewNote{Task: a.id, Author: cmp.Or(c.Author, im.source), Body: c.Body})
		if CodeOf(err) == Invalid {
			a.Warn("a comment was left out: %v", err)
			continue
		}
		if err != nil {
			return err
		}
		n.CreatedAt = cmp.Or(c.At, a.UpdatedAt, a.CreatedAt, im.now)
		if im.result.Notes++; !a.isNew() {
			im.emit(storedEvent{Kind: Updated, Task: a.id, Payload: fmt.Sprintf("note:%d", n.ID)})
		}
	}
	return nil
}

// settlePhases gives phases the statuses that their tasks imply.
func (im *backlogImport) settlePhases(ids []PhaseID) error {
	phases, err := loadEach(ids, im.Phase)
	for _, p := range phases {
		counts, to := im.PhaseCounts(p.ID), p.Status
		if counts.Unfinished() == 0 && !p.NeedsReview() {
			to = PhaseDone
		} else if counts.Done > 0 {
			to = PhaseInProgress
		}
		if to != p.Status {
			err = cmp.Or(err, im.movePhase(p, to))
		}
	}
	return err
}

// addNewEdges makes a task of an earlier import wait for those that have just come.
func (im *backlogImport) addNewEdges(t *Task, a *arrival) error {
	for _, e := range a.edges {
		if e.kind == storedEdge {
			continue
		}
		if _, err := im.AddDep(t.ID, e.on.id); err != nil {
			return err
		}
	}
	return nil
}
