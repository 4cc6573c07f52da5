package insight

import (
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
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
	d.owner = record.Owner{Plan: record.PlanID(r.Int()), Phase: record.PhaseID(r.Int()), Task: record.TaskID(r.Int())}
	d.main = int(r.Int())
	for d.passages = d.passages[:0]; r != ""; {
		d.passages = append(d.passages, passage{r.Text(), r.Text()})
	}
}

// unnumberedTexts is the table of the files that have no number, by path.
const unnumberedTexts = "Z"

// textTable returns the start of the keys of a numbered kind, or with an id the key of one record.
func textTable(kind record.Kind, id ...int64) string {
	return index.Key(byte('A'+slices.Index(kind.Choices(), string(kind))), id...)
}

func textKey(path string) string {
	if ref := searchRefOf(path); ref.ID != 0 {
		return textTable(ref.Kind, ref.ID)
	}
	return unnumberedTexts + path
}

// searchRefOf names any file of the store. It has an id only if it is a numbered record in its proper place.
func searchRefOf(path string) record.Ref {
	dir, id := record.SplitPath(path)
	switch {
	case path == record.ProjectPath:
		return record.Ref{Kind: record.ProjectRecord}
	case dir == record.AgentsDir:
		return record.Ref{Kind: record.AgentRecord}
	case slices.Contains([]string{record.PlansDir, record.PhasesDir, record.TasksDir, record.NotesDir,
		record.ArtifactsDir}, dir) && id > 0 && path == record.NumberedPath(dir, id):
		return record.RefOf(path)
	}
	return record.Ref{Kind: record.FileRecord}
}

// withTexts runs fn on the text index of the view's snapshot, and again on a
// new one if the saved one turns out to be of no use.
func withTexts(v *workflow.View, fn func(*index.Index)) (err error) {
	cache := state.StoreOf(v).TextCache()
	run := func(texts *index.Index) {
		defer texts.Close()
		err = catchUpTexts(v, texts)
		if err == nil {
			fn(texts)
		}
	}
	if saved := cache.OpenLatest(); saved == nil || !index.Guard(func() { run(saved) }) || err != nil {
		run(cache.New())
	}
	return err
}

// catchUpTexts saves its work, unless the view is of the past.
func catchUpTexts(v *workflow.View, texts *index.Index) error {
	from, _ := gitstore.ParseID(texts.Name()) // a new index starts from no commit
	if from == v.Commit() {
		return nil
	}
	head, err := state.StoreOf(v).Files().Head()
	if err != nil {
		return err
	}
	if err := IndexTexts(v, texts, from); err != nil || head.ID() != v.Commit() {
		return err
	}
	if unlock, err := state.StoreOf(v).Files().Repo().LocalDir().TryLock(state.TextsDir + ".lock"); err == nil {
		defer unlock()
		_ = texts.Save(v.Commit().String()) // a failure costs only time, later
	}
	return nil
}

// IndexTexts applies what changed since a commit.
func IndexTexts(v *workflow.View, texts *index.Index, from gitstore.ID) error {
	changes, err := v.ChangesSince(from)
	if err != nil {
		return err
	}
	packed, err := parallel.Map(changes, func(change gitstore.Change) (string, error) {
		if change.New == "" {
			return "", nil
		}
		data, err := state.StoreOf(v).Files().Blob(change.New)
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
