package workflow

import (
	"strings"
	"time"
)

const (
	formatPath  = "format.json"
	projectPath = "project.json"

	// FormatVersion is the version of the storage format that this package writes. It reads
	// the earlier ones as they are.
	FormatVersion = 2

	// ScopePlaceholder stands for a task's scope in the verify template.
	ScopePlaceholder = "{scope}"
)

// format says how to read the rest of the tree.
type format struct {
	unindexed
	Version int `json:"version"`
	// Epoch counts the resets of the history. Clones in different epochs must not merge.
	Epoch int `json:"epoch"`
}

func (*format) path() string   { return formatPath }
func (*format) faults() Faults { return nil }

func (v *View) checkFormat() error {
	if v.Commit() == "" {
		return nil
	}
	f, err := load[*format](v, formatPath)
	switch {
	case err != nil:
		return err
	case f == nil || f.Version < 1:
		return Unavailable.Errorf("commit %s is not a stint store: it has no valid %s", v.Commit(), formatPath)
	case f.Version > FormatVersion:
		return Invalid.Errorf("the store has format %d, and this stint reads only up to format %d", f.Version, FormatVersion).WithHint("stint upgrade")
	}
	return nil
}

// raiseFormat marks a store of an earlier format as ours once we change it. That
// shuts out the earlier versions, whose writes could break today's rules.
func (tx *Tx) raiseFormat() error {
	if len(tx.changed) == 0 {
		return nil
	}
	f, err := load[*format](tx.View, formatPath)
	if err == nil && f != nil && f.Version < FormatVersion {
		tx.putChecked(&format{Version: FormatVersion, Epoch: f.Epoch})
	}
	return err
}

// epoch returns zero if there is no store.
func (v *View) epoch() (int, error) {
	if err := v.checkFormat(); err != nil || v.Commit() == "" {
		return 0, err
	}
	return v.records[formatPath].(*format).Epoch, nil
}

// A Project names the work in a repository, and holds the settings that all its clones share.
type Project struct {
	unindexed
	UID         string `json:"uid"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// VerifyTemplate stands in for the check of a task that has none.
	VerifyTemplate string `json:"verify_template,omitempty"`
	// Gates are the checks of the project as a whole.
	Gates []Gate `json:"gates,omitempty"`
	// Quick holds the quick lane's settings that differ from the defaults.
	Quick     QuickSettings `json:"quick,omitzero"`
	CreatedAt time.Time     `json:"created_at"`
}

func (*Project) path() string { return projectPath }

func (p *Project) faults() (f Faults) {
	f.required("name", p.Name)
	f.text("description", p.Description)
	f.text("verify-template", p.VerifyTemplate)
	if p.VerifyTemplate != "" && !strings.Contains(p.VerifyTemplate, ScopePlaceholder) {
		f.Add("verify-template", "has no %s, so it would run alike for every task; give a whole-tree check to each task as its acceptance_check", ScopePlaceholder)
	}
	f.gates(p.Gates)
	f.quick(p.Quick)
	return f
}

// Project returns the project.
func (v *View) Project() (*Project, error) {
	p, err := load[*Project](v, projectPath)
	if err == nil && p == nil {
		err = Unavailable.Errorf("the store has no %s", projectPath)
	}
	return p, err
}

// Init creates the store. If there is one, it changes nothing and reports false.
func (t *Tracker) Init(actor, name, description string) (project *Project, created bool, err error) {
	err = t.update(actor, CloneSettings{}, func(tx *Tx) (err error) {
		if created = tx.Commit() == ""; !created {
			project, err = tx.Project()
			return err
		}
		project = &Project{UID: newToken(), Name: name, Description: description, CreatedAt: tx.now}
		tx.putChecked(&format{Version: FormatVersion, Epoch: 1})
		tx.emit(storedEvent{Kind: ProjectCreated})
		tx.describe("init project %s", name)
		if err := tx.foundClone(); err != nil {
			return err
		}
		return tx.put(project)
	})
	return project, created, err
}

// SetVerifyTemplate sets the project's verify template. An empty one removes it.
func (tx *Tx) SetVerifyTemplate(template string) error {
	tx.author(Gate{Kind: CommandGate, Spec: template})
	return tx.configure("verify-template", func(p *Project) { p.VerifyTemplate = template })
}

// SetProjectGates replaces the gates of the project as a whole.
func (tx *Tx) SetProjectGates(gates []Gate) error {
	tx.author(gates...)
	return tx.configure("gates", func(p *Project) { p.Gates = gates })
}

func (tx *Tx) configure(setting string, change func(*Project)) error {
	p, err := tx.Project()
	if err != nil {
		return err
	}
	before := *p
	if change(p); sameJSON(&before, p) {
		return nil
	}
	tx.emit(storedEvent{Kind: ConfigChanged, Payload: setting})
	tx.describe("set %s", setting)
	return tx.put(p)
}
