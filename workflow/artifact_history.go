package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
)

// An ArtifactDetail is one version of an artifact, and the list of them all.
type ArtifactDetail struct {
	*Artifact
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

	content *Artifact
}

// artifactTopic marks the commits that change an artifact, so that its history is found without reading the others.
func (e storedEvent) artifactTopic() gitstore.Topics {
	if !strings.HasPrefix(string(e.Kind), "artifact_") {
		return 0
	}
	return gitstore.Topic("artifact " + e.Payload)
}

// ArtifactDetail returns a version of an artifact, or for zero the present one.
func (v *View) ArtifactDetail(id ArtifactID, version int) (ArtifactDetail, error) {
	a, err := v.Artifact(id)
	if err != nil {
		return ArtifactDetail{}, err
	}
	versions, err := v.artifactVersions(a)
	if err != nil || version == 0 {
		return ArtifactDetail{a, versions}, Unavailable.Wrap(err)
	}
	for _, old := range slices.Backward(versions) {
		if old.Version == version {
			return ArtifactDetail{old.content, versions}, nil
		}
	}
	return ArtifactDetail{}, NotFound.Errorf("the history has no version %d of artifact %d, which is now at version %d", version, id, a.Version).
		WithHint("stint artifact show %d", id)
}

func (v *View) artifactVersions(a *Artifact) (versions []ArtifactVersion, _ error) {
	commits, err := v.commitsAround(storedEvent{Kind: ArtifactUpdated, Payload: fmt.Sprint(a.ID)}.artifactTopic())
	if err != nil {
		return nil, err
	}
	for _, commit := range append(commits, v.Commit()) {
		snapshot, err := v.tracker.store.At(commit)
		if err != nil {
			return nil, err
		}
		old, err := load[*Artifact](newView(v.tracker, snapshot), a.path())
		if err != nil {
			return nil, err
		}
		if old != nil && old.UID == a.UID && !slices.ContainsFunc(versions, old.sameContent) {
			versions = append(versions, ArtifactVersion{old.Version, old.Author, old.UpdatedAt, commit.String(), old})
		}
	}
	slices.SortStableFunc(versions, func(a, b ArtifactVersion) int { return cmp.Compare(a.Version, b.Version) })
	return versions, nil
}

func (a *Artifact) sameContent(v ArtifactVersion) bool {
	return a.Version == v.Version && a.Path == v.content.Path && a.Body == v.content.Body
}

// commitsAround lists the commits up to the view's that may have a topic. Each
// follows its parents, which hold what a merge or an undo made without an event.
func (v *View) commitsAround(topic gitstore.Topics) (commits []gitstore.ID, _ error) {
	log, err := v.tracker.store.Log()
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
