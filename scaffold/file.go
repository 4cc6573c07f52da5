package scaffold

import (
	"errors"
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

// A file is one file on its way from what it is to what it will be.
type file struct {
	path          string
	before, after state
	wanted        []piece
	// records starts as the lock has it, and ends as the lock will.
	records []record

	// kept is set if it holds an edit of the user's that stays, and backup if one is replaced.
	kept   bool
	backup string
}

func (f *file) changed() bool { return f.after != f.before }

// reconcile takes out the slots that are no longer wanted, and fills the others.
// It reports whether that replaced something which the user wrote.
func (f *file) reconcile(o Options) (replaced bool, err error) {
	f.after = f.before
	if strings.Contains(f.before.text, "\x00") {
		return false, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	mark := ""
	if text, marked := strings.CutPrefix(f.before.text, byteOrderMark); marked {
		mark, f.after.text = byteOrderMark, text
	}
	for _, r := range slices.Backward(slices.Clone(f.records)) {
		if !slices.ContainsFunc(f.wanted, func(p piece) bool { return p.slot == r.Slot }) {
			if err := f.retire(r); err != nil {
				return false, err
			}
		}
	}
	for _, p := range f.wanted {
		overwrote, err := f.fill(p, o)
		if replaced = replaced || overwrote; err != nil {
			return false, err
		}
	}
	if f.after.exists {
		f.after.text = mark + f.after.text
	}
	return replaced, nil
}

// retire takes out a slot, unless the user has edited it.
func (f *file) retire(r record) error {
	f.records = slices.DeleteFunc(f.records, func(other record) bool { return other.Slot == r.Slot })
	held, err := r.Slot.slot().get(f.after.text)
	if err != nil || held == "" {
		return err
	}
	if hash(held) != r.SHA256 {
		f.kept = true
		return nil
	}
	rest := r.Mend.apply(r.Slot.slot().cut(f.after.text))
	switch left := strings.TrimSpace(rest); {
	case r.Slot == fileSlot || r.Created && (left == "" || left == "{}"):
		f.after = state{}
	case r.Slot != schemaSlot || !r.Created:
		f.after.text = rest
	}
	return nil
}

// fill is the reconcile policy for one slot.
func (f *file) fill(p piece, o Options) (replaced bool, err error) {
	held, err := p.slot.slot().get(f.after.text)
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(f.records, func(r record) bool { return r.Slot == p.slot })
	r := record{Path: f.path, Slot: p.slot}
	if at >= 0 {
		r = f.records[at]
	}
	edited := held != "" && hash(held) != r.SHA256
	r.SHA256 = p.hash()
	switch {
	case held == "" && len(o.Remove) > 0:
		return false, nil
	case hash(held) == r.SHA256 && at < 0 && p.slot.isSetting():
		return false, nil // the user had it first, so it is not ours to remove
	case hash(held) == r.SHA256:
	case edited && (o.KeepEdits || p.slot.isSetting()):
		// A backup of settings could hold secrets, under a name that git does not ignore.
		f.kept = true
		return false, nil
	default:
		replaced, err = edited, f.put(p, &r, held == "")
	}
	if at >= 0 {
		f.records[at] = r
	} else {
		f.records = append(f.records, r)
	}
	return replaced, err
}

func (f *file) put(p piece, r *record, isNew bool) error {
	text, err := p.slot.slot().put(f.after.text, p.content)
	if err != nil {
		return err
	}
	if isNew && p.slot != fileSlot {
		if r.Created, r.Mend = !f.after.exists, nil; f.after.exists {
			r.Mend = mendFor(p.slot.slot().cut(text), f.after.text)
		}
	}
	f.after.exists, f.after.text = true, text
	return nil
}
