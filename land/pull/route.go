package pull

import (
	"cmp"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/forge"
	"github.com/stint/stint/workflow/record"
)

// A route says where a branch is pushed, and where its pull request goes.
type route struct {
	source, target remote
	base           string
	forge          forge.Forge
}

// Check refuses an offer that could not become a pull request. It comes before anything lands.
func (c Client) Check(offer Offer) (err error) {
	s := c.Begin()
	defer s.End(&err)
	r, err := c.routeOf(s, offer)
	if err != nil {
		return err
	}
	if err := r.forge.Check(c.Access.Context); err != nil {
		return record.Unavailable.Errorf("no pull request can be opened in %s on %s: %w",
			r.target.Path, r.target.Host, err).
			WithHint("install that program and log in with it, or choose another with stint config set forge")
	}
	return nil
}

// routeOf returns the route of the branch's open pull request, or else a new one.
func (c Client) routeOf(s *checkout.Session, offer Offer) (r route, err error) {
	if c.Access.Offline {
		return r, record.Usage.Errorf("--pr needs the network, so it cannot go with --offline")
	}
	all, err := c.allOpen(0)
	if err != nil {
		return r, err
	}
	var known *record.PullRequest
	for _, pr := range all {
		switch {
		case pr.Branch != offer.Branch:
		case pr.plan.ID == offer.Plan:
			known = &pr.PullRequest
		default:
			return r, record.Conflict.Errorf("the branch %s is in %s, for plan %s", pr.Branch, pr.URL, pr.plan.Slug).
				WithHint("name another with --branch")
		}
	}
	if known != nil {
		r, err = knownRoute(s, known)
	} else {
		r, err = newRoute(s, offer)
	}
	if err != nil {
		return r, err
	}
	if offer.Branch == r.base {
		return r, record.Invalid.Errorf("a pull request to %s needs a branch of another name", r.base).
			WithHint("name one with --branch")
	}
	r.forge, err = c.forgeAt(r.target)
	return r, err
}

func knownRoute(s *checkout.Session, pr *record.PullRequest) (r route, err error) {
	r.base = pr.Base
	r.target, err = remoteOf(s, fetching, pr, pr.Repo)
	if err != nil {
		return r, err
	}
	r.source, err = remoteOf(s, pushing, pr, pr.HeadRepo)
	return r, err
}

// newRoute follows git's configuration: the base is what the user's branch pulls from, and the push goes where
// git would send it.
func newRoute(s *checkout.Session, offer Offer) (r route, err error) {
	from := strings.TrimPrefix(offer.From, "refs/heads/")
	if from == "" {
		return r, record.Invalid.Errorf("HEAD is detached, so a pull request would have no base").
			WithHint("git switch BRANCH")
	}
	config := configOf(s)
	pullsFrom := cmp.Or(config.Get("branch."+from+".remote"), config.UsualRemote(), "origin")
	pushesTo := cmp.Or(config.Get("branch."+offer.Branch+".pushremote"), cmp.Or(config.PushOrder(from)...), pullsFrom)
	r.base = strings.TrimPrefix(cmp.Or(config.Get("branch."+from+".merge"), from), "refs/heads/")
	r.target, err = remoteNamed(s, fetching, pullsFrom)
	if err != nil {
		return r, err
	}
	if s.Branch(r.tracking()) == "" {
		return r, record.Invalid.Errorf("%s has no branch %s to be the base of a pull request", pullsFrom, r.base).
			WithHint("push or fetch it, or switch to the branch that the work is for")
	}
	r.source, err = remoteNamed(s, pushing, pushesTo)
	return r, err
}

// tracking returns the ref that has the base as this clone last fetched it.
func (r route) tracking() string { return "refs/remotes/" + r.target.name + "/" + r.base }
