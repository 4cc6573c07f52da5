// Package trunk knows the code's default branch: where it stands here and on the remote, which of its commits
// name tasks, and what those commits mean for them. It writes refs only under refs/stint-local, and changes no record.
package trunk

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/replica"
)

const (
	heads = "refs/heads/"
	// fetchedBranches holds branches other than the trunk for the moment of their fetch.
	fetchedBranches = "refs/stint-local/branch/"
)

// A Trunk is the default branch of one repository.
type Trunk struct {
	s *checkout.Session
	// Ref is the local branch's full name, or "" if the repository has no trunk.
	Ref string
	// remote is where the code is, which need not be where the store is. It is "" if there is none.
	remote string
	// remotes are all that the clone has.
	remotes []string
}

// Find returns the trunk. Its remote is the store's if git has fetched that branch from there, since a fork's
// clone pulls from the fork; or else the one that the local branch pulls from, or else the usual one.
func Find(s *checkout.Session, storeRemote string) Trunk {
	config, err := s.Repo.Config()
	s.Fail(err)
	t := Trunk{s: s, remote: config.UsualRemote(), remotes: config.RemoteNames()}
	if !slices.Contains(t.remotes, storeRemote) {
		storeRemote = ""
	}
	name := defaultBranch(s, slices.Compact(checkout.NonEmpty(storeRemote, t.remote)))
	if name == "" {
		return t
	}
	t.Ref = heads + name
	if pulled := config.Get("branch." + name + ".remote"); slices.Contains(t.remotes, pulled) {
		t.remote = pulled
	}
	theirs := s.Branch(tracking(storeRemote, name))
	if storeRemote != t.remote && theirs != "" && s.MergeBase(theirs, cmp.Or(s.Branch(t.Ref), theirs)) != "" {
		t.remote = storeRemote
	}
	return t
}

// defaultBranch names that of some remotes as git has recorded it, or else the first of the usual names that exists.
func defaultBranch(s *checkout.Session, remotes []string) string {
	for _, remote := range remotes {
		if ref, found := s.Ask("symbolic-ref", "--quiet", tracking(remote, "HEAD")); found {
			return strings.TrimPrefix(ref, tracking(remote, ""))
		}
	}
	for _, name := range []string{"main", "master", "trunk", "develop"} {
		has := func(remote string) bool { return s.Branch(tracking(remote, name)) != "" }
		if s.Branch(heads+name) != "" || slices.ContainsFunc(remotes, has) {
			return name
		}
	}
	return ""
}

// tracking names the ref in which the user's own fetch keeps a remote's branch.
func tracking(remote, branch string) string {
	if remote == "" {
		return ""
	}
	return "refs/remotes/" + remote + "/" + strings.TrimPrefix(branch, heads)
}

// published lists the tips that the remote's trunk is known to have had.
func (t Trunk) published() []string {
	if t.Ref == "" {
		return nil
	}
	return checkout.NonEmpty(t.s.Branch(checkout.FetchedRef(t.Ref)), t.s.Branch(tracking(t.remote, t.Ref)))
}

// Tips lists the trunk's tips: the remote's, and then the local one.
func (t Trunk) Tips() []string {
	return slices.Compact(checkout.NonEmpty(append(t.published(), t.s.Branch(t.Ref))...))
}

// Has reports whether the trunk has a commit, here or on the remote.
func (t Trunk) Has(commit string) bool { return t.reach(t.Tips(), commit) }

func (t Trunk) reach(tips []string, commit string) bool {
	return slices.ContainsFunc(tips, func(tip string) bool { return t.s.Reaches(tip, commit) })
}

// Latest returns the local tip, or the remote's if a pull would only fast-forward to that.
func (t Trunk) Latest() string {
	latest := t.s.Branch(t.Ref)
	for _, tip := range t.published() {
		if latest == "" || t.s.Reaches(tip, latest) {
			latest = tip
		}
	}
	return latest
}

// Fetch brings in what the remote's trunk has gained. A clone that has left the trunk out does not get it.
func (t Trunk) Fetch(a replica.Access) error {
	if len(t.Tips()) == 0 {
		return nil
	}
	return t.fetch(a, t.remote, t.Ref, checkout.FetchedRef(t.Ref))
}

// FetchBranch brings in a branch, given by its full name, from each remote that has it, and keeps that for 30 days.
// It returns the tip that is furthest on, or "" if there is none. The name may come from another clone's record.
func (t Trunk) FetchBranch(a replica.Access, branch string, now time.Time) (tip string, _ error) {
	if !strings.HasPrefix(branch, heads) || strings.ContainsRune(branch, 0) {
		return "", nil
	}
	if _, valid := t.s.Ask("check-ref-format", branch); !valid {
		return "", nil
	}
	var failure error
	for _, remote := range t.remotes {
		local := fetchedBranches + strings.ToLower(rand.Text())
		failure = cmp.Or(failure, t.fetch(a, remote, branch, local))
		found := t.s.Branch(local)
		if found == "" {
			continue
		}
		t.s.Keep(now, found)
		t.s.Git("update-ref", "-d", local)
		if tip == "" || t.s.Reaches(found, tip) {
			tip = found
		}
	}
	if tip == "" {
		return "", failure
	}
	return tip, nil
}

func (t Trunk) fetch(a replica.Access, remote, branch, local string) error {
	if remote == "" || a.Offline {
		return nil
	}
	code := gitstore.Open(t.s.Repo, gitstore.Options{})
	defer code.Close()
	err := code.FetchCode(cmp.Or(a.Context, context.Background()), a.To(remote), []string{"+" + branch + ":" + local})
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return nil
	}
	return err
}
