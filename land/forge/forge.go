// Package forge reaches the pull requests of GitHub, GitLab and Gitea through the user's own gh, glab or tea.
// It calls their api command, so the login stays theirs, and it never sees a token. It changes no record.
package forge

import (
	"context"
	"fmt"

	"github.com/stint/stint/workflow/record"
)

// A Forge is one repository on a host. Numbers are those of its pull requests.
type Forge interface {
	// Check fails unless the program can read the repository.
	Check(ctx context.Context) error
	// Find returns the open pull request of a branch, or nil.
	Find(ctx context.Context, from Source) (*Pull, error)
	Get(ctx context.Context, number int) (*Pull, error)
	Create(ctx context.Context, draft Draft) (*Pull, error)
	SetBody(ctx context.Context, number int, body string) error
	// Comments lists what people have asked for. It leaves out bots, approvals and drafts.
	Comments(ctx context.Context, number int) ([]Comment, error)
	// CanWrite reports whether someone can write to the repository.
	CanWrite(ctx context.Context, who Author) (bool, error)
}

// A Source is a branch, in the repository itself or in a fork of it.
type Source struct{ Repo, Branch string }

// A Draft is a pull request to open.
type Draft struct {
	Source
	Base, Title, Body string
}

// A Pull is a pull request as the host has it.
type Pull struct {
	Number    int
	URL, Body string
	State     record.PullState
	// Base is the branch that it goes to, and BaseCommit a commit of that branch from before the merge.
	Base, BaseCommit string
	// Head is its last commit, and Merge the one that brought it into the base.
	Head, Merge string
}

// checked refuses an answer that is no pull request, or whose hashes are not safe to pass to git.
func (p *Pull) checked() (*Pull, error) {
	if p.Number == 0 || p.URL == "" || p.State == record.PullMerged && (p.Merge == "" || p.Head == "") {
		return nil, fmt.Errorf("the host's answer lacks a part of pull request %d", p.Number)
	}
	for _, hash := range []string{p.BaseCommit, p.Head, p.Merge} {
		if hash != "" && !record.IsHash(hash) {
			return nil, fmt.Errorf("the host names the commit %.80q, which is no hash", hash)
		}
	}
	return p, nil
}

// A Comment is a remark on a line, the text of a review, or a remark on the whole.
type Comment struct {
	// Key is unique within the pull request.
	Key       string
	Author    Author
	URL, Body string
	File      string
	Line      int
}

// An Author is a user of the host.
type Author struct {
	ID    int64
	Login string
	// Member is set if the comment itself says that its author belongs to the project.
	Member bool
}
