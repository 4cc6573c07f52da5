package transfer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// complete gives the new tasks what a plan file cannot say, and then updates the others.
func (im *backlogImport) complete(ids map[string]record.TaskID) error {
	for key, id := range ids {
		im.byKey[key].id = id
	}
	ordered, err := im.finishingOrder()
	if err != nil {
		return err
	}
	var phases []record.PhaseID
	for _, a := range ordered {
		t, err := im.Task(a.id)
		if err != nil {
			return err
		}
		if err := im.take(t, a); err != nil {
			return err
		}
		if t.Status != a.row.Status {
			phases = append(phases, t.PhaseID)
		}
	}
	return im.settlePhases(lists.SortedSet(phases))
}

// finishingOrder lists the items to take. One that finishes its task comes after those that the task waits for.
func (im *backlogImport) finishingOrder() (ordered []*arrival, _ error) {
	seen := map[*arrival]bool{}
	var visit func(a *arrival) error
	visit = func(a *arrival) error {
		if a == nil || a.Skip != "" || seen[a] {
			return nil
		}
		seen[a] = true
		if !a.isNew() && a.Status == record.Done && a.row.Status != record.Done {
			t, err := im.Task(a.id)
			if err != nil {
				return err
			}
			for _, id := range t.DependsOn {
				if err := visit(im.byKey[keyOf(im.View, id)]); err != nil {
					return err
				}
			}
		}
		ordered = append(ordered, a)
		return nil
	}
	for _, a := range im.arrivals {
		if err := visit(a); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

// take brings a task up to date with its item, and records what the source said.
func (im *backlogImport) take(t *record.Task, a *arrival) error {
	theirs, err := im.sourceVersion(a)
	if err != nil {
		return err
	}
	if err := im.addComments(a, fingerprintIn(t.Origin)); err != nil {
		return err
	}
	says := fingerprintOf(append(factsOf(im.View, theirs), a.otherFacts()...))
	if a.isNew() {
		err = im.fill(t, theirs, a)
	} else {
		says, err = im.update(t, theirs, a, says)
	}
	origin := record.Origin{Source: im.source, Said: strings.Join(says, " "), Rest: a.Rest}
	if err != nil || origin == t.Origin {
		return err
	}
	t.Origin = origin
	return im.Put(t)
}

// sourceVersion returns an item's task as the source alone would have it.
func (im *backlogImport) sourceVersion(a *arrival) (*record.Task, error) {
	t, err := im.DraftTask(record.PhaseRow{}, 0, a.Edit())
	if err != nil {
		return nil, err
	}
	t.Status = a.Status
	if closed := cmp.Or(a.ClosedAt, a.UpdatedAt, a.CreatedAt); t.Status.Finished() && !closed.IsZero() {
		t.ClosedAt = &closed
	}
	if t.Status == record.Done {
		t.ReviewedBy = "import:" + im.source
	}
	if t.Status == record.InProgress {
		t.ClaimedBy = cmp.Or(a.Holder, t.Assignee)
		t.ClaimToken = record.NewToken()
		t.ClaimedAt = new(im.Now())
		t.HeartbeatAt = new(im.Now())
	}
	if origin := im.byKey[a.FoundIn]; origin != a {
		t.FoundIn = origin.idOrNone()
	}
	t.Parent = a.parent.idOrNone()
	t.DuplicateOf = a.original.idOrNone()
	t.Related = lists.Map(a.related, (*arrival).idOrNone)
	t.DependsOn = lists.Map(a.awaits(), (*arrival).idOrNone)
	t.Links = a.Links
	return t, nil
}

// otherFacts lists what the source says that is no field of its version of the task.
func (a *arrival) otherFacts() []fact {
	facts := lists.Map(a.Comments, func(c Comment) fact { return noteFact(c.Body) })
	for _, c := range a.Comments {
		if c.ID != "" {
			facts = append(facts, commentFact(c.ID, c.Body))
		}
	}
	return append(facts, a.identity(), a.content())
}

func (im *backlogImport) fill(t, theirs *record.Task, a *arrival) error {
	copyStatus(t, theirs)
	t.CreatedAt = cmp.Or(a.CreatedAt, a.UpdatedAt, a.ClosedAt, im.Now())
	t.UpdatedAt = cmp.Or(a.UpdatedAt, a.ClosedAt, t.CreatedAt)
	t.Creator = a.Creator
	t.FoundIn = theirs.FoundIn
	return im.addLinks(t, a, nil)
}

// addLinks adds those that the source has not named before.
func (im *backlogImport) addLinks(t *record.Task, a *arrival, said fingerprint) error {
	for _, link := range a.Links {
		if said.has(fact{LinksField, link.Value}) {
			continue
		}
		if _, _, err := im.Attach(t, link); record.CodeOf(err) == record.Invalid {
			a.Warn("a link was left out: %v", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// addComments adds those that the task does not have, and has not had.
func (im *backlogImport) addComments(a *arrival, said fingerprint) error {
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
	seen := map[string]int{}
	for _, c := range a.Comments {
		seen[c.Body]++
		if seen[c.Body] <= max(had[c.Body], said.count(noteFact(c.Body))) || strings.TrimSpace(c.Body) == "" {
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
		if err := im.dropEarlierText(a, c, notes, said); err != nil {
			return err
		}
		n.CreatedAt = cmp.Or(c.At, a.UpdatedAt, a.CreatedAt, im.Now())
		im.result.Notes++
		if !a.isNew() {
			a.updated = []string{NotesField}
			im.Emit(event.New(event.Updated, record.Owner{Task: a.id}, event.NoteChange{Action: event.NoteAdded, Note: n.ID}))
		}
	}
	return nil
}

// dropEarlierText deletes the note that a comment became before it was edited at the source.
func (im *backlogImport) dropEarlierText(a *arrival, c Comment, notes []*record.Note, said fingerprint) error {
	for _, n := range notes {
		stillSaid := func(other Comment) bool { return other.Body == n.Body }
		if said.has(commentFact(c.ID, n.Body)) && !slices.ContainsFunc(a.Comments, stillSaid) {
			_, err := workflow.Rules(im.Writer).DeleteNote(n.ID)
			return err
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
		} else if counts.Done+counts.InProgress > 0 && p.Status == record.PhaseTodo {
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
