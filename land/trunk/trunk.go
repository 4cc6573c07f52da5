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
}

// Find returns the remote's default branch as git has recorded it, or else the first of the usual names that exists.
func Find(s *checkout.Session) Trunk {
	config, err := s.Repo.Config()
	s.Fail(err)
	t := Trunk{s: s, remote: config.UsualRemote()}
	if t.remote != "" {
		if ref, found := s.Ask("symbolic-ref", "--quiet", t.tracking("HEAD")); found {
			t.Ref = heads + strings.TrimPrefix(ref, t.tracking(""))
			return t
		}
	}
	for _, name := range []string{"main", "master", "trunk", "develop"} {
		if s.Branch(heads+name) != "" || s.Branch(t.tracking(name)) != "" {
			t.Ref = heads + name
			break
		}
	}
	return t
}

// tracking names the ref in which the user's own fetch keeps a branch.
func (t Trunk) tracking(branch string) string {
	if t.remote == "" {
		return ""
	}
	return "refs/remotes/" + t.remote + "/" + strings.TrimPrefix(branch, heads)
}

// published lists the tips that the remote's trunk is known to have had.
func (t Trunk) published() []string {
	if t.Ref == "" {
		return nil
	}
	return checkout.NonEmpty(t.s.Branch(checkout.FetchedRef(t.Ref)), t.s.Branch(t.tracking(t.Ref)))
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
	return t.fetch(a, t.Ref, checkout.FetchedRef(t.Ref))
}

// FetchBranch brings in a branch of the remote, given by its full name, and returns its tip, which is kept for
// 30 days. That is "" if the remote has no such branch. The name may come from another clone's record.
func (t Trunk) FetchBranch(a replica.Access, branch string, now time.Time) (tip string, _ error) {
	if !strings.HasPrefix(branch, heads) || strings.ContainsRune(branch, 0) {
		return "", nil
	}
	if _, valid := t.s.Ask("check-ref-format", branch); !valid {
		return "", nil
	}
	local := fetchedBranches + strings.ToLower(rand.Text())
	if err := t.fetch(a, branch, local); err != nil {
		return "", err
	}
	if tip = t.s.Branch(local); tip != "" {
		t.s.Keep(now, tip)
		t.s.Git("update-ref", "-d", local)
	}
	return tip, nil
}

func (t Trunk) fetch(a replica.Access, branch, local string) error {
	if t.remote == "" || a.Offline {
		return nil
	}
	code := gitstore.Open(t.s.Repo, gitstore.Options{})
	defer code.Close()
	err := code.FetchCode(cmp.Or(a.Context, context.Background()), a.To(t.remote), []string{"+" + branch + ":" + local})
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return nil
	}
	return err
}
