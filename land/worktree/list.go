package worktree

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A Row is a worktree and the state that it is in.
type Row struct {
	Tree
	// Status and Holder are those of its task, and HandOffs counts the task's hand-offs.
	Status    record.TaskStatus `json:"status,omitempty"`
	Holder    string            `json:"holder,omitempty"`
	HandOffs  int               `json:"hand_offs,omitempty"`
	Managed   bool              `json:"managed"`
	Modified  int               `json:"modified"`
	Untracked int               `json:"untracked"`
	Upstream  string            `json:"upstream,omitempty"`
	Ahead     int               `json:"ahead"`
	Behind    int               `json:"behind"`
	Receipt   bool              `json:"receipt"`
	// Scaffold is set if the checkout has the agent files that stint init writes.
	Scaffold bool `json:"scaffold"`
	// Problem says why git could not read the tree.
	Problem string `json:"problem,omitempty"`
}

// List describes every worktree of the clone, managed or not.
func (mgr *Manager) List() ([]Row, error) {
	trees, err := mgr.trees()
	rows := make([]Row, len(trees))
	var group sync.WaitGroup
	for i, t := range trees {
		group.Go(func() { rows[i] = mgr.inspect(t) })
	}
	group.Wait()
	for i := range rows {
		rows[i].addTask()
	}
	return rows, err
}

func (row *Row) addTask() {
	t := row.task
	if t == nil {
		return
	}
	row.Status = t.Status
	row.Holder = t.ClaimedBy
	row.HandOffs = len(t.Reviews)
	if t.Status == record.InReview {
		row.HandOffs++
	}
}

// Stashes counts the clone's stashes, which belong to no one worktree.
func (mgr *Manager) Stashes() (count int) {
	out, _ := mgr.repo.Git().Run("rev-list", "--walk-reflogs", "--count", "refs/stash", "--") // it fails if there are none
	_, _ = fmt.Sscan(out, &count)
	return count
}

// inspect reads a tree's git status. The files that setup placed do not count as untracked.
func (mgr *Manager) inspect(t Tree) Row {
	r := readReceipt(t.GitDir)
	row := Row{
		Tree:     t,
		Managed:  t.Name != "",
		Receipt:  r != nil,
		Scaffold: exists(filepath.Join(t.Path, ".stint", "scaffold.lock")),
	}
	if t.Missing {
		return row
	}
	status, err := checkout.ReadStatus(mgr.repo.CommonDir, t.GitDir, t.Path, "--branch")
	if err != nil {
		row.Problem = err.Error()
	}
	placed := r.paths()
	row.Modified = len(status.Edited)
	for _, line := range status.Lines {
		switch kind, rest, _ := strings.Cut(line, " "); {
		case kind == "#":
			row.readHeader(rest)
		case kind == "?" && !placed[rest]:
			row.Untracked++
		case kind == "1" || kind == "u":
			row.Modified++
		}
	}
	return row
}

func (row *Row) readHeader(header string) {
	switch key, value, _ := strings.Cut(header, " "); key {
	case "branch.upstream":
		row.Upstream = value
	case "branch.ab":
		_, _ = fmt.Sscanf(value, "+%d -%d", &row.Ahead, &row.Behind)
	}
}
