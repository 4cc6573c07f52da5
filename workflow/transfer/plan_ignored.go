package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// listIgnored tells where the file differs from the phases and tasks that a merge leaves as they are.
func (im *planImport) listIgnored() error {
	for i, entry := range im.phases {
		if entry.phase == nil {
			if err := im.comparePhase(entry.id, &im.spec.Phases[i]); err != nil {
				return err
			}
		}
	}
	for _, entry := range im.tasks {
		if entry.task == nil {
			if err := im.compareTask(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (im *planImport) comparePhase(id record.PhaseID, spec *PhaseSpec) error {
	p, err := im.Phase(id)
	if err != nil {
		return err
	}
	written, err := im.DraftPhase(p.PlanID, p.Seq, spec.edit())
	if record.CodeOf(err) == record.Invalid {
		im.ignore(record.Owner{Phase: id}, []string{"fields"})
		return nil
	}
	if err != nil {
		return err
	}
	termsOf := func(p *record.Phase) jsonx.Object {
		return jsonx.ObjectOf(PhaseSpec{
			Description: p.Description, Start: p.Start, End: p.End, Acceptance: p.Acceptance, Gates: p.Gates,
		})
	}
	im.ignore(record.Owner{Phase: id}, differences(termsOf(written), termsOf(p)))
	return nil
}

func (im *planImport) compareTask(entry importedTask) error {
	t, err := im.Task(entry.id)
	if err != nil {
		return err
	}
	phase, _ := im.LookupPhase(t.PhaseID)
	written, err := im.DraftTask(phase, t.Seq, entry.spec.Edit())
	if record.CodeOf(err) == record.Invalid {
		im.ignore(record.Owner{Task: t.ID}, []string{"fields"})
		return nil
	}
	if err != nil {
		return err
	}
	fields := differences(jsonx.ObjectOf(written.Spec()), jsonx.ObjectOf(t.Spec()))
	isNew := func(id record.TaskID) bool { return !lists.HasSorted(t.DependsOn, id) }
	if slices.ContainsFunc(im.tasksKeyed(entry, "deps", entry.spec.Deps), isNew) {
		fields = append(fields, "deps")
	}
	im.ignore(record.Owner{Task: t.ID}, fields)
	return nil
}

// differences names the fields in which a file differs from the store. That the file omits a field counts only if
// it defines the work, since the others, such as an assignee, are commonly set here.
func differences(written, stored jsonx.Object) []string {
	terms := []string{"description", "acceptance", "acceptance_check", "gates", "scope"}
	return slices.DeleteFunc(jsonx.Changed(stored, written), func(name string) bool {
		return written.Get(name) == nil && !slices.Contains(terms, name)
	})
}

func (im *planImport) ignore(known record.Owner, fields []string) {
	if len(fields) == 0 {
		return
	}
	noun, id, _ := strings.Cut(known.String(), " ")
	im.result.Ignored = append(im.result.Ignored, fmt.Sprintf("%s keeps its %s, though the file differs: stint %s update %s",
		known, strings.Join(fields, ", "), noun, id))
}
