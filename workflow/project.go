package workflow

import (
	"maps"
	"slices"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// Init creates the store. If there is one, it changes nothing and reports false.
func (t *Tracker) Init(actor, name, description string) (project *record.Project, created bool, err error) {
	err = t.raw.UpdateWith(actor, record.CloneSettings{}, func(tx *state.Writer) (err error) {
		created = tx.Commit() == ""
		if !created {
			project, err = tx.Project()
			return err
		}
		project = &record.Project{UID: record.NewToken(), Name: name, Description: description, CreatedAt: tx.Now()}
		tx.PutChecked(&record.Format{Version: record.FormatVersion, Epoch: 1})
		tx.Emit(event.New(event.ProjectCreated, record.Owner{}, nil))
		tx.Describe("init project %s", name)
		if err := tx.TakeFirstBlocks(); err != nil {
			return err
		}
		return tx.Put(project)
	})
	return project, created, err
}

// SetVerifyTemplate sets the project's verify template. An empty one removes it.
func (tx *Tx) SetVerifyTemplate(template string) error {
	tx.raw.TrustOnCommit(record.Gate{Kind: record.CommandGate, Spec: template})
	return tx.configure("verify-template", func(p *record.Project) { p.VerifyTemplate = template })
}

// SetProjectGates replaces the gates of the project as a whole.
func (tx *Tx) SetProjectGates(gates []record.Gate) error {
	p, err := tx.Project()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(p.Gates, func(g record.Gate) bool { return !slices.Contains(gates, g) }) {
		if err := judge.CheckNoAgentAnywhere(tx.View); err != nil {
			return err
		}
	}
	tx.raw.TrustOnCommit(gates...)
	return tx.configure("gates", func(p *record.Project) { p.Gates = gates })
}

// SetSignCommits says whether every clone signs the store's commits, from this one on.
func (tx *Tx) SetSignCommits(sign bool) error {
	return tx.configure("sign-commits", func(p *record.Project) { p.SignCommits = sign })
}

func (tx *Tx) configure(setting string, change func(*record.Project)) error {
	p, err := tx.Project()
	if err != nil {
		return err
	}
	before := *p
	change(p)
	if record.SameJSON(&before, p) {
		return nil
	}
	tx.raw.Emit(event.New(event.ConfigChanged, record.Owner{}, event.Name(setting)))
	tx.raw.Describe("set %s", setting)
	return tx.raw.Put(p)
}

// SetQuery saves a query under a name. An empty text removes it. Package query checks the text.
func (tx *Tx) SetQuery(name, text string) error {
	return tx.configure("query @"+name, func(p *record.Project) {
		queries := record.SavedQueries{}
		maps.Copy(queries, p.Queries)
		queries[name] = text
		if text == "" {
			delete(queries, name)
		}
		p.Queries = queries
	})
}

// ConfigureQuick changes the named one of the quick lane's settings.
func (tx *Tx) ConfigureQuick(setting string, change func(*record.QuickSettings)) error {
	return tx.configure(setting, func(p *record.Project) { change(&p.Quick) })
}
