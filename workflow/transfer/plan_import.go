package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// An ImportResult says what an import made.
type ImportResult struct {
	Plan *record.Plan `json:"plan"`
	// Phases and Tasks count what was added.
	Phases int `json:"phases"`
	Tasks  int `json:"tasks"`
	// IDs maps each key in the file to its task.
	IDs map[string]record.TaskID `json:"ids"`
	*MergeResult
	// Outline is for a dry run.
	Outline *Outline `json:"outline,omitempty"`
	// Earlier is the slug of a plan that came from the same file, if this one is a second.
	Earlier string `json:"-"`
}

// A MergeResult says what an import found in the plan that it was merged into.
type MergeResult struct {
	MatchedPhases int `json:"matched_phases"`
	MatchedTasks  int `json:"matched_tasks"`
	// RemovedCandidates are in the store and not in the file. They are kept.
	RemovedCandidates []RemovedCandidate `json:"removed_candidates"`
	// Followed says what became of each task that another tool's file has changed or dropped.
	Followed []string `json:"followed,omitempty"`
	// Ignored says where any other file differs from a phase or a task that is left as it is.
	Ignored []string `json:"ignored,omitempty"`
}

// A RemovedCandidate is a phase or a task that the file no longer has.
type RemovedCandidate struct {
	Kind  string `json:"kind"`
	ID    int64  `json:"id"`
	Title string `json:"title"`
	// ToDo is set for a task that is not finished.
	ToDo bool `json:"-"`
}

// ImportPlan adds a whole plan as a draft, or reports every fault in it. With
// merge it adds only what the plan of the same slug or title lacks.
func ImportPlan(rules *workflow.Tx, spec *PlanSpec, merge bool) (*ImportResult, error) {
	tx := rules.State(state.Key{})
	im := &planImport{
		Writer: tx, rules: rules, spec: spec,
		faults: slices.Clone(spec.Faults), result: ImportResult{IDs: map[string]record.TaskID{}},
	}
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
	tx.Describe("import plan %s: %s, %s", im.result.Plan.Slug,
		text.Count(im.result.Phases, "phase"), text.Count(im.result.Tasks, "task"))
	return new(im.result), nil // a copy, which keeps none of the drafts alive
}

// A planImport builds every record before it stores any.
type planImport struct {
	*state.Writer
	rules  *workflow.Tx
	spec   *PlanSpec
	faults record.Faults
	result ImportResult
	// existing is what the plan already holds. It is empty unless this is a merge.
	existing planContents

	phases []importedPhase
	tasks  []importedTask
}

// The record is nil where the store already has one, which is then left alone.
type (
	importedPhase struct {
		id    record.PhaseID
		phase *record.Phase
	}
	importedTask struct {
		id           record.TaskID
		task         *record.Task
		spec         *TaskSpec
		phase, index int // its place in the file
	}
)

func (t importedTask) place() string { return fmt.Sprintf("phases[%d].tasks[%d]", t.phase, t.index) }

func (im *planImport) checkSize() error {
	total := im.spec.TaskCount()
	if total > record.MaxImportTasks {
		return record.Invalid.Errorf("the plan has %d tasks, and the limit for one import is %d", total, record.MaxImportTasks).
			WithHint("split it into several plans")
	}
	im.tasks = make([]importedTask, 0, total)
	return nil
}

func (im *planImport) findPlan(merge bool) error {
	if merge {
		target, err := mergeTarget(im.View, im.spec)
		if err != nil {
			return err
		}
		if target != nil {
			im.result.Plan = target
			im.existing = contentsOf(im.View, target.ID)
			im.result.MergeResult = &MergeResult{}
			if im.followsFile() {
				im.existing.followEdits(im.spec)
			}
			return nil
		}
	}
	earlier, err := planFrom(im.View, im.spec.File)
	if err != nil {
		return err
	}
	if earlier != nil {
		im.result.Earlier = earlier.Slug
	}
	im.result.Plan = im.DraftPlan(im.spec.edit(), im.spec.By)
	im.result.Plan.File = im.spec.File
	im.faults = append(im.faults, im.result.Plan.Faults()...)
	if im.faults != nil {
		return nil // the other steps may find more
	}
	return im.AddPlan(im.result.Plan)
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
			entry.phase, err = im.DraftPhase(im.result.Plan.ID, seq+1, spec.edit())
			if err != nil {
				return err
			}
			entry.id, err = state.NextID[record.PhaseID](im.Writer, "phase")
			if err != nil {
				return err
			}
			entry.phase.ID = entry.id
			if im.spec.allTicked(spec) {
				entry.phase.Status = record.PhaseDone
			}
			seq = max(seq, entry.phase.Seq)
			im.faults.Under(fmt.Sprintf("phases[%d]", i), entry.phase.Faults())
			row = entry.phase.Row()
		}
		im.phases = append(im.phases, entry)
		if err := im.draftTasks(i, row); err != nil {
			return err
		}
	}
	return nil
}

func (im *planImport) draftTasks(phaseIndex int, phase record.PhaseRow) (err error) {
	seq := im.NextSeq(phase.ID)
	for i := range im.spec.Phases[phaseIndex].Tasks {
		entry := importedTask{spec: &im.spec.Phases[phaseIndex].Tasks[i], phase: phaseIndex, index: i}
		entry.id = im.existing.takeTask(phase.ID, entry.spec)
		if entry.id == 0 {
			entry.task, err = im.DraftTask(phase, seq, entry.spec.Edit())
			if err != nil {
				return err
			}
			entry.id, err = state.NextID[record.TaskID](im.Writer, "task")
			if err != nil {
				return err
			}
			entry.task.ID = entry.id
			entry.task.Key = strings.TrimSpace(entry.spec.Key)
			if im.spec.Foreign {
				entry.task.Origin = record.Origin{Source: record.PlanFileSource, Said: wordingOf(entry.task)}
			}
			if im.spec.Ticked[entry.task.Key] {
				im.tick(entry.task)
			}
			seq = max(seq, entry.task.Seq+1)
			if faults := entry.task.Faults(); faults != nil {
				im.faults.Under(entry.place(), faults)
			}
		}
		im.tasks = append(im.tasks, entry)
	}
	return nil
}

func (im *planImport) store() error {
	var waiting []state.Node
	for _, entry := range im.phases {
		if p := entry.phase; p != nil {
			im.result.Phases++
			if len(p.DependsOn) > 0 {
				waiting = append(waiting, state.Node{Phase: p.ID})
			}
			if err := im.SavePhase(p, event.PhaseCreated, nil); err != nil {
				return err
			}
		}
	}
	tasks := make([]*record.Task, 0, len(im.tasks))
	for _, entry := range im.tasks {
		if t := entry.task; t != nil {
			t.UpdatedAt = im.Now()
			tasks = append(tasks, t)
			im.Emit(event.New(event.Created, record.Owner{Task: t.ID}, nil))
		}
	}
	im.result.Tasks = len(tasks)
	im.PutTasks(tasks)
	if im.result.MergeResult != nil {
		added, err := im.finishMerge()
		if err != nil {
			return err
		}
		waiting = append(waiting, added...)
	}
	return im.CheckAcyclic(waiting...)
}
