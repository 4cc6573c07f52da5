package state

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func (c Catalog) indexArtifact(a *record.Artifact) {
	row := record.ArtifactRow{
		ID:      a.ID,
		PlanID:  a.PlanID,
		PhaseID: a.PhaseID,
		TaskID:  a.TaskID,
		Version: a.Version,
		Type:    a.Type,
		Title:   a.Title,
		Path:    a.Path,
	}
	c.Set(artifactKey(a), index.Pack(&row, artifactColumns))
}

func (c Catalog) unindexArtifact(a *record.Artifact) { c.Delete(artifactKey(a)) }

// Artifact returns one artifact.
func (v *View) Artifact(id record.ArtifactID) (*record.Artifact, error) {
	return loadNumbered[*record.Artifact](v, "artifact", record.ArtifactsDir, id)
}

// Artifacts lists what belongs to an owner itself, oldest first.
func (v *View) Artifacts(owner record.Owner) ([]*record.Artifact, error) {
	return lists.MapErr(lists.Collect(IDs[record.ArtifactID](v.catalog, ownerKey(owner))), v.Artifact)
}

// ArtifactsUnder lists what belongs to an owner or to anything in it, oldest
// first. The zero owner is the project.
func (v *View) ArtifactsUnder(owner record.Owner) ([]record.ArtifactRow, error) {
	rows := lists.Collect(values(v.catalog, index.Key(OwnedArtifact), unpackArtifact))
	rows = slices.DeleteFunc(rows, func(row record.ArtifactRow) bool {
		task, _ := v.LookupTask(row.TaskID)
		phase, _ := v.LookupPhase(cmp.Or(row.PhaseID, task.PhaseID))
		return owner.Task != 0 && owner.Task != task.ID || owner.Phase != 0 && owner.Phase != phase.ID ||
			owner.Plan != 0 && owner.Plan != cmp.Or(row.PlanID, phase.PlanID)
	})
	slices.SortFunc(rows, func(a, b record.ArtifactRow) int { return cmp.Compare(a.ID, b.ID) })
	return rows, v.CheckOwner(owner)
}

// ArtifactsAround lists what belongs to a task, to its phase and to its plan.
func (v *View) ArtifactsAround(t *record.Task) (rows []record.ArtifactRow) {
	for _, owner := range []record.Owner{{Task: t.ID}, {Phase: t.PhaseID}, {Plan: t.PlanID}} {
		rows = slices.AppendSeq(rows, values(v.catalog, ownerKey(owner), unpackArtifact))
	}
	return slices.DeleteFunc(rows, func(row record.ArtifactRow) bool { return row.Type == record.SkippedRecords })
}

func ownerKey(o record.Owner, more ...int64) string {
	return index.Key(OwnedArtifact, append([]int64{int64(o.Plan), int64(o.Phase), int64(o.Task)}, more...)...)
}

func artifactColumns(row *index.Row, r *record.ArtifactRow) {
	index.Int(row, &r.ID)
	index.Int(row, &r.PlanID)
	index.Int(row, &r.PhaseID)
	index.Int(row, &r.TaskID)
	index.Int(row, &r.Version)
	index.Text(row, &r.Type)
	index.Text(row, &r.Title)
	index.Text(row, &r.Path)
}

func unpackArtifact(value string) record.ArtifactRow { return index.Unpack(value, artifactColumns) }

func artifactKey(a *record.Artifact) string {
	return ownerKey(record.Owner{Plan: a.PlanID, Phase: a.PhaseID, Task: a.TaskID}, int64(a.ID))
}
