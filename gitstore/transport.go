package gitstore

import (
	"errors"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore/internal/transport"
	"github.com/stint/stint/internal/lib/git"
)

// The ways in which a call to a remote fails. Any other failure of a push also
// leaves open whether the remote took it.
var (
	// ErrRejected reports that the remote answered, and did not take a push.
	ErrRejected = transport.ErrRejected
	// ErrSilent reports that the remote did not answer in time.
	ErrSilent = transport.ErrSilent
)

// call prepares a git command that talks to a remote.
func (s *Store) call(r Remote) transport.Call {
	return transport.Call{Git: s.repo.worktreeGit(), Remote: r.Name, Patience: r.Patience, Prompt: r.Prompt}
}

// HostSaid returns the part of a failed call's message that is in the host's own words.
func HostSaid(err error) string {
	if failure, ok := errors.AsType[*transport.Failure](err); ok {
		return failure.HostSaid()
	}
	return ""
}

// WithoutPassword returns a remote's name as it may be shown: without a password,
// an HTTP user name or a query, which are often tokens. The URL need not be valid.
func WithoutPassword(remote string) string { return transport.WithoutPassword(remote) }

// Transient reports a failure that is worth another try: a connection that was
// made and then broke, a ref that was busy, or a race with "git gc".
func Transient(err error) bool {
	return err != nil && slices.ContainsFunc([]string{
		"Empty reply", "reset by peer", "hung up", "unexpected disconnect", "early EOF", "RPC failed",
		"Connection closed", "Broken pipe", "error: 502", "error: 503", "error: 504",
		"cannot lock ref", "failed to update ref", git.LostDirectory,
	}, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}
