package state

import (
	"bytes"
	"slices"

	"github.com/stint/stint/workflow/record"
)

// TrustFile lists the hashes of the commands that this clone may run. It is
// never synced: a command that arrives from elsewhere has passed no code review.
const TrustFile = "trusted"

// TrustOnCommit marks commands as typed in this clone, so that the commit makes them trusted. Rules call it
// on their input, and never on what they copy from another record.
func (tx *Writer) TrustOnCommit(gates ...record.Gate) {
	for _, g := range gates {
		if g.Spec != "" && g.Kind != record.ManualGate {
			tx.authored = append(tx.authored, g)
		}
	}
}

// Trust lets this clone run the commands.
func (s *Store) Trust(gates ...record.Gate) error {
	if len(gates) == 0 {
		return nil
	}
	dir := s.files.Repo().LocalDir()
	unlock, err := dir.Lock(TrustFile + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	known, err := dir.Read(TrustFile)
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
	return dir.Replace(TrustFile, next)
}
