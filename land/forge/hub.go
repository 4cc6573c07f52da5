package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// A hub is the part of GitHub's API that Gitea has too.
type hub struct {
	api api
	// root starts the endpoints of the repository.
	root     string
	sizeName string
}

func newHub(a api, path, sizeName string) hub {
	owner, name := ownerAndName(path)
	return hub{a, "repos/" + url.QueryEscape(owner) + "/" + url.QueryEscape(name), sizeName}
}

func (h hub) at(format string, args ...any) string { return h.root + fmt.Sprintf(format, args...) }

type hubPull struct {
	Number    int     `json:"number"`
	URL       string  `json:"html_url"`
	Body      string  `json:"body"`
	State     string  `json:"state"`
	Merged    bool    `json:"merged"`
	Merge     string  `json:"merge_commit_sha"`
	MergeBase string  `json:"merge_base"` // only Gitea has it
	Head      hubSide `json:"head"`
	Base      hubSide `json:"base"`
}

type hubSide struct {
	Ref  string `json:"ref"`
	SHA  string `json:"sha"`
	Repo struct {
		FullName string `json:"full_name"`
	} `json:"repo"`
}

func hubPullOf(p hubPull, err error) (*Pull, error) {
	if err != nil {
		return nil, err
	}
	pull := &Pull{
		Number: p.Number, URL: p.URL, Body: p.Body, State: record.PullOpen,
		Base: p.Base.Ref, BaseCommit: cmp.Or(p.MergeBase, p.Base.SHA), Head: p.Head.SHA,
	}
	switch {
	case p.Merged: // until then GitHub names a trial merge
		pull.State = record.PullMerged
		pull.Merge = p.Merge
	case p.State == "closed":
		pull.State = record.PullClosed
	}
	return pull.checked()
}

func (h hub) Check(ctx context.Context) error {
	_, err := get[struct{}](ctx, h.api, h.root)
	return err
}

func (h hub) Find(ctx context.Context, from Source) (*Pull, error) {
	owner, name := ownerAndName(from.Repo)
	endpoint := h.at("/pulls?state=open&head=%s", url.QueryEscape(owner+":"+from.Branch)) // Gitea ignores head
	open, err := list[hubPull](ctx, h.api, endpoint, h.sizeName)
	for _, p := range open {
		if p.Head.Ref == from.Branch && strings.EqualFold(p.Head.Repo.FullName, owner+"/"+name) {
			return hubPullOf(p, nil)
		}
	}
	return nil, err
}

func (h hub) Get(ctx context.Context, number int) (*Pull, error) {
	return hubPullOf(get[hubPull](ctx, h.api, h.at("/pulls/%d", number)))
}

type hubEdit struct {
	Head  string `json:"head,omitempty"`
	Base  string `json:"base,omitempty"`
	Title string `json:"title,omitempty"`
	Body  string `json:"body"`
}

func (h hub) Create(ctx context.Context, d Draft) (*Pull, error) {
	owner, _ := ownerAndName(d.Repo)
	edit := hubEdit{Head: owner + ":" + d.Branch, Base: d.Base, Title: d.Title, Body: d.Body}
	return hubPullOf(send[hubPull](ctx, h.api, http.MethodPost, h.at("/pulls"), edit))
}

func (h hub) SetBody(ctx context.Context, number int, body string) error {
	_, err := send[struct{}](ctx, h.api, http.MethodPatch, h.at("/pulls/%d", number), hubEdit{Body: body})
	return err
}

// permitted asks for a user's permission, which not everybody is told.
func (h hub) permitted(ctx context.Context, who Author) (bool, error) {
	answer, err := get[struct {
		Permission string `json:"permission"`
	}](ctx, h.api, h.at("/collaborators/%s/permission", url.QueryEscape(who.Login)))
	if statusOf(err) == http.StatusNotFound {
		return false, nil
	}
	return answer.Permission == "write" || answer.Permission == "admin" || answer.Permission == "owner", err
}

type hubUser struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
	Type  string `json:"type"`
}

// A hubRemark has what comments and reviews have in common.
type hubRemark struct {
	ID          int64   `json:"id"`
	URL         string  `json:"html_url"`
	Body        string  `json:"body"`
	User        hubUser `json:"user"`
	Association string  `json:"author_association"`
}

// addTo appends the remark, unless it is empty or a bot's. Gitea's own bots have ids below zero.
func (r hubRemark) addTo(comments []Comment, kind, file string, line int) []Comment {
	if strings.TrimSpace(r.Body) == "" || r.User.Type == "Bot" || r.User.ID <= 0 {
		return comments
	}
	member := r.Association == "OWNER" || r.Association == "MEMBER" || r.Association == "COLLABORATOR"
	return append(comments, Comment{
		Key: fmt.Sprintf("%s-%d", kind, r.ID), Author: Author{r.User.ID, r.User.Login, member},
		URL: r.URL, Body: r.Body, File: file, Line: line,
	})
}
