package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/stint/stint/internal/parallel"
)

// highestID is the last integer that every reader of JSON keeps exact.
const highestID = 1<<53 - 1

// A Restored accounts for every record of an export: each is one of Records or of Skipped.
type Restored struct {
	// Records counts what was added, and Plans and Tasks two kinds of that.
	Records int `json:"records"`
	Plans   int `json:"plans"`
	Tasks   int `json:"tasks"`
	// IDs maps the id that a task has in the file to its id here, if that differs.
	IDs      map[TaskID]TaskID `json:"ids"`
	Skipped  []Remark          `json:"skipped"`
	Warnings []Remark          `json:"warnings"`
}

// Restore adds the records of an export that the store lacks, and changes none
// that it has. A store that is unused and unshared takes them with their ids;
// any other numbers them anew. The commands in them stay untrusted.
func (tx *Tx) Restore(e *Export) (*Restored, error) {
	lines, err := parallel.Map(e.lines, exportLine.decode)
	if err != nil {
		return nil, err
	}
	r := &restoration{Tx: tx, export: e, lines: lines, result: Restored{IDs: map[TaskID]TaskID{}}, plans: map[PlanID]bool{}}
	if r.unused, err = tx.unused(); err != nil {
		return nil, err
	}
	number := r.renumber
	if r.unused {
		number = r.keepIDs
	}
	for _, step := range []func() error{r.checkIdentities, number, r.store, r.check, r.makeRoom} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tx.describe("import %d records", r.result.Records)
	return &r.result, nil
}

// unused reports whether every id is free, here and in any other clone.
func (tx *Tx) unused() (bool, error) {
	own, err := tx.ownClone()
	spent, unread := tx.spentIDs()
	clones, unlisted := tx.snapshot.Files(clonesDir)
	settings, unset := tx.tracker.CloneSettings()
	if err := cmp.Or(err, unread, unlisted, unset); err != nil {
		return false, err
	}
	return len(spent) == 0 && len(clones) == 1 && clones[0].Path == own.path() && !settings.Pulled && !settings.Shared, nil
}

type restoration struct {
	*Tx
	export *Export
	unused bool
	// lines holds what is still to be added.
	lines  []decodedLine
	result Restored
	// plans holds those that were added.
	plans map[PlanID]bool
}

// An identity is a numbered record or a link.
type identity struct {
	kind string
	id   int64
	uid  string
}

// identitiesOf returns a record's own identity, if it has one, and then those of its links.
func identitiesOf(r record) []identity {
	switch r := r.(type) {
	case *Plan:
		return []identity{{"plan", int64(r.ID), r.UID}}
	case *Phase:
		return []identity{{"phase", int64(r.ID), r.UID}}
	case *Note:
		return []identity{{"note", int64(r.ID), r.UID}}
	case *Artifact:
		return []identity{{"artifact", int64(r.ID), r.UID}}
	case *Task:
		all := []identity{{"task", int64(r.ID), r.UID}}
		for _, link := range r.Links {
			all = append(all, identity{"link", int64(link.ID), link.UID})
		}
		return all
	}
	return nil
}

func (r *restoration) checkIdentities() error {
	var faults Faults
	seen := map[identity]bool{}
	for _, line := range r.lines {
		for _, i := range identitiesOf(line.record) {
			byID, byUID := identity{kind: i.kind, id: i.id}, identity{kind: i.kind, uid: i.uid}
			if i.id < 1 || i.id > highestID || i.uid == "" || seen[byID] || seen[byUID] {
				faults.Add(line.record.path(), "%s %d needs an id and a uid of its own", i.kind, i.id)
			}
			seen[byID], seen[byUID] = true, true
		}
	}
	return faults.Err()
}

// keepIDs makes this clone the owner of every id that the export's store had given out.
func (r *restoration) keepIDs() error {
	spent := map[string][]idSpan{}
	for _, line := range r.lines {
		for _, i := range identitiesOf(line.record) {
			spent[i.kind] = append(spent[i.kind], idSpan{i.id, i.id})
		}
	}
	own, err := r.ownClone()
	if err != nil {
		return err
	}
	for _, kind := range idKinds {
		stated := r.export.header.Spent[kind]
		if slices.ContainsFunc(stated, func(s idSpan) bool { return s[0] < 1 || s[1] < s[0] || s[1] > highestID }) {
			return Invalid.Errorf("the header's spent_ids of %ss are not ranges of ids", kind)
		}
		for _, span := range joinSpans(slices.Concat(spent[kind], stated)) {
			if span[0] == 1 {
				own.IDs[kind] = nil // it takes the place of the first block
			}
			own.IDs[kind] = append(own.IDs[kind], idRange{First: span[0], Last: blockOf(span[1]).Last, Next: span[1] + 1})
		}
	}
	return r.put(own)
}

