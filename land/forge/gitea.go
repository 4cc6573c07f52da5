package forge

import (
	"cmp"
	"context"
	"net/http"
	"slices"
)

type gitea struct{ hub }

type giteaReview struct {
	hubRemark
	State     string `json:"state"`
	Dismissed bool   `json:"dismissed"`
	Comments  int    `json:"comments_count"`
}

type giteaLineComment struct {
	hubRemark
	Path string `json:"path"`
	// OldLine is set in place of Line for a line that was removed.
	Line     int      `json:"position"`
	OldLine  int      `json:"original_position"`
	Resolver *hubUser `json:"resolver"`
}

// Comments asks for the two kinds of comments in one piece, since Gitea has no pages of them.
func (g gitea) Comments(ctx context.Context, number int) (comments []Comment, _ error) {
	reviews, err := list[giteaReview](ctx, g.api, g.at("/pulls/%d/reviews", number), g.sizeName)
	if err != nil {
		return nil, err
	}
	for _, r := range reviews {
		if !r.Dismissed && (r.State == "REQUEST_CHANGES" || r.State == "COMMENT") {
			comments = r.addTo(comments, "review", "", 0)
		}
		if r.Dismissed || r.State == "PENDING" || r.Comments == 0 {
			continue
		}
		onLines, err := get[[]giteaLineComment](ctx, g.api, g.at("/pulls/%d/reviews/%d/comments", number, r.ID))
		if err != nil {
			return nil, err
		}
		for _, c := range onLines {
			if c.Resolver == nil {
				comments = c.addTo(comments, "line", c.Path, cmp.Or(c.Line, c.OldLine))
			}
		}
	}
	general, err := get[[]hubRemark](ctx, g.api, g.at("/issues/%d/comments", number))
	for _, c := range general {
		comments = c.addTo(comments, "comment", "", 0)
	}
	return comments, err
}

// CanWrite goes by who can be assigned for a user who is no administrator, since Gitea tells them no permissions.
func (g gitea) CanWrite(ctx context.Context, who Author) (bool, error) {
	can, err := g.permitted(ctx, who)
	if statusOf(err) != http.StatusForbidden {
		return can, err
	}
	assignees, err := get[[]hubUser](ctx, g.api, g.at("/assignees"))
	return slices.ContainsFunc(assignees, func(u hubUser) bool { return u.ID == who.ID }), err
}
