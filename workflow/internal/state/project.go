package state

import (
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

func (v *View) checkFormat() error {
	if v.Commit() == "" {
		return nil
	}
	f, err := Load[*record.Format](v, record.FormatPath)
	switch {
	case err != nil:
		return err
	case f == nil || f.Version < 1:
		return record.Unavailable.Errorf("commit %s is not a stint store: it has no valid %s",
			v.Commit(), record.FormatPath)
	case f.Version > record.FormatVersion:
		return record.Invalid.Errorf("the store has format %d, and this stint reads only up to format %d", f.Version,
			record.FormatVersion).
			WithRemedy(remedy.Upgrade())
	}
	return nil
}

// Epoch returns the store's epoch, which each reset of the history raises, or zero if there is no
// store.
func (v *View) Epoch() (int, error) {
	if err := v.checkFormat(); err != nil || v.Commit() == "" {
		return 0, err
	}
	return v.records[record.FormatPath].(*record.Format).Epoch, nil
}

// Project returns the project.
func (v *View) Project() (*record.Project, error) {
	p, err := Load[*record.Project](v, record.ProjectPath)
	if err == nil && p == nil {
		err = record.Unavailable.Errorf("the store has no %s", record.ProjectPath)
	}
	return p, err
}

// HasOwnRemote reports whether the store has been shared at a remote that git would not choose.
func (s *Store) HasOwnRemote() bool { return s.peekProject().OwnRemote }

func (s *Store) peekProject() record.Project {
	head, err := s.files.Head()
	if err != nil {
		return record.Project{}
	}
	return projectIn(head.Read)
}

// projectIn returns the zero project for one that cannot be read, which must not keep it from being repaired.
func projectIn(read func(path string) ([]byte, error)) (project record.Project) {
	data, err := read(record.ProjectPath)
	if err != nil {
		return record.Project{}
	}
	if _, err := record.Decode(record.ProjectPath, data, &project); err != nil {
		return record.Project{}
	}
	return project
}

// raiseFormat marks a store of an earlier format as ours once we change it. That
// shuts out the earlier versions, whose writes could break today's rules.
func (tx *Writer) raiseFormat() error {
	if len(tx.Changed) == 0 {
		return nil
	}
	f, err := Load[*record.Format](tx.View, record.FormatPath)
	if err == nil && f != nil && f.Version < record.FormatVersion {
		tx.PutChecked(&record.Format{Version: record.FormatVersion, Epoch: f.Epoch})
	}
	return err
}
