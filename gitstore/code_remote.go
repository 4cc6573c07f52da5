package gitstore

import (
	"context"
	"slices"
)

// PushCode updates or deletes refs of a remote that are not the store's.
func (s *Store) PushCode(ctx context.Context, r Remote, refspecs []string) error {
	_, err := s.transport(ctx, r, slices.Concat(pushArgs(r), []string{"--", r.Name}, refspecs)...)
	return err
}

// FetchCode brings in refs of a remote that are not the store's, and touches no other ref.
func (s *Store) FetchCode(ctx context.Context, r Remote, refspecs []string) error {
	args := []string{"fetch", "--progress", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-maintenance", "--no-recurse-submodules", "--refmap="}
	_, err := s.transport(ctx, r, slices.Concat(args, []string{"--", r.Name}, refspecs)...)
	return err
}

// PushLargeFiles sends the files that git-lfs keeps for some commits. A push
// leaves that to a hook, and stint's pushes run none.
func (s *Store) PushLargeFiles(ctx context.Context, r Remote, commits []string) error {
	if !exists(s.repo.CommonDir, "lfs/objects") {
		return nil
	}
	_, err := s.transport(ctx, r, append([]string{"lfs", "push", r.Name}, commits...)...)
	return err
}
