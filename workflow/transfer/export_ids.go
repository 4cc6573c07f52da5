package transfer

import (
	"fmt"
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// storeIsUnused reports whether every id is free, here and in any other clone.
func storeIsUnused(tx *state.Writer) (bool, error) {
	own, err := tx.OwnClone()
	if err != nil {
		return false, err
	}
	used, err := usedIDs(tx.View)
	if err != nil {
		return false, err
	}
	clones, err := state.Snapshot(tx.View).Files(record.ClonesDir)
	if err != nil {
		return false, err
	}
	settings, err := state.StoreOf(tx.View).CloneSettings()
	if err != nil {
		return false, err
	}
	return len(used) == 0 && len(clones) == 1 && clones[0].Path == own.StorePath() && !settings.Pulled && !settings.Shared, nil
}

func (r *restoration) checkIdentities() error {
	var faults record.Faults
	seen := map[record.Identity]bool{}
	for _, line := range r.lines {
		for _, i := range record.IdentitiesOf(line.record) {
			byID, byUID := record.Identity{Kind: i.Kind, ID: i.ID}, record.Identity{Kind: i.Kind, UID: i.UID}
			if i.ID < 1 || i.ID > record.HighestID || i.UID == "" || seen[byID] || seen[byUID] {
				faults.Add(line.record.StorePath(), "%s %d needs an id and a uid of its own", i.Kind, i.ID)
			}
			seen[byID] = true
			seen[byUID] = true
		}
	}
	return faults.Err()
}

// checkRelations refuses a broken relation in a file that was edited. In any other it drops
// it with a warning, since the store had it so, and a backup must still be of use.
func (r *restoration) checkRelations() error {
	var tasks []*record.Task
	inFile := map[record.TaskID]bool{}
	for _, line := range r.lines {
		if t, isTask := line.record.(*record.Task); isTask {
			tasks = append(tasks, t)
			inFile[t.ID] = true
		}
	}
	var faults record.Faults
	for _, t := range tasks {
		for _, broken := range state.DropBrokenRelations(t, func(id record.TaskID) bool { return inFile[id] }) {
			name := record.NameAt(t.StorePath())
			if r.export.edited {
				faults.Add(name, "%s", broken)
			}
			r.result.Warnings = append(r.result.Warnings, Remark{name, fmt.Sprintf("%s, so that was left out", broken)})
		}
	}
	return faults.Err()
}

// keepIDs makes this clone the owner of every id that the export's store had given out.
func (r *restoration) keepIDs() error {
	used := map[string][]idSpan{}
	for _, line := range r.lines {
		for _, i := range record.IdentitiesOf(line.record) {
			used[i.Kind] = append(used[i.Kind], idSpan{i.ID, i.ID})
		}
	}
	own, err := r.OwnClone()
	if err != nil {
		return err
	}
	for _, kind := range record.IDKinds {
		stated := r.export.header.Used[kind]
		if slices.ContainsFunc(stated, func(s idSpan) bool { return s[0] < 1 || s[1] < s[0] || s[1] > record.HighestID }) {
			return record.Invalid.Errorf("the header's spent_ids of %ss are not ranges of ids", kind)
		}
		for _, span := range joinSpans(slices.Concat(used[kind], stated)) {
			if span[0] == 1 {
				own.IDs[kind] = nil // it takes the place of the first block
			}
			own.IDs[kind] = append(own.IDs[kind], record.IDRange{
				First: span[0], Last: blockOf(span[1]).Last, Next: span[1] + 1,
			})
		}
	}
	return r.Put(own)
}

// renumber drops the records that the store has under their uids, and gives the others new ids.
func (r *restoration) renumber() error {
	known, err := idsByUID(r.View)
	if err != nil {
		return err
	}
	moves := map[record.Identity]int64{}
	r.lines = slices.DeleteFunc(r.lines, func(line decodedLine) bool {
		for n, i := range record.IdentitiesOf(line.record) {
			id, has := known[record.Identity{Kind: i.Kind, UID: i.UID}]
			if !has && err == nil {
				id, err = state.NextID[int64](r.Writer, i.Kind)
			}
			moves[record.Identity{Kind: i.Kind, ID: i.ID}] = id
			if has && n == 0 {
				r.skip(line.record, fmt.Sprintf("the store has it, as %s %d", i.Kind, id))
				return true
			}
			if i.Kind == "task" && id != i.ID {
				r.result.IDs[record.TaskID(i.ID)] = record.TaskID(id)
			}
		}
		return false
	})
	for _, line := range r.lines {
		record.RewriteIDs(line.record, func(kind string, id int64) int64 { return moves[record.Identity{Kind: kind, ID: id}] })
		if t, isTask := line.record.(*record.Task); isTask {
			slices.Sort(t.Related)
		}
	}
	return err
}

func idsByUID(v *workflow.View) (map[record.Identity]int64, error) {
	known := map[record.Identity]int64{}
	files, err := state.Snapshot(v).Files("")
	if err != nil {
		return nil, err
	}
	return known, state.EachChange(state.StoreOf(v).Files(), files, func(_ string, _, stored record.Record) {
		if all := record.IdentitiesOf(stored); all != nil {
			known[record.Identity{Kind: all[0].Kind, UID: all[0].UID}] = all[0].ID
		}
	})
}
