package workflow

import (
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/index"
	"github.com/stint/stint/internal/parallel"
)

// The text index holds the searchable text of every record, uncompressed. Like
// the catalog it is named after its commit, but only a search brings it up to
// date, so that no write pays for it.
const (
	textsDir     = "search"
	textsVersion = "texts 1"
)

// A document is the searchable text of one record.
type document struct {
	owner    Owner
	passages []passage
}

type passage struct{ field, text string }

func documentOf(r record) (d document) {
	add := func(field string, texts ...string) {
		if text := strings.Join(texts, "\n"); text != "" {
			d.passages = append(d.passages, passage{field, text})
		}
	}
	addVerdicts := func(reviews []Review) {
		for _, review := range reviews {
			add("reviews", review.Body)
		}
	}
	switch r := r.(type) {
	case *Plan:
		d.owner.Plan = r.ID
		add("title", r.Title)
		add("description", r.Description)
		add("slug", r.Slug)
		add("perspective", r.Perspective)
		add("outcome_reason", r.OutcomeReason)
		addVerdicts(r.Reviews)
	case *Phase:
		d.owner.Phase = r.ID
		add("title", r.Title)
		add("description", r.Description)
		add("acceptance", r.Acceptance...)
		addVerdicts(r.Reviews)
	case *Task:
		d.owner.Task = r.ID
		add("title", r.Title)
		add("description", r.Description)
		add("acceptance", r.Acceptance)
		add("key", r.Key)
		add("labels", r.Labels...)
		add("scope", r.Scope...)
		add("acceptance_check", r.AcceptanceCheck)
		add("changelog", r.Changelog)
		for _, link := range r.Links {
			add("links", link.Value, link.Label)
		}
	case *Note:
		d.owner = Owner{Plan: r.PlanID, Task: r.TaskID}
		add("body", r.Body)
		add("resolution", r.Resolution)
	case *Artifact:
		d.owner = Owner{r.PlanID, r.PhaseID, r.TaskID}
		add("title", r.Title)
		add("body", r.Body)
		add("path", r.Path)
	}
	return d
}

func (d document) pack() string {
	w := make(index.Writer, 0, 1024)
	w.Int(int64(d.owner.Plan))
	w.Int(int64(d.owner.Phase))
	w.Int(int64(d.owner.Task))
	for _, p := range d.passages {
		w.Text(p.field)
		w.Text(p.text)
	}
	return string(w)
}

// unpack reuses the document's memory.
func (d *document) unpack(value string) {
	r := index.Reader(value)
	d.owner = Owner{PlanID(r.Int()), PhaseID(r.Int()), TaskID(r.Int())}
	for d.passages = d.passages[:0]; r != ""; {
		d.passages = append(d.passages, passage{r.Text(), r.Text()})
	}
}

// textKey is empty for a kind that is not searched.
func textKey(kind RecordKind, id ...int64) string {
	if at := slices.Index(kind.Choices(), string(kind)); at >= 0 {
		return index.Key(byte('A'+at), id...)
	}
	return ""
}

func (t *Tracker) textCache() index.Cache {
	return index.Cache{Dir: t.store.Repo().LocalDir().Sub(textsDir), Version: textsVersion}
}

// withTexts runs fn on the text index of the view's snapshot, and again on a
// new one if the saved one turns out to be of no use.
func (v *View) withTexts(fn func(*index.Index)) (err error) {
	cache := v.tracker.textCache()
	run := func(texts *index.Index) {
		defer texts.Close()
		if err = v.catchUpTexts(texts); err == nil {
			fn(texts)
		}
	}
	if saved := cache.OpenLatest(); saved == nil || !index.Guard(func() { run(saved) }) || err != nil {
		run(cache.New())
	}
	return err
}

// catchUpTexts saves its work, unless the view is of the past.
func (v *View) catchUpTexts(texts *index.Index) error {
	from, _ := gitstore.ParseID(texts.Name()) // a new index starts from no commit
	if from == v.Commit() {
		return nil
	}
	head, err := v.tracker.store.Head()
	if err != nil {
		return err
	}
	if err := v.indexTexts(texts, from); err != nil || head.ID() != v.Commit() {
		return err
	}
	if unlock, err := v.tracker.store.Repo().LocalDir().TryLock(textsDir + ".lock"); err == nil {
		defer unlock()
		_ = texts.Save(v.Commit().String()) // a failure costs only time, later
	}
	return nil
}

// indexTexts applies what changed since a commit.
func (v *View) indexTexts(texts *index.Index, from gitstore.ID) error {
	changes, err := v.changesSince(from)
	changes = slices.DeleteFunc(changes, func(c gitstore.Change) bool { return textKey(refOf(c.Path).Kind) == "" })
	if err != nil {
		return err
	}
	packed, err := parallel.Map(changes, func(change gitstore.Change) (string, error) {
		r, err := readRecord(v.tracker.store, change.Path, change.New)
		return documentOf(r).pack(), err
	})
	if err != nil {
		return err
	}
	for i, change := range changes {
		if ref := refOf(change.Path); change.New == "" {
			texts.Delete(textKey(ref.Kind, ref.ID))
		} else {
			texts.Set(textKey(ref.Kind, ref.ID), packed[i])
		}
	}
	return nil
}
