package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// An Outcome is what became of a [Placement].
type Outcome string

// The outcomes.
const (
	Planned Outcome = "planned"
	Placed  Outcome = "placed"
	Present Outcome = "present" // the worktree already has it
	Absent  Outcome = "absent"  // the clone has no such file
	Skipped Outcome = "skipped"
	Failed  Outcome = "failed"
)

// A Placement is one local file or directory on its way to a worktree.
type Placement struct {
	Path     string   `json:"path"`
	Strategy Strategy `json:"strategy"`
	Secret   bool     `json:"secret"`
	Outcome  Outcome  `json:"outcome"`
	Reason   string   `json:"reason,omitempty"`

	files []string
}

// placements matches the policy against the clone's files.
func (mgr *Manager) placements() (all []Placement) {
	for _, e := range mgr.policy.Entries {
		if e.Strategy == Skip {
			all = append(all, Placement{
				Path:     e.Path,
				Strategy: Skip,
				Secret:   mgr.policy.marksSecret(e.Path),
				Outcome:  Skipped,
			})
			continue
		}
		names := mgr.matches(e.Path)
		if len(names) == 0 {
			all = append(all, Placement{
				Path:     e.Path,
				Strategy: e.Strategy,
				Secret:   mgr.policy.marksSecret(e.Path),
				Outcome:  Absent,
			})
		}
		for _, name := range names {
			all = append(all, mgr.expand(name, e.Strategy)...)
		}
	}
	return all
}

// matches lists what a pattern names, without what lies inside another match.
// A file that has the pattern as its very name is taken as it is.
func (mgr *Manager) matches(pattern string) (names record.Paths) {
	found := []string{pattern}
	if !exists(filepath.Join(mgr.policy.source, pattern)) {
		found, _ = doublestar.Glob(os.DirFS(mgr.policy.source), pattern, doublestar.WithNoFollow()) // the pattern is valid
		slices.Sort(found)
	}
	for _, name := range found { // sorted, so names is too
		if name != "." && !mgr.policy.skips(name) && !mgr.inManagedDir(name) && !names.Cover(name) {
			names = append(names, name)
		}
	}
	return names
}

func (mgr *Manager) inManagedDir(name string) bool {
	_, inside := within(mgr.Dir, filepath.Join(mgr.policy.source, name))
	return inside
}

// expand lists the files of a match. A secret inside an ordinary directory
// becomes a placement of its own, so that it meets the gate.
func (mgr *Manager) expand(name string, strategy Strategy) []Placement {
	whole := Placement{Path: name, Strategy: strategy, Secret: mgr.policy.marksSecret(name), Outcome: Planned}
	if strategy == Symlink {
		whole.files = []string{name}
		return []Placement{whole}
	}
	var secrets []Placement
	err := fs.WalkDir(os.DirFS(mgr.policy.source), name, func(file string, d fs.DirEntry, err error) error {
		switch skip := mgr.policy.skips(file) || mgr.inManagedDir(file); {
		case err != nil:
			return err
		case d.IsDir() && skip:
			return fs.SkipDir
		case skip || d.Type()&^fs.ModeSymlink != 0: // directories come with their files, and sockets not at all
		case !whole.Secret && mgr.policy.marksSecret(file):
			secrets = append(secrets, Placement{
				Path:     file,
				Strategy: Copy,
				Secret:   true,
				Outcome:  Planned,
				files:    []string{file},
			})
		default:
			whole.files = append(whole.files, file)
		}
		return nil
	})
	if err != nil {
		whole.Outcome = Failed
		whole.Reason = err.Error()
	}
	return append([]Placement{whole}, secrets...)
}

// place carries out a placement and adds it to the receipt. It overwrites
// nothing, and follows no symlink out of the worktree.
func (mgr *Manager) place(p *Placement, tree *os.Root, r *receipt) {
	p.Outcome = Present
	for _, name := range p.files {
		if _, err := tree.Lstat(name); err == nil {
			continue
		}
		sum, err := mgr.placeAndDigest(p, tree, name)
		if err != nil {
			p.Outcome = Failed
			p.Reason = err.Error()
			return
		}
		p.Outcome = Placed
		r.Files = append(r.Files, placedFile{name, sum})
	}
}

// placeAndDigest places one file, and returns its digest for the receipt.
func (mgr *Manager) placeAndDigest(p *Placement, tree *os.Root, name string) (string, error) {
	if err := tree.MkdirAll(path.Dir(name), 0o777); err != nil {
		return "", err
	}
	if err := mgr.placeFile(p, tree, name); err != nil {
		return "", err
	}
	return checkout.Digest(tree, name)
}

func (mgr *Manager) placeFile(p *Placement, tree *os.Root, name string) error {
	from := filepath.Join(mgr.policy.source, name)
	if p.Strategy == Symlink {
		return tree.Symlink(from, name)
	}
	if target, err := os.Readlink(from); err == nil && name != p.Path {
		return tree.Symlink(target, name) // as in node_modules/.bin
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	mode := info.Mode().Perm()
	if p.Secret {
		mode = 0o600
	}
	copied, err := tree.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, copied.Close()); err != nil {
		_ = tree.Remove(name) // half a file would pass for a whole one next time
	}
	return err
}

// placeAll tries every placement, and writes the receipt even if some fail.
func (mgr *Manager) placeAll(t Tree, placements []Placement) error {
	tree, err := os.OpenRoot(t.Path)
	if err != nil {
		return err
	}
	defer tree.Close()
	r := cmp.Or(readReceipt(t.GitDir), &receipt{Version: receiptVersion})
	r.Files = slices.DeleteFunc(r.Files, func(file placedFile) bool { return !exists(filepath.Join(t.Path, file.Path)) })
	var failure error
	for i := range placements {
		p := &placements[i]
		if p.Outcome == Planned {
			mgr.place(p, tree, r)
		}
		if p.Outcome == Failed && failure == nil {
			failure = fmt.Errorf("cannot place %s: %s", p.Path, p.Reason)
		}
	}
	if err := r.write(t.GitDir); err != nil {
		return err
	}
	if err := exclude(mgr.checkoutOf(t), slices.Collect(maps.Keys(r.paths()))); err != nil {
		return err
	}
	return failure
}

// exclude keeps files out of every change, even if git does not ignore them.
func exclude(tree *checkout.Checkout, files []string) error {
	if len(files) == 0 {
		return nil
	}
	_, err := tree.UpdateMemo(func(m *checkout.Memo) { m.Exclude = record.NewPaths(append(m.Exclude, files...)...) })
	return err
}
