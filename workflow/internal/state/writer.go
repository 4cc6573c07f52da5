package state

import (
	"fmt"
	"sync"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// Writer is one change in the making. It applies no rules, and its queries see what it has stored.
type Writer struct {
	*View
	By string // the actor
	// Caller is who asked for the change, if anyone did. It is theirs to undo.
	Caller string
	// Directory, if set, tells people from agents.
	Directory Directory

	Changed map[string]bool // by path
	Subject string
	Events  []event.Line
	// authored lists the commands that were given as input; see [Writer.TrustOnCommit].
	authored []record.Gate
	// Identity is this clone's token, once a rule has needed an id.
	Identity CloneIdentity
	blockPolicy

	// Decides is set by a rule whose answer must not come from a copy that may be behind the remote.
	Decides bool
	// OnCommit, if set, is told the commit that the change has become.
	OnCommit func(gitstore.ID)

	// Stands and PreviousOps are set by package replica, on a change that it prepares for a push.
	Stands      bool
	PreviousOps []byte
}

func newWriter(v *View, actor string) (*Writer, error) {
	var f record.Faults
	f.Required("actor", actor)
	f.Name("actor", actor)
	return &Writer{View: v, By: actor, Changed: map[string]bool{}}, f.Err()
}

// Actor returns who makes the change.
func (tx *Writer) Actor() string { return tx.By }

// Put stores a record, unless it is faulty.
func (tx *Writer) Put(r record.Record) error {
	if err := r.Faults().Err(); err != nil {
		return err
	}
	tx.PutChecked(r)
	return nil
}

// PutChecked stores a record that is known to have no faults.
func (tx *Writer) PutChecked(r record.Record) {
	tx.set(r.StorePath(), r)
	tx.catalog.Add(r)
}

// PutTasks is [Writer.PutChecked] for very many tasks, on two cores.
func (tx *Writer) PutTasks(tasks []*record.Task) {
	var setting sync.WaitGroup
	defer setting.Wait()
	setting.Go(func() {
		for _, t := range tasks {
			tx.set(t.StorePath(), t)
		}
	})
	tx.catalog.putTasks(tasks...)
}

// Remove deletes a record.
func (tx *Writer) Remove(r record.Record) {
	tx.set(r.StorePath(), nil)
	tx.catalog.Drop(r)
}

func (tx *Writer) set(path string, r record.Record) {
	tx.records[path] = r
	tx.Changed[path] = true
}

// Describe sets the subject of the commit. The last call wins, so a rule that
// is made of others describes itself after them.
func (tx *Writer) Describe(format string, args ...any) { tx.Subject = fmt.Sprintf(format, args...) }

// flush turns the change into files and a message. The writer cannot be used afterwards.
func (tx *Writer) flush(files *gitstore.Tx) error {
	if err := tx.raiseFormat(); err != nil {
		return err
	}
	if err := tx.writeRecords(files); err != nil {
		return err
	}
	files.Message = gitstore.Message{Author: tx.By, At: tx.now, Subject: tx.Subject}
	if err := tx.nameCaller(&files.Message); err != nil {
		return err
	}
	for _, event := range tx.Events {
		line, err := jsonx.Marshal(event)
		if err != nil {
			return err
		}
		files.Message.Events = append(files.Message.Events, string(line))
	}
	files.OnCommit(tx.saveCatalog)
	files.OnCommit(tx.TellCommit)
	if err := tx.store.KeepIdentity(tx.Identity); err != nil {
		return err
	}
	return tx.store.Trust(tx.authored...)
}

// TellCommit calls [Writer.OnCommit], unless the store is still at the commit that the change began from.
func (tx *Writer) TellCommit(commit gitstore.ID) {
	if tx.OnCommit != nil && commit != tx.Commit() {
		tx.OnCommit(commit)
	}
}

// writeRecords lets each record go once it is encoded, so that a large import is not held twice.
func (tx *Writer) writeRecords(files *gitstore.Tx) error {
	type edit struct {
		path   string
		record record.Record
	}
	edits := make([]*edit, 0, len(tx.Changed))
	for path := range tx.Changed {
		edits = append(edits, &edit{path: path, record: tx.records[path]})
	}
	clear(tx.records)
	contents, err := parallel.Map(edits, func(e *edit) ([]byte, error) {
		r := e.record
		e.record = nil
		if r == nil {
			return nil, nil
		}
		return record.EncodeKeepingUnknown(r, tx.stored[e.path])
	})
	if err != nil {
		return err
	}
	for i, e := range edits {
		if contents[i] == nil {
			files.Delete(e.path)
		} else {
			files.Write(e.path, contents[i])
		}
	}
	return nil
}

// Emit logs an event. The same event for consecutive ids is counted on one line.
func (tx *Writer) Emit(e event.Line) {
	e.Actor = tx.By
	e.At = tx.now
	if n := len(tx.Events); n > 0 && tx.Events[n-1].Nth(tx.Events[n-1].More+1) == e {
		tx.Events[n-1].More++
		return
	}
	tx.Events = append(tx.Events, e)
}

// Before returns a record as it was when the transaction began, or nil.
func (tx *Writer) Before(path string) (record.Record, error) {
	return Load[record.Record](NewView(tx.store, tx.snapshot), path)
}
