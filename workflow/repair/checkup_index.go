package repair

import (
	"iter"
	"maps"
	"os"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/internal/state"
)

// CheckIndexes compares the saved indexes with ones built from the records, and
// returns the directories of those that differ. One that is behind or absent does not.
func CheckIndexes(tracker *workflow.Tracker) (wrong []string, _ error) {
	t := tracker.State(state.Key{})
	head, err := t.Files().Head()
	if err != nil {
		return nil, err
	}
	builders := map[index.Cache]func(*index.Index, gitstore.ID) error{
		t.CatalogCache: func(x *index.Index, from gitstore.ID) error { return t.BuildCatalog(x, from, head) },
		t.TextCache(): func(x *index.Index, from gitstore.ID) error {
			return insight.IndexTexts(state.NewView(t, head), x, from)
		},
	}
	for cache, catchUp := range builders {
		if files, _ := os.ReadDir(cache.Dir.Path); len(files) == 0 {
			continue
		}
		fresh := cache.New()
		if err := catchUp(fresh, ""); err != nil {
			return nil, err
		}
		if !agrees(cache.OpenLatest(), catchUp, fresh.Scan("")) {
			wrong = append(wrong, cache.Dir.Path)
		}
	}
	slices.Sort(wrong)
	return wrong, nil
}

func agrees(saved *index.Index, catchUp func(*index.Index, gitstore.ID) error, want iter.Seq2[string, string]) (same bool) {
	if saved == nil {
		return false
	}
	defer saved.Close()
	index.Guard(func() {
		from, err := gitstore.ParseID(saved.Name())
		same = err == nil && catchUp(saved, from) == nil && maps.Equal(maps.Collect(saved.Scan("")), maps.Collect(want))
	})
	return same
}

// RebuildIndexes deletes the indexes, and builds the one that every query needs.
func RebuildIndexes(tracker *workflow.Tracker) error {
	t := tracker.State(state.Key{})
	// Either index may be the damaged one, so try to remove both.
	catalogErr := os.RemoveAll(t.CatalogCache.Dir.Path)
	err := os.RemoveAll(t.TextCache().Dir.Path)
	if catalogErr != nil {
		return catalogErr
	}
	if err != nil {
		return err
	}
	return t.View(func(*workflow.View) error { return nil })
}
