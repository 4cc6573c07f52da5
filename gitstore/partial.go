package gitstore

import (
	"context"
	"os"
	"strings"
)

// In a partial clone the user's own fetch brings the commits of a store that is on
// a branch, but not their files. Git then takes all that those commits name for
// promised by the remote: it does not fetch it, and "git gc" discards it unless it is
// in a promisor pack. So the store fetches it by name, and keeps it in such packs.

// promisedFile names the published commit up to which everything is in promisor packs.
const promisedFile = "promised"

// filtered reports whether the user's own fetch may bring a remote's store without its files.
func (s *Store) filtered(r Remote) bool {
	return s.repo.config.partial() && strings.HasPrefix(r.Ref, "refs/heads/")
}

// sincePromised returns the revisions of a commit's history that are not known to be in promisor packs.
func (s *Store) sincePromised(tip ID) string {
	return lines("", tip) + lines("^", s.listed(promisedFile)...)
}

// completeFiltered brings in the files and directories that a fetched commit's history lacks.
func (s *Store) completeFiltered(ctx context.Context, r Remote, tip ID) error {
	run := s.repo.Git().WithInput(strings.NewReader(s.sincePromised(tip)))
	missing, err := run.Run("rev-list", "--objects", "--quiet", "--missing=print", "--stdin")
	if err != nil {
		return err
	}
	if missing != "" {
		call := s.call(r)
		call.Git = call.Git.WithInput(strings.NewReader(strings.ReplaceAll(missing, "?", "") + "\n"))
		if err := call.Run(ctx, append(fetchArgs(""), "--stdin", "--", r.Name)...); err != nil {
			return err
		}
	}
	return s.keepPromised(tip)
}

// keepPromised copies the history of a published commit into a promisor pack.
func (s *Store) keepPromised(tip ID) error {
	unlock, err := s.local.Lock(compactLock)
	if err != nil {
		return err
	}
	defer unlock()
	packs, err := s.packObjects(s.sincePromised(tip), "--revs", "--window=4", "--depth=16")
	if err != nil {
		return err
	}
	if err := markPromisor(packs); err != nil {
		return err
	}
	if err := s.local.Replace(promisedFile, []byte(tip.String())); err != nil || s.repo.PreciousObjects() {
		return err
	}
	if err := s.removeLooseCopies(packs); err != nil {
		return err
	}
	return s.mergePacks()
}

func markPromisor(packs []string) error {
	for _, name := range packs {
		if err := os.WriteFile(name+".promisor", nil, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func isPromisor(pack string) bool { return exists(pack+".promisor", "") }
