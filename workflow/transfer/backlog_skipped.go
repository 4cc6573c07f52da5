package transfer

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// keepSkipped stores the records that did not become tasks, one to a line, so that an export can hand them back.
// They replace those of the last import, if there are any.
func (im *backlogImport) keepSkipped() error {
	bodies := im.skippedBodies()
	kept, err := skippedIn(im.View, im.plan.ID, im.source)
	if err != nil || len(bodies) == 0 {
		return err
	}
	rules := workflow.Rules(im.Writer)
	for i := range max(len(bodies), len(kept)) {
		switch {
		case i >= len(bodies):
			_, err = rules.RemoveArtifact(kept[i].ID)
		case i >= len(kept):
			_, err = rules.AddArtifact(record.Owner{Plan: im.plan.ID},
				workflow.ArtifactEdit{Type: new(record.SkippedRecords), Title: &im.source, Body: &bodies[i]})
		default:
			_, err = rules.UpdateArtifact(kept[i].ID, workflow.ArtifactEdit{Body: &bodies[i]})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// skippedBodies shares the records out among as few texts as can hold them.
func (im *backlogImport) skippedBodies() (bodies []string) {
	var body strings.Builder
	for _, a := range im.arrivals {
		gone := im.byKey[a.Key] != a || slices.Contains(im.plan.Dropped, a.Key) // superseded, or deleted here
		if a.present() || a.Raw == "" || len(a.Raw) >= record.MaxText || gone {
			continue
		}
		if body.Len()+len(a.Raw) >= record.MaxText {
			bodies = append(bodies, body.String())
			body.Reset()
		}
		body.WriteString(a.Raw + "\n")
	}
	if body.Len() > 0 {
		bodies = append(bodies, body.String())
	}
	return bodies
}

// skippedIn returns the artifacts in which a plan keeps a source's skipped records.
func skippedIn(v *workflow.View, plan record.PlanID, source string) ([]*record.Artifact, error) {
	artifacts, err := v.Artifacts(record.Owner{Plan: plan})
	return slices.DeleteFunc(artifacts, func(a *record.Artifact) bool {
		return a.Type != record.SkippedRecords || a.Title != source
	}), err
}