// renumber drops the records that the store has under their uids, and gives the others new ids.
func (r *restoration) renumber() error {
	known, err := r.idsByUID()
	if err != nil {
		return err
	}
	moves := map[identity]int64{}
	r.lines = slices.DeleteFunc(r.lines, func(line decodedLine) bool {
		for n, i := range identitiesOf(line.record) {
			id, has := known[identity{kind: i.kind, uid: i.uid}]
			if !has && err == nil {
				id, err = nextID[int64](r.Tx, i.kind)
			}
			if moves[identity{kind: i.kind, id: i.id}] = id; has && n == 0 {
				r.skip(line.record, fmt.Sprintf("the store has it, as %s %d", i.kind, id))
				return true
			}
			if i.kind == "task" && id != i.id {
				r.result.IDs[TaskID(i.id)] = TaskID(id)
			}
		}
		return false
	})
	for _, line := range r.lines {
		rewriteIDs(line.record, func(kind string, id int64) int64 { return moves[identity{kind: kind, id: id}] })
	}
	return err
}

func (v *View) idsByUID() (map[identity]int64, error) {
	known := map[identity]int64{}
	files, err := v.snapshot.Files("")
	if err != nil {
		return nil, err
	}
	return known, eachChange(v.tracker.store, files, func(_ string, _, stored record) {
		if all := identitiesOf(stored); all != nil {
			known[identity{kind: all[0].kind, uid: all[0].uid}] = all[0].id
		}
	})
}

func (r *restoration) skip(skipped record, reason string) {
	r.result.Skipped = append(r.result.Skipped, Remark{nameAt(skipped.path()), reason})
}

func (r *restoration) store() error {
	for _, line := range r.lines {
		path := line.record.path()
		if taken, err := r.taken(line.record); err != nil {
			return err
		} else if taken {
			r.skip(line.record, "the store has its own")
			continue
		}
		r.announce(line.record)
		r.stored[path] = line.unknown
		if faults := line.record.faults(); faults != nil {
			var placed Faults
			placed.under(nameAt(path), faults)
			return placed.Err()
		}
		r.putChecked(line.record)
		r.result.Records++
	}
	return nil
}

// taken reports whether the store has a record of its own in the place of an
// unnumbered one. The project that init made gives way, until it has settings.
func (r *restoration) taken(next record) (bool, error) {
	if identitiesOf(next) != nil {
		return false, nil
	}
	if next.path() == projectPath && r.unused {
		p, err := r.Project()
		return err != nil || !sameJSON(p, &Project{UID: p.UID, Name: p.Name, Description: p.Description, CreatedAt: p.CreatedAt}), err
	}
	_, err := r.snapshot.Read(next.path())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
}

// announce logs a record's arrival, and gives a plan a slug that is free.
func (r *restoration) announce(next record) {
	switch next := next.(type) {
	case *Project:
		r.emit(storedEvent{Kind: ConfigChanged, Payload: "project"})
	case *Plan:
		if _, taken := r.catalog.planWithSlug(next.Slug); taken {
			slug := r.freeSlug(next.Slug)
			r.result.Warnings = append(r.result.Warnings, Remark{nameAt(next.path()), fmt.Sprintf("the slug %s is taken, so it has %s", next.Slug, slug)})
			next.Slug = slug
		}
		r.plans[next.ID] = true
		r.result.Plans++
		r.emit(storedEvent{Kind: PlanCreated, Plan: next.ID, Payload: next.Slug})
	case *Phase:
		r.emit(storedEvent{Kind: PhaseCreated, Phase: next.ID})
	case *Task:
		r.result.Tasks++
		r.emit(storedEvent{Kind: Created, Task: next.ID})
	}
}

// check refuses records that do not fit together, or that would pass a gate
// without its review. An unedited export vouches for the plans that it brings
// whole: their terms may have changed since their tasks were finished.
func (r *restoration) check() error {
	faults := r.CheckChanges()
	if faults != nil {
		return faults.Err()
	}
	for _, line := range r.lines {
		id := planOf(line.record)
		if id == 0 || r.plans[id] && !r.export.edited {
			continue
		}
		plan, err := r.Plan(id)
		if err != nil {
			return err
		}
		if problem := skippedGate(line.record, plan); problem != "" {
			faults.Add(nameAt(line.record.path()), "%s", problem)
		}
	}
	return faults.Err()
}

func planOf(r record) PlanID {
	switch r := r.(type) {
	case *Plan:
		return r.ID
	case *Phase:
		return r.PlanID
	case *Task:
		return r.PlanID
	}
	return 0
}

func skippedGate(r record, plan *Plan) string {
	switch r := r.(type) {
	case *Plan:
		if r.ApprovedAt != nil && r.gateStatus() != PlanApproved {
			return "it was approved without the approval of each perspective"
		}
	case *Phase:
		if r.Status == PhaseDone && r.NeedsReview() && r.ReviewedBy == "" {
			return "it is done without its acceptance review"
		}
	case *Task:
		if (r.Status == InProgress || r.Status == InReview) && plan.ApprovedAt == nil {
			return "work on it has begun, in a plan that was never approved"
		}
		reviewed := r.ReviewedBy != "" && r.ReviewedBy != r.ClaimedBy
		if r.Status == Done && r.Role == Developer && plan.Review != ReviewNone && !reviewed {
			return "it is done without a review"
		}
	}
	return ""
}

// makeRoom does for a task that joins a plan of the store what creating it would.
func (r *restoration) makeRoom() error {
	for _, line := range r.lines {
		if t, ok := line.record.(*Task); ok && !r.plans[t.PlanID] && !t.Status.Finished() {
			if err := r.settleIn(t); err != nil {
				return err
			}
		}
	}
	return nil
}
