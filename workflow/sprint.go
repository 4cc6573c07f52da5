package workflow

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/record"
)

// A Carry says where the unfinished tasks of a sprint go: to a phase, to the next sprint, or if it is zero nowhere.
type Carry struct {
	To   record.PhaseID
	Next bool
}

// Leftovers are the unfinished tasks of a sprint or a plan that has ended.
type Leftovers struct {
	// Tasks are as they stand now, and CarriedTo is the phase that got them, if one did.
	Tasks     []record.TaskLine `json:"leftovers"`
	CarriedTo *record.PhaseRow  `json:"carried_to,omitempty"`
}

// EndSprint makes today the last day of a phase, unless that has passed, and carries its unfinished tasks over.
// A phase that has none left is then done, or in review.
func (tx *Tx) EndSprint(id record.PhaseID, carry Carry) (*record.Phase, Leftovers, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, Leftovers{}, err
	}
	ids := unfinished(tx.TasksIn(id))
	if carry.To == id {
		return nil, Leftovers{}, record.Invalid.Errorf("phase %d cannot carry its tasks to itself", id)
	}
	if carry.Next && carry.To == 0 && len(ids) > 0 {
		if carry.To, err = tx.nextSprint(p); err != nil {
			return nil, Leftovers{}, err
		}
	}
	left, err := tx.carry(ids, carry.To)
	if err == nil {
		err = tx.closeSprint(p)
	}
	tx.raw.Describe("end phase %d: %s", p.ID, p.Title)
	return p, left, err
}

func unfinished(rows iter.Seq[record.TaskRow]) (ids []record.TaskID) {
	for row := range rows {
		if !row.Status.Finished() {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

// carry moves tasks to a phase, unless that is zero.
func (tx *Tx) carry(ids []record.TaskID, to record.PhaseID) (left Leftovers, err error) {
	if to != 0 {
		if _, err := tx.Each("move", ids, func(id record.TaskID) (*record.Task, error) { return tx.MoveTask(id, to) }); err != nil {
			return left, err
		}
		row, err := tx.PhaseRow(to)
		if err != nil {
			return left, err
		}
		left.CarriedTo = &row
	}
	left.Tasks = record.LinesOf(tx.TaskRows(ids))
	return left, nil
}

func (tx *Tx) closeSprint(p *record.Phase) error {
	var edit record.PhaseEdit
	if today := record.DateOf(tx.Now()); p.End == "" || today < p.End {
		edit.Start, edit.End = new(min(p.Start, today)), &today
	}
	var status *record.PhaseStatus
	if tx.PhaseCounts(p.ID).Unfinished() == 0 && !p.NeedsReview() {
		status = new(record.PhaseDone)
	}
	if _, err := tx.UpdatePhase(p.ID, edit, status); err != nil || status != nil || p.Status == record.PhaseDone {
		return err
	}
	return rollup.Phase(tx.raw, p.ID, 0)
}

// nextSprint returns the open sprint of the plan that starts soonest after one, or for a phase without dates the
// open phase that follows it. If there is none it adds a sprint of the same length and terms.
func (tx *Tx) nextSprint(p *record.Phase) (record.PhaseID, error) {
	var next record.PhaseRow
	today, passed := record.DateOf(tx.Now()), false
	for row := range tx.Phases(p.PlanID) {
		passed = passed || row.ID == p.ID
		if row.ID == p.ID || row.Status == record.PhaseDone || row.End != "" && row.End < today {
			continue
		}
		if !p.Row().IsSprint() && passed {
			return row.ID, nil
		}
		if p.Row().IsSprint() && row.Day() > p.Row().Day() && (next.ID == 0 || row.Day() < next.Day()) {
			next = row
		}
	}
	if next.ID != 0 {
		return next.ID, nil
	}
	edit := record.PhaseEdit{Title: new(nextTitle(p.Title))}
	if p.Start != "" && p.End != "" {
		start := today.Plus(1)
		if p.End < today { // it is ended late, and the next has begun
			start = today
		}
		edit.Start, edit.End = &start, new(start.Plus(p.End.DaysSince(p.Start)))
	}
	return tx.addSuccessor(p, p.PlanID, edit)
}

// addSuccessor adds a phase that asks for the same review and gates as another, whose tasks it is to take.
func (tx *Tx) addSuccessor(p *record.Phase, plan record.PlanID, edit record.PhaseEdit) (record.PhaseID, error) {
	edit.Acceptance, edit.MaxReviewRounds = &p.Acceptance, &p.MaxReviewRounds
	added, err := tx.CreatePhase(plan, edit)
	if err != nil {
		return 0, err
	}
	added.Gates = slices.Clone(p.Gates) // which are copies, and so not made trusted
	return added.ID, tx.raw.Put(added)
}

// nextTitle counts on from "Sprint 12" to "Sprint 13", and from "Launch" to "Launch 2".
func nextTitle(title string) string {
	stem := strings.TrimRight(title, "0123456789")
	n, err := strconv.Atoi(title[len(stem):])
	if err != nil {
		return title + " 2"
	}
	return fmt.Sprintf("%s%0*d", stem, len(title)-len(stem), n+1)
}

// EndPlan archives a plan, and moves its unfinished tasks to another plan unless that is zero.
func (tx *Tx) EndPlan(id, carryTo record.PlanID, reason string) (p *record.Plan, left Leftovers, err error) {
	if carryTo == id {
		return nil, left, record.Invalid.Errorf("a plan cannot carry its tasks to itself")
	}
	// It is archived first, or losing its last unfinished task would make it count as completed.
	if p, err = tx.ArchivePlan(id, reason); err != nil {
		return nil, left, err
	}
	ids := unfinished(tx.Tasks(record.TaskFilter{Plan: id}))
	if carryTo != 0 {
		if err := tx.carryPhases(id, carryTo, ids); err != nil {
			return nil, left, err
		}
	}
	tx.raw.Describe("archive plan %s: %s", p.Slug, p.Title)
	return p, Leftovers{Tasks: record.LinesOf(tx.TaskRows(ids))}, nil
}

// carryPhases moves some tasks of a plan to another. Each of their phases gets a successor there, which waits
// for the successors of those that it waited for.
func (tx *Tx) carryPhases(from, to record.PlanID, ids []record.TaskID) error {
	phases, err := lists.MapErr(lists.Collect(tx.Phases(from)), func(row record.PhaseRow) (*record.Phase, error) { return tx.Phase(row.ID) })
	if err != nil {
		return err
	}
	phases = slices.DeleteFunc(phases, func(p *record.Phase) bool { return tx.PhaseCounts(p.ID).Unfinished() == 0 })
	successors := map[record.PhaseID]record.PhaseID{}
	for _, p := range phases {
		if successors[p.ID], err = tx.addSuccessor(p, to, record.PhaseEdit{Title: &p.Title, Description: &p.Description}); err != nil {
			return err
		}
	}
	for _, p := range phases {
		deps := lists.Without(lists.Map(p.DependsOn, func(id record.PhaseID) record.PhaseID { return successors[id] }), 0)
		if _, err := tx.UpdatePhase(successors[p.ID], record.PhaseEdit{DependsOn: &deps}, nil); err != nil {
			return err
		}
	}
	_, err = tx.Each("move", ids, func(id record.TaskID) (*record.Task, error) {
		row, _ := tx.LookupTask(id)
		return tx.MoveTask(id, successors[row.PhaseID])
	})
	return err
}
