package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// developerAccess is the lowest of GitLab's access levels that can push.
const developerAccess = 30

type gitlab struct {
	api  api
	path string
}

func project(path string) string { return "projects/" + url.QueryEscape(path) }

func (g gitlab) at(format string, args ...any) string {
	return project(g.path) + fmt.Sprintf(format, args...)
}

type mergeRequest struct {
	Number        int    `json:"iid"`
	URL           string `json:"web_url"`
	Description   string `json:"description"`
	State         string `json:"state"`
	SourceProject int64  `json:"source_project_id"`
	Target        string `json:"target_branch"`
	Head          string `json:"sha"`
	Merge         string `json:"merge_commit_sha"`
	Squash        string `json:"squash_commit_sha"`
	DiffRefs      struct {
		Base string `json:"base_sha"`
	} `json:"diff_refs"`
}

func gitlabPullOf(m mergeRequest, err error) (*Pull, error) {
	if err != nil {
		return nil, err
	}
	pull := &Pull{
		Number: m.Number, URL: m.URL, Body: m.Description, State: record.PullOpen,
		Base: m.Target, BaseCommit: m.DiffRefs.Base, Head: m.Head,
	}
	switch m.State {
	case "merged":
		pull.State = record.PullMerged
		pull.Merge = cmp.Or(m.Merge, m.Squash, m.Head) // a fast-forward makes no merge commit
	case "closed":
		pull.State = record.PullClosed
	}
	return pull.checked()
}

func (g gitlab) projectID(ctx context.Context, path string) (int64, error) {
	p, err := get[struct {
		ID int64 `json:"id"`
	}](ctx, g.api, project(path))
	return p.ID, err
}

func (g gitlab) Check(ctx context.Context) error {
	_, err := g.projectID(ctx, g.path)
	return err
}

func (g gitlab) Find(ctx context.Context, from Source) (*Pull, error) {
	source, err := g.projectID(ctx, from.Repo)
	if err != nil {
		return nil, err
	}
	endpoint := g.at("/merge_requests?state=opened&source_branch=%s", url.QueryEscape(from.Branch))
	open, err := list[mergeRequest](ctx, g.api, endpoint, "per_page")
	for _, m := range open {
		if m.SourceProject == source {
			return gitlabPullOf(m, nil)
		}
	}
	return nil, err
}

func (g gitlab) Get(ctx context.Context, number int) (*Pull, error) {
	return gitlabPullOf(get[mergeRequest](ctx, g.api, g.at("/merge_requests/%d", number)))
}

type gitlabEdit struct {
	Source        string `json:"source_branch,omitempty"`
	Target        string `json:"target_branch,omitempty"`
	TargetProject int64  `json:"target_project_id,omitempty"`
	Title         string `json:"title,omitempty"`
	Description   string `json:"description"`
}

func (g gitlab) Create(ctx context.Context, d Draft) (*Pull, error) {
	target, err := g.projectID(ctx, g.path)
	if err != nil {
		return nil, err
	}
	edit := gitlabEdit{Source: d.Branch, Target: d.Base, TargetProject: target, Title: d.Title, Description: d.Body}
	return gitlabPullOf(send[mergeRequest](ctx, g.api, http.MethodPost, project(d.Repo)+"/merge_requests", edit))
}

func (g gitlab) SetBody(ctx context.Context, number int, body string) error {
	edit := gitlabEdit{Description: body}
	_, err := send[struct{}](ctx, g.api, http.MethodPut, g.at("/merge_requests/%d", number), edit)
	return err
}

type gitlabNote struct {
	ID       int64  `json:"id"`
	Body     string `json:"body"`
	System   bool   `json:"system"`
	Resolved bool   `json:"resolved"`
	Internal bool   `json:"internal"`
	Author   struct {
		ID       int64  `json:"id"`
		Username string `json:"username"`
	} `json:"author"`
	Position struct {
		Path    string `json:"new_path"`
		Line    int    `json:"new_line"`
		OldLine int    `json:"old_line"`
	} `json:"position"`
}

// Comments leaves out internal notes too, since more people can read the store than those.
func (g gitlab) Comments(ctx context.Context, number int) (comments []Comment, _ error) {
	notes, err := list[gitlabNote](ctx, g.api, g.at("/merge_requests/%d/notes?sort=asc", number), "per_page")
	bot := regexp.MustCompile(`^((project|group)_\d+_bot|service_account_)`)
	for _, n := range notes {
		if n.System || n.Resolved || n.Internal || bot.MatchString(n.Author.Username) || strings.TrimSpace(n.Body) == "" {
			continue
		}
		comments = append(comments, Comment{
			Key: fmt.Sprintf("note_%d", n.ID), Author: Author{ID: n.Author.ID, Login: n.Author.Username},
			Body: n.Body, File: n.Position.Path, Line: cmp.Or(n.Position.Line, n.Position.OldLine),
		})
	}
	return comments, err
}

func (g gitlab) CanWrite(ctx context.Context, who Author) (bool, error) {
	member, err := get[struct {
		Level int `json:"access_level"`
	}](ctx, g.api, g.at("/members/all/%d", who.ID))
	if statusOf(err) == http.StatusNotFound {
		return false, nil
	}
	return member.Level >= developerAccess, err
}
