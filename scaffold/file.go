package scaffold

import (
	"errors"
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

// A file is one file of a change: its content now, and what it will be.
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
		mark = byteOrderMark
		f.after.text = text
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
		if err != nil {
			return false, err
		}
		replaced = replaced || overwrote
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
	rest := r.Fixup.apply(r.Slot.slot().cut(f.after.text))
	left := strings.TrimSpace(rest)
	switch {
	case r.Slot == fileSlot || r.Created && (left == "" || left == "{}"):
		f.after = state{}
	case r.Slot != schemaSlot || !r.Created:
		f.after.text = rest
	}
	return nil
}

// fill writes a piece into its slot, unless the user's own text must stay. It
// reports whether it replaced an edit of the user's.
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
	case hash(held) == r.SHA256: // it is up to date
	case edited && (o.KeepEdits || p.slot.isSetting()):
		// A backup of settings could hold secrets, under a name that git does not ignore.
		f.kept = true
		return false, nil
	default:
		replaced = edited
		err = f.put(p, &r, held == "")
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
		r.Created = !f.after.exists
		r.Fixup = nil
		if f.after.exists {
			r.Fixup = fixupFor(p.slot.slot().cut(text), f.after.text)
		}
	}
	f.after.exists = true
	f.after.text = text
	return nil
}
