package worktree

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/workflow"
)

// A BranchPlan says where a worktree's branch comes from.
type BranchPlan string

// The plans.
const (
	NewBranch      BranchPlan = "create"
	ExistingBranch BranchPlan = "use_existing"
	TrackedBranch  BranchPlan = "track"
)

// A Request asks for a worktree.
type Request struct {
	// Name is both the directory in the farm and the branch.
	Name    string
	Consent Consent
	DryRun  bool
}

// A Setup reports what was done for a [Request], or in a dry run what would be.
type Setup struct {
	Tree
	Farm       string      `json:"farm"`
	BranchPlan BranchPlan  `json:"branch_plan"`
	Entries    []Placement `json:"entries"`
	Gates      []Gate      `json:"gates"`
}

// Setup makes a worktree. An error that comes after the checkout has the
// [Setup] as its data; before that, nothing has changed.
func (f *Farm) Setup(r Request) (*Setup, error) {
	if err := f.checkName(r.Name); err != nil {
		return nil, err
	}
	unlock, err := f.lock(r.DryRun)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s := &Setup{Tree: Tree{Name: r.Name, Path: filepath.Join(f.Dir, r.Name), Branch: r.Name}, Farm: f.Dir}
	if err := f.checkFree(s); err != nil {
		return nil, err
	}
	if err := f.planBranch(s, r); err != nil {
		return nil, err
	}
	if f.planFiles(s, r.Consent); r.DryRun {
		return s, nil
	}
	err = f.checkOut(s)
	if s.GitDir = Linked(f.repo.CommonDir)[s.Path]; s.GitDir == "" {
		return nil, workflow.Unavailable.Errorf("the worktree was not made: %w", err)
	}
	return s, s.explain(cmp.Or(err, f.placeAll(s))) // a hook that fails leaves the checkout standing
}

func (f *Farm) checkName(name string) error {
	if filepath.IsLocal(name) && !strings.HasPrefix(name, "-") && name != "HEAD" && name != "@" {
		if _, err := f.git().Run("check-ref-format", "refs/heads/"+name); err == nil {
			return nil
		}
	}
	return workflow.Invalid.Errorf("%.80q cannot name both a branch and a directory", name).WithHint("use letters, digits, '-', '_' and '/'")
}

func (f *Farm) checkFree(s *Setup) error {
	trees, err := f.trees()
	if err != nil {
		return err
	}
	if find(trees, func(t Tree) bool { return t.Path == s.Path }) != nil {
		return workflow.Conflict.Errorf("the worktree %s already exists, at %s", s.Name, s.Path).WithHint("%s", cleanupCommand(s.Name))
	}
	if t := find(trees, func(t Tree) bool { return t.Branch == s.Branch }); t != nil {
		return workflow.Conflict.Errorf("the branch %s is checked out at %s", s.Branch, t.Path).WithHint("choose another name")
	}
	if files, err := os.ReadDir(s.Path); len(files) > 0 || err != nil && !os.IsNotExist(err) {
		return workflow.Conflict.Errorf("%s is in the way, and is not a worktree of this clone", s.Path).WithHint("move it, or choose another name")
	}
	return nil
}

func (f *Farm) commitAt(ref string) string {
	id, _ := f.git().Run("rev-parse", "--quiet", "--verify", ref+"^{commit}")
	return id
}

func (f *Farm) planBranch(s *Setup, r Request) error {
	var gate Gate
	var found string
	if s.Head = f.commitAt("refs/heads/" + s.Branch); s.Head != "" {
		s.BranchPlan, found = ExistingBranch, fmt.Sprintf("the branch %s already exists", s.Branch)
		gate = r.Consent.gate(UseExisting, found+"; use it?")
	} else if s.Head = f.commitAt("refs/remotes/origin/" + s.Branch); s.Head != "" {
		s.BranchPlan, found = TrackedBranch, fmt.Sprintf("the branch %s exists on origin", s.Branch)
		gate = r.Consent.gate(Track, found+"; track it?")
	} else if s.Head = f.commitAt("HEAD"); s.Head != "" {
		s.BranchPlan = NewBranch
		return nil
	} else {
		return workflow.Invalid.Errorf("the repository has no commit to check out").WithHint("git commit --allow-empty --message start")
	}
	if s.Gates = append(s.Gates, gate); gate.Granted || r.DryRun {
		return nil
	}
	return workflow.Invalid.Errorf("%s; give %s to check it out, or choose another name", found, gate.Flag).
		WithHint("%s", shellquote.Join("stint", "worktree", "setup", s.Name, gate.Flag))
}

// planFiles lists the placements, and holds back the secrets unless it has consent.
func (f *Farm) planFiles(s *Setup, consent Consent) {
	s.Entries = f.placements()
	var secrets []*Placement
	var names []string
	for i := range s.Entries {
		switch p := &s.Entries[i]; {
		case p.Outcome != Planned:
		case !slices.ContainsFunc(p.files, func(name string) bool { return !exists(filepath.Join(s.Path, name)) }):
			p.Outcome = Present
		case p.Secret:
			secrets, names = append(secrets, p), append(names, p.Path)
		}
	}
	if secrets == nil {
		return
	}
	gate := consent.gate(CopySecrets, fmt.Sprintf("place the secrets %s in the worktree?", workflow.List(names)))
	if s.Gates = append(s.Gates, gate); !gate.Granted {
		for _, p := range secrets {
			p.Outcome, p.Reason = Skipped, "a secret needs "+CopySecrets
		}
	}
}

func (f *Farm) checkOut(s *Setup) error {
	args := []string{"worktree", "add", "--quiet"}
	switch s.BranchPlan {
	case NewBranch:
		args = append(args, "--no-track", "-b", s.Branch, s.Path, s.Head)
	case TrackedBranch:
		args = append(args, "--track", "-b", s.Branch, s.Path, "refs/remotes/origin/"+s.Branch)
	case ExistingBranch:
		args = append(args, s.Path, s.Branch)
	}
	_, err := f.git().Run(args...)
	return err
}

// placeAll tries every placement, and writes the receipt even if some fail.
func (f *Farm) placeAll(s *Setup) error {
	tree, err := os.OpenRoot(s.Path)
	if err != nil {
		return err
	}
	defer tree.Close()
	r := cmp.Or(readReceipt(s.GitDir), &receipt{Version: receiptVersion})
	r.Files = slices.DeleteFunc(r.Files, func(f placedFile) bool { return !exists(filepath.Join(s.Path, f.Path)) })
	for i := range s.Entries {
		p := &s.Entries[i]
		if p.Outcome == Planned {
			f.place(p, tree, r)
		}
		if p.Outcome == Failed && err == nil {
			err = fmt.Errorf("cannot place %s: %s", p.Path, p.Reason)
		}
	}
	return cmp.Or(r.write(s.GitDir), err)
}

// explain turns what stopped a setup half way into an error with the way out.
func (s *Setup) explain(err error) error {
	if err == nil {
		return nil
	}
	hint := cleanupCommand(s.Name)
	if readReceipt(s.GitDir) == nil {
		hint += " " + Force
	}
	return workflow.Invalid.Errorf("the worktree %s is only partly set up: %w", s.Name, err).WithHint("%s", hint).WithData(s)
}

func cleanupCommand(name string) string { return shellquote.Join("stint", "worktree", "cleanup", name) }
