package workflow

import (
	"fmt"
	"slices"
	"strings"
)

// An ImportResult says what an import made.
type ImportResult struct {
	Plan *Plan `json:"plan"`
	// Phases and Tasks count what was added.
	Phases int `json:"phases"`
	Tasks  int `json:"tasks"`
	// IDs maps each key in the file to its task.
	IDs map[string]TaskID `json:"ids"`
	*MergeResult
}

// A MergeResult says what an import found in the plan that it was merged into.
type MergeResult struct {
	MatchedPhases int `json:"matched_phases"`
	MatchedTasks  int `json:"matched_tasks"`
	// RemovedCandidates are in the store and not in the file. They are never deleted.
	RemovedCandidates []RemovedCandidate `json:"removed_candidates"`
}

// A RemovedCandidate is a phase or a task that the file no longer has.
type RemovedCandidate struct {
	Kind  string `json:"kind"`
	ID    int64  `json:"id"`
	Title string `json:"title"`
}

// ImportPlan adds a whole plan as a draft, or reports every fault in it. With
// merge it adds only what the plan of the same slug or title lacks.
func (tx *Tx) ImportPlan(spec *PlanSpec, merge bool) (*ImportResult, error) {
	im := &planImport{Tx: tx, spec: spec, faults: slices.Clone(spec.Faults), result: ImportResult{IDs: map[string]TaskID{}}}
	for _, step := range []func() error{
		im.checkSize,
		func() error { return im.findPlan(merge) },
		im.draftRecords,
		im.resolveDeps,
		func() error { return im.faults.Err() },
		im.store,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tx.describe("import plan %s: %d phases, %d tasks", im.result.Plan.Slug, im.result.Phases, im.result.Tasks)
	return new(im.result), nil // a copy, which keeps none of the drafts alive
}

// A planImport builds every record before it stores any.
type planImport struct {
	*Tx
	spec   *PlanSpec
	faults Faults
	result ImportResult
	// existing is what the plan already holds. It is empty unless this is a merge.
	existing planContents

	phases []importedPhase
	tasks  []importedTask
}

// The record is nil where the store already has one, which is then left alone.
type (
	importedPhase struct {
		id    PhaseID
		phase *Phase
	}
	importedTask struct {
		id           TaskID
		task         *Task
		spec         *TaskSpec
		phase, index int // its place in the file
	}
)

func (t importedTask) place() string { return fmt.Sprintf("phases[%d].tasks[%d]", t.phase, t.index) }

func (im *planImport) checkSize() error {
	total := im.spec.TaskCount()
	if total > MaxImportTasks {
		return Invalid.Errorf("the plan has %d tasks, and the limit for one import is %d", total, MaxImportTasks).WithHint("split it into several plans")
	}
	im.tasks = make([]importedTask, 0, total)
	return nil
}

func (im *planImport) findPlan(merge bool) error {
	if merge {
		target, err := im.mergeTarget(im.spec)
		if err != nil {
			return err
		}
		if target != nil {
			im.result.Plan, im.existing = target, im.contentsOf(target.ID)
			im.result.MergeResult = &MergeResult{}
			return nil
		}
	}
	im.result.Plan = im.draftPlan(im.spec.edit(), im.spec.By)
	im.faults = append(im.faults, im.result.Plan.faults()...)
	if im.faults != nil {
		return nil // the other steps may find more
	}
	return im.addPlan(im.result.Plan)
}

func (im *planImport) draftRecords() error {
	im.existing.reserveKeys(im.spec)
	seq := im.existing.lastSeq
	for i := range im.spec.Phases {
		spec := &im.spec.Phases[i]
		row, matched := im.existing.takePhase(spec.Title)
		entry := importedPhase{id: row.ID}
		if !matched {
			var err error
			if entry.phase, err = im.draftPhase(im.result.Plan.ID, seq+1, spec.edit()); err != nil {
				return err
			}
			if entry.id, err = nextID[PhaseID](im.Tx, "phase"); err != nil {
				return err
			}
			entry.phase.ID, seq = entry.id, max(seq, entry.phase.Seq)
			im.faults.under(fmt.Sprintf("phases[%d]", i), entry.phase.faults())
			row = entry.phase.Row()
		}
		im.phases = append(im.phases, entry)
		if err := im.draftTasks(i, row); err != nil {
			return err
		}
	}
	return nil
}

func (im *planImport) draftTasks(phaseIndex int, phase PhaseRow) (err error) {
	seq := im.nextSeq(phase.ID)
	for i := range im.spec.Phases[phaseIndex].Tasks {
		entry := importedTask{spec: &im.spec.Phases[phaseIndex].Tasks[i], phase: phaseIndex, index: i}
		if entry.id = im.existing.takeTask(phase.ID, entry.spec); entry.id == 0 {
			if entry.task, err = im.draftTask(phase, seq, entry.spec.edit()); err != nil {
				return err
			}
			if entry.id, err = nextID[TaskID](im.Tx, "task"); err != nil {
				return err
			}
			entry.task.ID, entry.task.Key, seq = entry.id, strings.TrimSpace(entry.spec.Key), max(seq, entry.task.Seq+1)
			if faults := entry.task.faults(); faults != nil {
				im.faults.under(entry.place(), faults)
			}
		}
		im.tasks = append(im.tasks, entry)
	}
	return nil
}

func (im *planImport) store() error {
	var waiting []node
	for _, entry := range im.phases {
		if p := entry.phase; p != nil {
			im.result.Phases++
			if len(p.DependsOn) > 0 {
				waiting = append(waiting, node{phase: p.ID})
			}
			if err := im.savePhase(p, PhaseCreated, ""); err != nil {
				return err
			}
		}
	}
	tasks := make([]*Task, 0, len(im.tasks))
	for _, entry := range im.tasks {
		if t := entry.task; t != nil {
			t.UpdatedAt, tasks = im.now, append(tasks, t)
			im.emit(storedEvent{Kind: Created, Task: t.ID})
		}
	}
	im.result.Tasks = len(tasks)
	im.putTasks(tasks)
	if im.result.MergeResult != nil {
		added, err := im.finishMerge()
		if err != nil {
			return err
		}
		waiting = append(waiting, added...)
	}
	return im.checkAcyclic(waiting...)
}
