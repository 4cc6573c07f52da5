package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

// highestID is the last integer that every reader of JSON keeps exact.
const highestID = 1<<53 - 1

// unused reports whether every id is free, here and in any other clone.
func (tx *Tx) unused() (bool, error) {
	own, err := tx.ownClone()
	spent, unread := tx.spentIDs()
	clones, unlisted := tx.snapshot.Files(clonesDir)
	settings, unset := tx.tracker.CloneSettings()
	if err := cmp.Or(err, unread, unlisted, unset); err != nil {
		return false, err
	}
	return len(spent) == 0 && len(clones) == 1 && clones[0].Path == own.path() && !settings.Pulled && !settings.Shared, nil
}

// An identity is a numbered record or a link.
type identity struct {
	kind string
	id   int64
	uid  string
}

// identitiesOf returns a record's own identity, if it has one, and then those of its links.
func identitiesOf(r record) []identity {
	switch r := r.(type) {
	case *Plan:
		return []identity{{"plan", int64(r.ID), r.UID}}
	case *Phase:
		return []identity{{"phase", int64(r.ID), r.UID}}
	case *Note:
		return []identity{{"note", int64(r.ID), r.UID}}
	case *Artifact:
		return []identity{{"artifact", int64(r.ID), r.UID}}
	case *Task:
		all := []identity{{"task", int64(r.ID), r.UID}}
		for _, link := range r.Links {
			all = append(all, identity{"link", int64(link.ID), link.UID})
		}
		return all
	}
	return nil
}

func (r *restoration) checkIdentities() error {
	var faults Faults
	seen := map[identity]bool{}
	for _, line := range r.lines {
		for _, i := range identitiesOf(line.record) {
			byID, byUID := identity{kind: i.kind, id: i.id}, identity{kind: i.kind, uid: i.uid}
			if i.id < 1 || i.id > highestID || i.uid == "" || seen[byID] || seen[byUID] {
				faults.Add(line.record.path(), "%s %d needs an id and a uid of its own", i.kind, i.id)
			}
			seen[byID], seen[byUID] = true, true
		}
	}
	return faults.Err()
}

// keepIDs makes this clone the owner of every id that the export's store had given out.
func (r *restoration) keepIDs() error {
	spent := map[string][]idSpan{}
	for _, line := range r.lines {
		for _, i := range identitiesOf(line.record) {
			spent[i.kind] = append(spent[i.kind], idSpan{i.id, i.id})
		}
	}
	own, err := r.ownClone()
	if err != nil {
		return err
	}
	for _, kind := range idKinds {
		stated := r.export.header.Spent[kind]
		if slices.ContainsFunc(stated, func(s idSpan) bool { return s[0] < 1 || s[1] < s[0] || s[1] > highestID }) {
			return Invalid.Errorf("the header's spent_ids of %ss are not ranges of ids", kind)
		}
		for _, span := range joinSpans(slices.Concat(spent[kind], stated)) {
			if span[0] == 1 {
				own.IDs[kind] = nil // it takes the place of the first block
			}
			own.IDs[kind] = append(own.IDs[kind], idRange{First: span[0], Last: blockOf(span[1]).Last, Next: span[1] + 1})
		}
	}
	return r.put(own)
}

// renumber drops the records that the store has under their uids, and gives the others new ids.
func (r *restoration) renumber() error {
	known, err := r.idsByUID()
	if err != nil {
		return err
	}
	moves := map[identity]int64{}
	r.lines = slices.DeleteFunc(r.lines, func(line decodedLine) bool {
		for n, i := range identitiesOf(line.record) {
			id, has := known[identity{kind: i.kind, uid: i.uid}]
			if !has && err == nil {
				id, err = nextID[int64](r.Tx, i.kind)
			}
			if moves[identity{kind: i.kind, id: i.id}] = id; has && n == 0 {
				r.skip(line.record, fmt.Sprintf("the store has it, as %s %d", i.kind, id))
				return true
			}
			if i.kind == "task" && id != i.id {
				r.result.IDs[TaskID(i.id)] = TaskID(id)
			}
		}
		return false
	})
	for _, line := range r.lines {
		rewriteIDs(line.record, func(kind string, id int64) int64 { return moves[identity{kind: kind, id: id}] })
	}
	return err
}

func (v *View) idsByUID() (map[identity]int64, error) {
	known := map[identity]int64{}
	files, err := v.snapshot.Files("")
	if err != nil {
		return nil, err
	}
	return known, eachChange(v.tracker.store, files, func(_ string, _, stored record) {
		if all := identitiesOf(stored); all != nil {
			known[identity{kind: all[0].kind, uid: all[0].uid}] = all[0].id
		}
	})
}
