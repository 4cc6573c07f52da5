package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An ArtifactDetail is one version of an artifact, and the list of them all.
type ArtifactDetail struct {
	*record.Artifact
	Versions []ArtifactVersion `json:"versions"`
}

// An ArtifactVersion is one content that an artifact has had. Two clones that
// edited it apart give two of the same number.
type ArtifactVersion struct {
	Version int       `json:"version"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`
	// Commit is a commit of the store that holds it.
	Commit string `json:"commit"`

	content *record.Artifact
}

// ArtifactDetailOf returns a version of an artifact, or for zero the present one.
func ArtifactDetailOf(v *workflow.View, id record.ArtifactID, version int) (ArtifactDetail, error) {
	a, err := v.Artifact(id)
	if err != nil {
		return ArtifactDetail{}, err
	}
	versions, err := artifactVersions(v, a)
	if err != nil || version == 0 {
		return ArtifactDetail{a, versions}, record.Unavailable.Wrap(err)
	}
	for _, old := range slices.Backward(versions) {
		if old.Version == version {
			return ArtifactDetail{old.content, versions}, nil
		}
	}
	return ArtifactDetail{}, record.NotFound.
		Errorf("the history has no version %d of artifact %d, which is now at version %d", version, id, a.Version).
		WithRemedy(remedy.ShowArtifact(id))
}

func artifactVersions(v *workflow.View, a *record.Artifact) (versions []ArtifactVersion, _ error) {
	commits, err := commitsAround(v,
		event.New(event.ArtifactUpdated, record.Owner{}, event.Artifact{ID: a.ID}).ArtifactTopic())
	if err != nil {
		return nil, err
	}
	for _, commit := range append(commits, v.Commit()) {
		snapshot, err := state.StoreOf(v).Files().At(commit)
		if err != nil {
			return nil, err
		}
		old, err := state.Load[*record.Artifact](state.NewView(state.StoreOf(v), snapshot), a.StorePath())
		if err != nil {
			return nil, err
		}
		if old != nil && old.UID == a.UID &&
			!slices.ContainsFunc(versions, func(known ArtifactVersion) bool { return sameContent(old, known) }) {
			versions = append(versions, ArtifactVersion{
				Version: old.Version, Author: old.Author, At: old.UpdatedAt, Commit: commit.String(), content: old,
			})
		}
	}
	slices.SortStableFunc(versions, func(a, b ArtifactVersion) int { return cmp.Compare(a.Version, b.Version) })
	return versions, nil
}

func sameContent(a *record.Artifact, v ArtifactVersion) bool {
	return a.Version == v.Version && a.Path == v.content.Path && a.Body == v.content.Body
}

// commitsAround lists the commits up to the view's that may have a topic. Each
// follows its parents, which hold what a merge or an undo made without an event.
func commitsAround(v *workflow.View, topic gitstore.Topics) (commits []gitstore.ID, _ error) {
	log, err := state.StoreOf(v).Files().Log()
	if err != nil {
		return nil, err
	}
	defer log.Close()
	end, err := log.Find(v.Commit().String())
	if err != nil {
		return nil, err
	}
	for position := range end + 1 {
		if !log.Concerns(position, topic) {
			continue
		}
		commit, err := log.Commit(position)
		if err != nil {
			return nil, err
		}
		commits = append(append(commits, commit.Parents...), commit.ID)
	}
	return commits, nil
}
