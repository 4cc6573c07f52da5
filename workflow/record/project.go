package record

import (
	"strings"
	"time"
)

// The files that describe the store as a whole, and what they may hold.
const (
	FormatPath  = "format.json"
	ProjectPath = "project.json"

	// FormatVersion is the version of the storage format that this package writes. It reads
	// the earlier ones as they are.
	FormatVersion = 2

	// ScopePlaceholder stands for a task's scope in the verify template.
	ScopePlaceholder = "{scope}"
)

// Format says how to read the rest of the tree.
type Format struct {
	Version int `json:"version"`
	// Epoch counts the resets of the history. Clones in different epochs must not merge.
	Epoch int `json:"epoch"`
}

// StorePath implements [Record].
func (*Format) StorePath() string { return FormatPath }

// Faults implements [Record].
func (*Format) Faults() Faults { return nil }

// A Project names the work in a repository, and holds the settings that all its clones share.
type Project struct {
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

// StorePath implements [Record].
func (*Project) StorePath() string { return ProjectPath }

// Faults implements [Record].
func (p *Project) Faults() (f Faults) {
	f.Required("name", p.Name)
	f.Text("description", p.Description)
	f.Text("verify-template", p.VerifyTemplate)
	if p.VerifyTemplate != "" && !strings.Contains(p.VerifyTemplate, ScopePlaceholder) {
		f.Add("verify-template", "has no %s, so it would run alike for every task; "+
			"give a whole-tree check to each task as its acceptance_check", ScopePlaceholder)
	}
	f.gates(p.Gates)
	f.quick(p.Quick)
	return f
}

// What a reset of the history keeps of the old commits.
const (
	// PreviousOpsPath lists the latest commits before a reset, by the start of
	// their operation ids. They are random, so they tell a clone which of its
	// commits the new history took in, and nothing else.
	PreviousOpsPath = "previous-ops.txt"
	MaxPreviousOps  = 10_000
	OpPrefix        = 10
)
