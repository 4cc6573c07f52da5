package merge

import (
	"slices"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// twinIssues lists our new issues that the other side has also taken from a pull request, under another id.
// Moved to that id, each merges with its twin. It leaves out those that are known to move.
func (m *merger) twinIssues(moving []record.Identity) (twins []record.Identity, _ error) {
	for _, path := range m.ourPaths {
		if n, isNote := state.Records(m.ours)[path].(*record.Note); isNote && n.Source != "" {
			twins = append(twins, record.IdentitiesOf(n)...)
		}
	}
	if len(twins) == 0 {
		return nil, nil
	}
	published, err := m.publishedIDs()
	return slices.DeleteFunc(twins, func(ours record.Identity) bool {
		id := published[record.Identity{Kind: ours.Kind, UID: ours.UID}]
		return id == 0 || id == ours.ID || slices.Contains(moving, ours)
	}), err
}

// keepMerges lets our record of a merge stand, since the host never takes one back.
func keepMerges(merged, ours *record.Plan) {
	for i, pr := range merged.PullRequests {
		at := slices.IndexFunc(ours.PullRequests, func(our record.PullRequest) bool { return our.UID == pr.UID })
		if at < 0 || ours.PullRequests[at].State != record.PullMerged {
			continue
		}
		merged.PullRequests[i].State = record.PullMerged
		merged.PullRequests[i].Head = ours.PullRequests[at].Head
		merged.PullRequests[i].Merge = ours.PullRequests[at].Merge
	}
}
