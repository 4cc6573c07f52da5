package planfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// An Export is a stored plan as the spec that imports to the same plan. What an
// import would fill in by itself is left out.
type Export struct {
	Spec transfer.PlanSpec
	// Outside counts the dependencies on other plans and the relations to their tasks, which the spec cannot hold.
	Outside int
	// states holds one for each task of the spec, in order.
	states []taskState
}

// NewExport reads a plan.
func NewExport(v *workflow.View, id record.PlanID) (*Export, error) {
	plan, err := v.Plan(id)
	if err != nil {
		return nil, err
	}
	tasks, err := v.PlanTasks(id)
	if err != nil {
		return nil, err
	}
	e, rows := &Export{Spec: planSpec(plan)}, insight.PhaseSummaries(v, id)
	names, keys, lastSeq := phaseNames(rows), taskKeys(tasks), 0
	for _, row := range rows {
		phase, err := v.Phase(row.ID)
		if err != nil {
			return nil, err
		}
		spec, n := phaseSpec(phase, names), row.TaskCounts.Total()
		spec.Seq = unlessNext(phase.Seq, lastSeq)
		lastSeq = phase.Seq
		spec.Tasks = e.taskSpecs(tasks[:n], keys, names)
		tasks = tasks[n:]
		e.Outside += len(phase.DependsOn) - len(spec.Deps)
		e.Spec.Phases = append(e.Spec.Phases, spec)
	}
	return e, nil
}

func unless[T comparable](value, usual T) (none T) {
	if value == usual {
		return none
	}
	return value
}

func unlessNext(seq, last int) *int {
	if seq == last+1 {
		return nil
	}
	return &seq
}

func planSpec(p *record.Plan) transfer.PlanSpec {
	return transfer.PlanSpec{
		Title: p.Title, Slug: unless(p.Slug, record.SlugOf(p.Title)), Description: p.Description,
		Perspective: p.Perspective, By: p.CreatedBy,
		ReviewPerspectives: p.ReviewPerspectives, Review: unless(p.Review, record.ReviewRequired),
		Evidence: unless(p.Evidence, record.EvidenceStandard),
		Stamp:    p.Stamp, Reads: p.Reads,
	}
}

func phaseSpec(p *record.Phase, names map[record.PhaseID]string) transfer.PhaseSpec {
	spec := transfer.PhaseSpec{
		Key: unless(names[p.ID], strings.TrimSpace(p.Title)), Title: p.Title, Description: p.Description,
		Start: p.Start, End: p.End, Acceptance: p.Acceptance, Gates: p.Gates,
	}
	if !p.HasDefaultCap() {
		spec.MaxReviewRounds = &p.MaxReviewRounds
	}
	for _, dep := range p.DependsOn {
		if name, inPlan := names[dep]; inPlan {
			spec.Deps = append(spec.Deps, name)
		}
	}
	return spec
}

func (e *Export) taskSpecs(
	tasks []*record.Task, keys map[record.TaskID]string, names map[record.PhaseID]string,
) []transfer.TaskSpec {
	specs, lastSeq := make([]transfer.TaskSpec, len(tasks)), 0
	for i, t := range tasks {
		specs[i] = t.Spec()
		specs[i].Key = keys[t.ID]
		specs[i].Role = unless(t.Role, record.Developer)
		specs[i].Seq = unlessNext(t.Seq, lastSeq)
		specs[i].Follows = names[t.Follows]
		e.addRelations(&specs[i], t, keys)
		state := taskState{status: string(t.Status)}
		for _, dep := range t.DependsOn {
			key, inPlan := keys[dep]
			switch _, ofPhase := slices.BinarySearch(t.PhaseDeps, dep); {
			case !inPlan:
				state.outsideDeps = append(state.outsideDeps, fmt.Sprint(dep))
				e.Outside++
			case ofPhase:
				specs[i].PhaseDeps = append(specs[i].PhaseDeps, key)
			default:
				specs[i].Deps = append(specs[i].Deps, key)
			}
		}
		lastSeq = t.Seq
		e.states = append(e.states, state)
	}
	return specs
}

func (e *Export) addRelations(spec *transfer.TaskSpec, t *record.Task, keys map[record.TaskID]string) {
	keyOf := func(id record.TaskID) string {
		key, inPlan := keys[id]
		if id != 0 && !inPlan {
			e.Outside++
		}
		return key
	}
	spec.Parent = keyOf(t.Parent)
	spec.DuplicateOf = keyOf(t.DuplicateOf)
	for _, id := range t.Related {
		if key := keyOf(id); key != "" {
			spec.Related = append(spec.Related, key)
		}
	}
}

// A namer hands out names that are unique in one file.
type namer map[string]bool

func (taken namer) fresh(name string) string {
	for taken[name] {
		name += "x"
	}
	taken[name] = true
	return name
}

// phaseNames names each phase by its title, or by its position if an earlier one has that title.
func phaseNames(rows []insight.PhaseSummary) map[record.PhaseID]string {
	names, taken := map[record.PhaseID]string{}, namer{}
	for _, row := range rows {
		if title := strings.TrimSpace(row.Title); !taken[title] {
			names[row.ID] = taken.fresh(title)
		}
	}
	for i, row := range rows {
		if names[row.ID] == "" {
			names[row.ID] = taken.fresh(fmt.Sprintf("phase-%d", i+1))
		}
	}
	return names
}

// taskKeys has an entry for each task. One without a key of its own gets one only if another names it.
func taskKeys(tasks []*record.Task) map[record.TaskID]string {
	keys, taken := map[record.TaskID]string{}, namer{"": true}
	for _, t := range tasks {
		keys[t.ID] = ""
		if !taken[t.Key] {
			keys[t.ID] = taken.fresh(t.Key)
		}
	}
	for _, t := range tasks {
		for _, id := range slices.Concat(t.DependsOn, t.Related, []record.TaskID{t.Parent, t.DuplicateOf}) {
			if key, inPlan := keys[id]; inPlan && key == "" {
				keys[id] = taken.fresh(fmt.Sprintf("task-%d", id))
			}
		}
	}
	return keys
}
