package gitstore

import (
	"fmt"
	"os"
	"strings"
)

// droppedRef exists for its reflog, which lists the commits of dropped refs.
const droppedRef = "refs/stint-local/dropped"

// DropRefs deletes refs that may be all that reaches their commits. It takes
// the commit of each ref by the ref's name.
//
// Git's commit-graph may name such a commit, and "git repack -ad" or "git prune"
// would delete it from under the graph. So the commit first goes into a reflog,
// as that of a deleted branch is in HEAD's. It stays until "git gc" expires the
// entry, and the same run writes a new graph.
func (r *Repo) DropRefs(commits map[string]string) error {
	if len(commits) == 0 {
		return nil
	}
	store := Open(r, Options{})
	defer store.Close()
	tip, _, err := store.Len()
	if err != nil {
		return err
	}
	var logs, deletions strings.Builder
	log := func(commit string) { // a transaction can move a ref only once
		fmt.Fprintf(&logs, "start\nupdate %s %s\ncommit\n", droppedRef, commit)
	}
	for ref, commit := range commits {
		log(commit)
		fmt.Fprintf(&deletions, "delete %s\n", ref)
	}
	if tip != "" {
		log(tip.String()) // left at the store's tip, the ref adds nothing to "git log --all"
	}
	orders := logs.String() + "start\n" + deletions.String() + "commit\n"
	args := patiently("-c", "core.hooksPath="+os.DevNull,
		"update-ref", "--create-reflog", "-m", "stint: drop a ref", "--stdin")
	_, err = r.Git().WithInput(strings.NewReader(orders)).Run(args...)
	return err
}

// forgetDropped lets git prune the commits of the refs that were dropped.
func (r *Repo) forgetDropped() error {
	if err := r.removeCommitGraph(); err != nil {
		return err
	}
	_, err := r.Git().Run(durably(patiently("update-ref", "-d", droppedRef)...)...)
	return err
}
