package workflow

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
)

// trustFile lists the hashes of the commands that this clone may run. It is
// never synced: a command that arrives from elsewhere has passed no code review.
const trustFile = "trusted"

// Hash identifies a command together with the directory that it runs in.
func (g Gate) Hash() string {
	sum := sha256.Sum256([]byte(strconv.Quote(g.Cwd) + g.Spec))
	return hex.EncodeToString(sum[:16])
}

// author marks commands as given in this clone, which makes them trusted. Rules
// call it on their input, and never on what they copy from another record.
func (tx *Tx) author(gates ...Gate) {
	for _, g := range gates {
		if g.Spec != "" && g.Kind != ManualGate {
			tx.authored = append(tx.authored, g)
		}
	}
}

// Trust lets this clone run the commands.
func (t *Tracker) Trust(gates ...Gate) error {
	if len(gates) == 0 {
		return nil
	}
	dir := t.store.Repo().LocalDir()
	unlock, err := dir.Lock(trustFile + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	known, err := dir.Read(trustFile)
	if err != nil {
		return err
	}
	hashes := bytes.Fields(known)
	for _, g := range gates {
		hashes = append(hashes, []byte(g.Hash()))
	}
	slices.SortFunc(hashes, bytes.Compare)
	next := append(bytes.Join(slices.CompactFunc(hashes, bytes.Equal), []byte("\n")), '\n')
	if bytes.Equal(next, known) {
		return nil
	}
	return dir.Replace(trustFile, next)
}

// RequireTrust refuses a stored command that this clone has not accepted. Call
// it before running one; for the verify template, pass the template itself.
func (t *Tracker) RequireTrust(g Gate) error {
	known, err := t.store.Repo().LocalDir().Read(trustFile)
	if err != nil || bytes.Contains(known, []byte(g.Hash())) {
		return Unavailable.Wrap(err)
	}
	if settings, err := t.CloneSettings(); err != nil || settings.TrustAll {
		return err
	}
	return Invalid.Errorf("the command %q was not written in this clone, and a person must decide whether to run it", g.Spec).
		WithHint("stint trust --accept %s", g.Hash())
}
