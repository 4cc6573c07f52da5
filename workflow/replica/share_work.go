package replica

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
)

// A WorkRemote carries changes between clones, as refs beside the remote's store.
type WorkRemote struct {
	x *exchange
	// code is the repository that has the changes, which under --db is not the store's.
	code *gitstore.Repo
}

// WorkRemoteOf returns the way to the remote for a repository's changes. It is nil
// if this clone has never met a remote, or may not contact it now.
func WorkRemoteOf(tracker *workflow.Tracker, code *gitstore.Repo, a Access) (*WorkRemote, error) {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	if err != nil || !settings.MetRemote() || a.Offline {
		return nil, err
	}
	return &WorkRemote{newExchange(t, a, "", settings), code}, nil
}

// ref names a change on the remote. A host that allows only branches gets a branch.
func (r *WorkRemote) ref(commit string) string {
	if store := r.x.settings.StoreRef(); strings.HasPrefix(store, "refs/heads/") {
		return store + "-work/" + commit
	}
	return "refs/stint/work/" + commit
}

// Publish pushes changes, with all the commits that they are made on.
func (r *WorkRemote) Publish(commits []string) error {
	if !r.x.settings.Shared {
		return errors.New("this clone has only pulled")
	}
	return r.call(func(ctx context.Context, code *gitstore.Store, remote gitstore.Remote) error {
		if err := code.PushLargeFiles(ctx, remote, commits); err != nil {
			return err
		}
		return code.PushCode(ctx, remote, lists.Map(commits, func(commit string) string {
			return commit + ":" + r.ref(commit)
		}))
	})
}

// Withdraw deletes the refs of changes that have landed.
func (r *WorkRemote) Withdraw(commits []string) error {
	if !r.x.settings.Shared {
		return nil
	}
	return r.call(func(ctx context.Context, code *gitstore.Store, remote gitstore.Remote) error {
		return code.PushCode(ctx, remote, lists.Map(commits, func(commit string) string { return ":" + r.ref(commit) }))
	})
}

// Fetch brings in those of some changes that were published, each as the ref that local names.
func (r *WorkRemote) Fetch(commits []string, local func(commit string) string) error {
	return r.call(func(ctx context.Context, code *gitstore.Store, remote gitstore.Remote) error {
		// A pattern that matches nothing is no error, as a missing ref would be for the whole fetch.
		return code.FetchCode(ctx, remote, lists.Map(commits, func(commit string) string {
			return "+" + r.ref(commit) + "*:" + local(commit) + "*"
		}))
	})
}

func (r *WorkRemote) call(fn func(context.Context, *gitstore.Store, gitstore.Remote) error) error {
	return r.x.call(func(ctx context.Context, remote gitstore.Remote) (err error) {
		if home := r.x.Files().Repo(); home.CommonDir != r.code.CommonDir { // the code's repository does not know the name
			remote.Name, err = home.Git().Run("ls-remote", "--get-url", "--", remote.Name)
			if err != nil {
				return err
			}
			if !strings.Contains(remote.Name, ":") && !filepath.IsAbs(remote.Name) {
				remote.Name = filepath.Join(cmp.Or(home.WorkTree, home.GitDir), remote.Name)
			}
		}
		code := gitstore.Open(r.code, gitstore.Options{})
		defer code.Close()
		return fn(ctx, code, remote)
	})
}
