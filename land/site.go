package land

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/stint/stint/workflow"
)

// A Site is a directory of code for checks to run in. Close it after them.
type Site struct {
	Root string
	workflow.Tested
	// Temporary is set for a checkout that was made for the occasion, and so has no ignored files.
	Temporary bool
	owner     *Workspace
}

// Close removes a temporary checkout.
func (site *Site) Close() {
	if site.Temporary {
		_ = os.RemoveAll(filepath.Dir(site.Root))
		_, _ = site.owner.run.Run("worktree", "remove", "--force", "--force", site.Root) // else git prunes it later
	}
}

// Here returns the worktree as it stands.
func (w *Workspace) Here() (site *Site, err error) { return w.site(nil, workflow.Tested{}) }

// site spares a process if the worktree is just as known says.
func (w *Workspace) site(files workflow.Paths, known workflow.Tested) (site *Site, err error) {
	s := w.begin()
	defer s.end(&err)
	if tree := s.capture(); tree != known.Tree {
		known = s.identify(tree, files)
	}
	return &Site{Root: w.Root(), Tested: known}, nil
}

// TaskSite returns where to test a task. Work that is handed off is tested as in
// its snapshot: in a worktree that holds it, which has the installed
// dependencies, or else in a temporary checkout.
func (w *Workspace) TaskSite(t *workflow.Task) (site *Site, err error) {
	if err := t.CheckWork(); err != nil {
		return nil, err
	}
	origin := w.originOf(t.Work)
	awaitsVerdict := t.Status == workflow.InReview || t.Capped
	if t.Work == nil || !awaitsVerdict && (t.Status != workflow.Done || origin == w) {
		home, err := w.homeOf(t)
		if err != nil {
			return nil, err
		}
		return home.site(t.Files(), workflow.Tested{})
	}
	for _, tree := range slices.Compact([]*Workspace{origin, w}) {
		if tree == nil || tree.Root() == "" {
			continue
		}
		if site, err := tree.site(t.Work.Paths, t.Work.Tested); err != nil || site.Files == t.Work.Files {
			return site, err
		}
	}
	s := w.begin()
	defer s.end(&err)
	switch {
	case s.resolve(t.Work.Commit) != "":
		return s.checkOut(t.Work.Commit, t.Work.Paths), nil
	case awaitsVerdict:
		return nil, errElsewhere(t).WithHint("verify it in the clone where it was made, or check its files out here")
	}
	return w.site(t.Files(), workflow.Tested{})
}

// Subject returns the code that an attestation of a task is about: what it handed off, or else what is being worked on.
func (w *Workspace) Subject(t *workflow.Task) (workflow.Tested, error) {
	if work := t.LastWork(); work != nil && (t.Status == workflow.InReview || t.Status == workflow.Done || t.Capped) {
		return work.Tested, nil
	}
	if w.Root() == "" {
		return workflow.Tested{}, nil
	}
	site, err := w.TaskSite(t)
	if err != nil {
		return workflow.Tested{}, err
	}
	return site.Tested, nil
}

func errElsewhere(t *workflow.Task) *workflow.Error {
	return workflow.Invalid.Errorf("the work of task %d is in another clone, since sync does not publish code", t.ID)
}

// checkOut makes a temporary worktree, in which a check can also run git.
func (s *session) checkOut(commit string, files workflow.Paths) *Site {
	tested := s.identify(s.treeOf(commit), files)
	if s.err != nil {
		return nil
	}
	dir, err := os.MkdirTemp("", "stint-verify")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if s.fail(err); err != nil {
		return nil
	}
	site := &Site{Root: filepath.Join(dir, "stint-verify"), Tested: tested, Temporary: true, owner: s.Workspace}
	if s.git("worktree", "add", "--quiet", "--detach", site.Root, commit); s.err != nil {
		site.Close()
	}
	return site
}
