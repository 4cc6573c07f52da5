package forge

import (
	"cmp"
	"context"
	"net/http"
)

type github struct{ hub }

type githubReview struct {
	hubRemark
	State string `json:"state"`
}

type githubLineComment struct {
	hubRemark
	Review int64  `json:"pull_request_review_id"`
	Path   string `json:"path"`
	// Line is null once the line has changed.
	Line         int `json:"line"`
	OriginalLine int `json:"original_line"`
}

func (g github) Comments(ctx context.Context, number int) (comments []Comment, _ error) {
	onLines, err := list[githubLineComment](ctx, g.api, g.at("/pulls/%d/comments", number), g.sizeName)
	if err != nil {
		return nil, err
	}
	reviews, err := list[githubReview](ctx, g.api, g.at("/pulls/%d/reviews", number), g.sizeName)
	if err != nil {
		return nil, err
	}
	general, err := list[hubRemark](ctx, g.api, g.at("/issues/%d/comments", number), g.sizeName)
	if err != nil {
		return nil, err
	}
	void := map[int64]bool{}
	for _, r := range reviews {
		void[r.ID] = r.State == "PENDING" || r.State == "DISMISSED"
		if r.State == "CHANGES_REQUESTED" || r.State == "COMMENTED" {
			comments = r.addTo(comments, "review", "", 0)
		}
	}
	for _, c := range onLines {
		if !void[c.Review] {
			comments = c.addTo(comments, "line", c.Path, cmp.Or(c.Line, c.OriginalLine))
		}
	}
	for _, c := range general {
		comments = c.addTo(comments, "comment", "", 0)
	}
	return comments, nil
}

// CanWrite goes by membership for a user who works from a fork, since GitHub tells them no permissions.
func (g github) CanWrite(ctx context.Context, who Author) (bool, error) {
	can, err := g.permitted(ctx, who)
	if statusOf(err) == http.StatusForbidden {
		return who.Member, nil
	}
	return can, err
}
