package workflow

import (
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/parallel"
)

// The text index holds the searchable text of every file, uncompressed. Like
// the catalog it is named after its commit, but only a search brings it up to
// date, so that no write pays for it.
const (
	textsDir     = "search"
	textsVersion = "texts 2"
)

func (d document) pack() string {
	w := make(index.Writer, 0, 1024)
	w.Int(int64(d.owner.Plan))
	w.Int(int64(d.owner.Phase))
	w.Int(int64(d.owner.Task))
	w.Int(int64(d.main))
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
	d.main = int(r.Int())
	for d.passages = d.passages[:0]; r != ""; {
		d.passages = append(d.passages, passage{r.Text(), r.Text()})
	}
}

// unnumberedTexts is the table of the files that have no number, by path.
const unnumberedTexts = "Z"

// textTable returns the start of the keys of a numbered kind, or with an id the key of one record.
func textTable(kind RecordKind, id ...int64) string {
	return index.Key(byte('A'+slices.Index(kind.Choices(), string(kind))), id...)
}

func textKey(path string) string {
	if ref := searchRefOf(path); ref.ID != 0 {
		return textTable(ref.Kind, ref.ID)
	}
	return unnumberedTexts + path
}

// searchRefOf names any file of the store. It has an id only if it is a numbered record in its proper place.
func searchRefOf(path string) RecordRef {
	dir, id := splitPath(path)
	switch {
	case path == projectPath:
		return RecordRef{Kind: ProjectRecord}
	case dir == agentsDir:
		return RecordRef{Kind: AgentRecord}
	case slices.Contains([]string{plansDir, phasesDir, tasksDir, notesDir, artifactsDir}, dir) && id > 0 && path == numberedPath(dir, id):
		return refOf(path)
	}
	return RecordRef{Kind: FileRecord}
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
	if err != nil {
		return err
	}
	packed, err := parallel.Map(changes, func(change gitstore.Change) (string, error) {
		if change.New == "" {
			return "", nil
		}
		data, err := v.tracker.store.Blob(change.New)
		return documentOf(change.Path, data).pack(), err
	})
	if err != nil {
		return err
	}
	for i, change := range changes {
		if change.New == "" {
			texts.Delete(textKey(change.Path))
		} else {
			texts.Set(textKey(change.Path), packed[i])
		}
	}
	return nil
}
