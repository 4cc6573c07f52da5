package gitstore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrSigning is the cause of the error for a commit that must be signed, and could not be.
var ErrSigning = errors.New("git could not sign the commit")

// save writes a commit with its message and the objects that it needs, and gives it its ID.
// See [backend] for release.
func (s *Store) save(c *Commit, message string, objects []object) (release func(), err error) {
	if !c.signed {
		commit := s.repo.hashSize().object(commitKind, []byte(c.headers()+"\n"+message))
		c.ID = commit.id
		return s.backend.write(append(objects, commit))
	}
	release, err = s.backend.write(objects)
	if err != nil {
		return nil, err
	}
	c.ID, err = s.repo.commitSigned(c, message)
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// commitSigned has git write a commit, signed as the user's own would be.
func (r *Repo) commitSigned(c *Commit, message string) (ID, error) {
	args := []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", "-S" + r.defaultKey(c), c.tree.String()}
	for _, parent := range c.Parents {
		args = append(args, "-p", parent.String())
	}
	out, err := r.worktreeGit().WithInput(strings.NewReader(message)).WithEnv(
		"GIT_AUTHOR_NAME="+c.authorName(),
		"GIT_AUTHOR_EMAIL="+c.emails.author,
		fmt.Sprintf("GIT_AUTHOR_DATE=@%d +0000", max(c.At.Unix(), 0)),
		"GIT_COMMITTER_NAME="+committerName,
		"GIT_COMMITTER_EMAIL="+c.emails.committer,
		fmt.Sprintf("GIT_COMMITTER_DATE=@%d +0000", c.committed),
	).Run(durably(args...)...)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrSigning, err)
	}
	return ParseID(out)
}

// defaultKey names the key for a user who has configured none. Git would look
// for the committer's name and address, and no key has the name "stint".
func (r *Repo) defaultKey(c *Commit) string {
	if r.config.all.Get("user.signingkey") != "" || r.config.all.Get("gpg.format") == "ssh" {
		return ""
	}
	return "<" + c.emails.committer + ">"
}

// Restamp makes the commits that published lacks again, with the emails that a new
// commit would get, and signed if it would be. Their files, messages and times stay,
// and so do the numbers of their events. It counts the commits that it replaced.
//
// It is for commits that a host has refused. No other repository may have them.
func (s *Store) Restamp(published ID) (replaced int, err error) {
	err = s.locked(func() error {
		h, err := s.readHead()
		if err != nil || h.ref != h.tip { // the next write settles what another program did to the ref
			return err
		}
		successors, err := s.restamp(h, published)
		if err != nil || len(successors) == 0 {
			return err
		}
		replaced = len(successors)
		return s.replaceCommits(h, successors)
	})
	return replaced, err
}

// restamp writes the new commits, and returns each under the one that it replaces.
func (s *Store) restamp(h head, published ID) (map[ID]ID, error) {
	latest, err := s.At(h.tip)
	if err != nil {
		return nil, err
	}
	commits, err := s.Between(published, h.tip)
	if err != nil {
		return nil, err
	}
	emails, sign := s.repo.emails(), s.signs(newTx(h, latest))
	successors := map[ID]ID{}
	for _, old := range commits {
		next := *old
		next.Parents = slices.Clone(old.Parents)
		for i, parent := range old.Parents {
			next.Parents[i] = cmp.Or(successors[parent], parent)
		}
		if old.emails == emails && (old.signed || !sign) && slices.Equal(old.Parents, next.Parents) {
			continue
		}
		next.emails = emails
		next.signed = sign
		data, err := s.read(old.ID, commitKind)
		if err != nil {
			return nil, err
		}
		_, message, _ := strings.Cut(string(data), "\n\n")
		if !old.madeByStore { // a depth that it copied must not pass for the store's own
			message += fmt.Sprintf("\n%s%d\n", depthTrailer, old.depth)
		}
		release, err := s.save(&next, withSuccessors(message, successors), nil)
		if err != nil {
			return nil, err
		}
		release()
		successors[old.ID] = next.ID
	}
	return successors, nil
}

// withSuccessors renames the commits that a message quotes, as the event of an undo does.
func withSuccessors(message string, successors map[ID]ID) string {
	parts := strings.Split(message, `"`)
	for i, part := range parts {
		if id, err := ParseID(part); err == nil && successors[id] != "" {
			parts[i] = successors[id].String()
		}
	}
	return strings.Join(parts, `"`)
}

// replaceCommits moves the ref and the journal over to the new commits. The journal is
// gone while the ref moves, so that a crash leaves one history, and not two to be merged.
func (s *Store) replaceCommits(h head, successors map[ID]ID) error {
	lines, damaged, err := s.readJournal()
	if err != nil {
		return err
	}
	if damaged > 0 {
		return s.CheckJournal()
	}
	var journal []byte
	for _, line := range lines {
		line.commit = cmp.Or(successors[line.commit], line.commit)
		journal = append(journal, line.encode()...)
	}
	if err := s.repo.removeCommitGraph(); err != nil {
		return err
	}
	if err := removeDurably(s.local.Join(journalFile)); err != nil {
		return err
	}
	if err := s.backend.swapRef(Ref, h.ref, successors[h.tip]); err != nil {
		return err
	}
	s.noteAbandoned(h.tip)
	return s.local.Replace(journalFile, journal)
}
