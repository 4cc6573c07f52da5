package record

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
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
	// SignCommits has every clone sign the store's commits, for a host that takes no others.
	SignCommits bool `json:"sign_commits,omitempty"`
	// OwnRemote is set once the store is shared at a remote that git would not choose, such as a private one.
	OwnRemote bool `json:"own_remote,omitempty"`
	// Quick holds the quick lane's settings that differ from the defaults.
	Quick     QuickSettings `json:"quick,omitzero"`
	Queries   SavedQueries  `json:"queries,omitempty"`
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
	for _, name := range p.Queries.Names() {
		f.queryName(name)
		f.Required("queries."+name, p.Queries[name])
	}
	return f
}

// SavedQueries holds the text of each saved query by its name. As a JSON object, it merges name by name.
type SavedQueries map[string]string

// Names lists the names in order.
func (q SavedQueries) Names() []string { return slices.Sorted(maps.Keys(q)) }

func (f *Faults) queryName(name string) {
	const most = 64
	foreign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	switch {
	case name == "" || len(name) > most || strings.ContainsFunc(name, foreign) || name != Normalize(name):
		f.Add("name", "must be 1 to %d small letters, digits, - or _, not %.70q", most, name)
	case name == "me" || name == "current":
		f.Add("name", "@%s already has a meaning in a query", name)
	}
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
