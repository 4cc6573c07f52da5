package planfile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/planfile/foreign"
)

// parseMarkdown reads a file in stint's own form, unless it shows that it was written for another tool.
func parseMarkdown(name, text string, project Project) (*File, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if lines := strings.Count(text, "\n"); lines > record.MaxImportTasks { // any of them may be a task
		return nil, errTooLarge(lines, "lines of Markdown")
	}
	if before, _, found := strings.Cut(text, "\x00"); found {
		return nil, record.Invalid.Errorf("line %d has a NUL byte, as text in UTF-16 does", strings.Count(before, "\n")+1).
			WithHint("save the whole file as UTF-8")
	}
	own := readOwnForm(text)
	if !own.signed || signsByChance(own.Spec) {
		if other := foreign.Find(text); other != nil && (isOfTool(name) || fitsBetter(other, own.Spec)) {
			return foreignFile(other.Read(name, own.Spec.Title, project())), nil
		}
		if own.Spec.HasEmptyPhase() {
			own.Guesses = append(own.Guesses,
				"it is unclear what the work is, so every list item is a task; a box marks one, as in: - [ ] Add the table")
		} else if len(own.Spec.Phases) > 1 {
			own.Guesses = append(own.Guesses,
				"every heading is a phase and every list item a task, and their order makes none wait")
		}
	} else if isOfTool(name) && own.Spec.By == "" {
		own.Guesses = append(own.Guesses, "the file has a field that only stint knows, such as key: or gate:, "+
			"so it is read in stint's own form, without its ticks, ids and order")
	}
	if own.Spec.Title == "" {
		return nil, own.Spec.Faults.Err()
	}
	return &own.File, nil
}

// signsByChance reports a file that has a line such as "depends_on:", and is not ours all the same: many of its
// headings have no task, and its dependencies name nothing.
func signsByChance(spec *transfer.PlanSpec) bool {
	const many = 5
	if spec.By != "" || lists.Count(spec.Phases, func(p transfer.PhaseSpec) bool { return len(p.Tasks) == 0 }) < many {
		return false
	}
	_, sound := phaseLinks(spec)
	return !sound
}

func foreignFile(plan foreign.Plan) *File {
	file := &File{Spec: plan.Spec, Form: Form(plan.Form), Guesses: plan.Guesses, lines: map[string]int{}}
	for i, lines := range plan.Lines {
		file.lines[phasePlace(i)] = lines.Heading
		for j, line := range lines.Tasks {
			file.lines[taskPlace(i, j)] = line
		}
	}
	return file
}

// isOfTool reports a file that lies where spec-kit, Kiro or OpenSpec keep their tasks.
func isOfTool(name string) bool {
	matches, _ := doublestar.Match("**/{specs,openspec/changes}/*/**/tasks.md", filepath.ToSlash(name)) // a sound pattern
	return matches
}

// fitsBetter weighs the two readings of a file that has no field which only stint knows.
func fitsBetter(r *foreign.Reader, own *transfer.PlanSpec) bool {
	if r.IsSure() || own.Faults != nil {
		return true
	}
	linked, sound := phaseLinks(own)
	return !sound || !linked && r.DiffersFrom(own)
}

// phaseLinks reports whether a phase has dependencies, or criteria in a file whose every heading has a list,
// and whether every dependency names something.
func phaseLinks(spec *transfer.PlanSpec) (linked, sound bool) {
	names, hasNotes := namesIn(spec), spec.HasEmptyPhase()
	for _, phase := range spec.Phases {
		linked = linked || len(phase.Tasks) > 0 && (len(phase.Deps) > 0 || len(phase.Acceptance) > 0 && !hasNotes)
		if slices.ContainsFunc(phase.Deps, func(dep string) bool { return !names[phaseName(dep)] }) {
			return false, false
		}
		for i := range phase.Tasks {
			if slices.ContainsFunc(phase.Tasks[i].Deps, func(dep string) bool { return !names[dep] }) {
				return false, false
			}
		}
	}
	return linked, true
}

// phaseName keeps the names of phases apart from the keys of tasks.
func phaseName(name string) string { return "\n" + strings.TrimSpace(name) }

// namesIn returns the keys of a plan's tasks, and the [phaseName] of each key and title of its phases.
func namesIn(spec *transfer.PlanSpec) map[string]bool {
	names := map[string]bool{}
	for _, phase := range spec.Phases {
		names[phaseName(phase.Title)] = true
		names[phaseName(phase.Key)] = true
		for i := range phase.Tasks {
			names[strings.TrimSpace(phase.Tasks[i].Key)] = true
		}
	}
	delete(names, "")
	return names
}

// signs reports a field that shows a file to be written for stint: other tools' plans have no such line.
// Every export has "By".
func (f field) signs(label, value string) bool {
	switch f.name {
	case "by", "role", "review", "evidence", "review_perspectives", "max_review_rounds", "follows_phase", "phase_deps":
		return true
	case "gates": // "Gate: test: all pass" is prose
		return label == strings.ToLower(label) || isGate(value) && strings.Contains(value, "`")
	case descriptionField, "status":
		return false
	}
	return !f.everyday() && label == strings.ToLower(label) && label != "dependencies"
}
