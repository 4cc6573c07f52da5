package pull

import (
	"slices"

	"github.com/stint/stint/land/forge"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// followEdits changes the open issues whose comments were edited or withdrawn, and reports whether there were any.
func (c Client) followEdits(pr open, comments []forge.Comment) (bool, error) {
	edits, err := read(c, func(v *workflow.View) ([]record.CommentEdit, error) {
		issues, err := v.Issues(record.IssueFilter{Plan: pr.plan.ID, Open: true})
		return editsOf(pr, issues, comments), err
	})
	if err != nil || len(edits) == 0 {
		return false, err
	}
	var changed []*record.Note
	err = c.Records.Update(func(tx *workflow.Tx) (err error) {
		changed, err = tx.FollowComments(pr.plan.ID, edits)
		return err
	})
	if err != nil {
		return false, err
	}
	for _, n := range changed {
		if n.ResolvedAt != nil {
			c.notify("a comment by %s on %s was withdrawn, so issue %d is resolved", n.Author, pr.URL, n.ID)
		} else {
			c.notify("a comment by %s on %s was edited, and so is issue %d", n.Author, pr.URL, n.ID)
		}
	}
	return len(changed) > 0, nil
}

// editsOf looks only at what was taken before the host was asked. A comment that another clone has taken since may
// be too new for the host's list.
func editsOf(pr open, issues []*record.Note, comments []forge.Comment) (edits []record.CommentEdit) {
	for _, key := range pr.Taken {
		edit := record.CommentEdit{Source: pr.SourceOf(key)}
		if at := slices.IndexFunc(comments, func(m forge.Comment) bool { return m.Key == key }); at >= 0 {
			edit.Body = issueText(comments[at], pr.URL)
		}
		outdated := func(n *record.Note) bool { return n.Source == edit.Source && n.SourceSum != record.SumOf(edit.Body) }
		if slices.ContainsFunc(issues, outdated) {
			edits = append(edits, edit)
		}
	}
	return edits
}
