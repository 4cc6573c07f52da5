package workflow

import (
	"fmt"
	"sync"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/parallel"
)

// A Tx is one change in the making. Its methods are the rules, and its queries
// see what it has changed. After any error, return it: the change is dropped.
type Tx struct {
	*View
	actor string
	// claims are the tokens of the claims that the caller acts under; see [Tx.ActUnder].
	claims []string
	// start is where the caller stands; see [Tx.WorkIn].
	start *Start
	stale Stale

	changed map[string]bool // by path
	subject string
	events  []storedEvent
	// authored lists the commands that were given as input; see [Tx.author].
	authored []Gate
	// identity is this clone's token, once a rule has needed an id.
	identity cloneIdentity
	blockPolicy

	// leastWeight and previousOps are for a draft; see [Tracker.draft].
	leastWeight weight
	previousOps []byte
}

func newTx(v *View, actor string) (*Tx, error) {
	var f Faults
	f.required("actor", actor)
	f.name("actor", actor)
	return &Tx{View: v, actor: actor, changed: map[string]bool{}}, f.Err()
}

// Actor returns who makes the change.
func (tx *Tx) Actor() string { return tx.actor }

// put stores a record, unless it is faulty.
func (tx *Tx) put(r record) error {
	if err := r.faults().Err(); err != nil {
		return err
	}
	tx.putChecked(r)
	return nil
}

// putChecked stores a record that is known to have no faults.
func (tx *Tx) putChecked(r record) {
	tx.set(r.path(), r)
	r.index(tx.catalog)
}

// putTasks is putChecked for very many tasks, on two cores.
func (tx *Tx) putTasks(tasks []*Task) {
	var setting sync.WaitGroup
	defer setting.Wait()
	setting.Go(func() {
		for _, t := range tasks {
			tx.set(t.path(), t)
		}
	})
	tx.catalog.putTasks(tasks...)
}

func (tx *Tx) remove(r record) {
	tx.set(r.path(), nil)
	r.unindex(tx.catalog)
}

func (tx *Tx) set(path string, r record) { tx.records[path], tx.changed[path] = r, true }

// describe sets the subject of the commit. The last call wins, so a rule that
// is made of others describes itself after them.
func (tx *Tx) describe(format string, args ...any) { tx.subject = fmt.Sprintf(format, args...) }

// flush turns the change into files and a message. The transaction is then spent.
func (tx *Tx) flush(files *gitstore.Tx) error {
	if err := tx.raiseFormat(); err != nil {
		return err
	}
	if err := tx.writeRecords(files); err != nil {
		return err
	}
	files.Message = gitstore.Message{Author: tx.actor, At: tx.now, Subject: tx.subject}
	for _, event := range tx.events {
		line, err := jsonx.Marshal(event)
		if err != nil {
			return err
		}
		files.Message.Events = append(files.Message.Events, string(line))
	}
	files.OnCommit(tx.saveCatalog)
	if err := tx.tracker.keepIdentity(tx.identity); err != nil {
		return err
	}
	return tx.tracker.Trust(tx.authored...)
}

// writeRecords lets each record go once it is encoded, so that a large import is not held twice.
func (tx *Tx) writeRecords(files *gitstore.Tx) error {
	type edit struct {
		path   string
		record record
	}
	edits := make([]*edit, 0, len(tx.changed))
	for path := range tx.changed {
		edits = append(edits, &edit{path, tx.records[path]})
	}
	clear(tx.records)
	contents, err := parallel.Map(edits, func(e *edit) ([]byte, error) {
		r := e.record
		if e.record = nil; r == nil {
			return nil, nil
		}
		return encodeKeepingUnknown(r, tx.stored[e.path])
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
