package state

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// A blockPolicy says where a clone that has run out of ids gets more.
type blockPolicy struct {
	// metRemote is set once the store may have a copy elsewhere.
	metRemote bool
	// manual is set if the clone can take blocks only when it syncs, and so needs large ones.
	manual bool
	// LowestBlocks is set if a push will settle who owns the blocks that are taken.
	LowestBlocks bool
	// Needed is what the clone owns with those, of each kind that it took any of.
	Needed IDStock
}

// An IDStock counts ids by their kind.
type IDStock map[string]int64

// takeBlock extends the ids of a clone that has run out.
func (tx *Writer) takeBlock(c *record.Clone, kind string) error {
	all, err := tx.AllClones()
	if err != nil {
		return err
	}
	block := record.IDBlock(record.FirstRandomBlock + rand.Int64N(record.RandomBlocks))
	if tx.LowestBlocks || !tx.metRemote && countsAlone(c, all, kind) {
		block = nextFreeBlock(all, kind, tx.blockSize(c, kind))
	}
	if ranges := c.IDs[kind]; len(ranges) > 0 && ranges[len(ranges)-1].Last+1 == block.First {
		ranges[len(ranges)-1].Last = block.Last
	} else {
		c.IDs[kind] = append(ranges, block)
	}
	if tx.LowestBlocks {
		if tx.Needed == nil {
			tx.Needed = IDStock{}
		}
		tx.Needed[kind], _ = c.Stock(kind)
	}
	tx.PutChecked(c)
	return nil
}

// AllClones lists every clone's record, with those that the transaction has added.
func (tx *Writer) AllClones() ([]*record.Clone, error) {
	files, err := tx.snapshot.Files(record.ClonesDir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	for path := range tx.Changed {
		if strings.HasPrefix(path, record.ClonesDir+"/") {
			paths = append(paths, path)
		}
	}
	all, err := lists.MapErr(lists.SortedSet(paths), func(path string) (*record.Clone, error) {
		return Load[*record.Clone](tx.View, path)
	})
	return lists.Without(all, nil), err
}

// countsAlone reports whether a clone is the only one with ids that were not picked at random.
func countsAlone(c *record.Clone, all []*record.Clone, kind string) bool {
	counts := func(clone *record.Clone) bool {
		owned, _ := clone.Stock(kind)
		return owned > 0
	}
	return counts(c) && !slices.ContainsFunc(all, func(other *record.Clone) bool { return other != c && counts(other) })
}

// blockSize keeps ids small: a clone that lives for one job takes few, and a busy one seldom needs more.
func (tx *Writer) blockSize(c *record.Clone, kind string) int64 {
	if tx.manual {
		return record.IDBlockSize
	}
	owned, _ := c.Stock(kind)
	return min(max(owned, record.FirstBlockSize), record.IDBlockSize)
}

func nextFreeBlock(clones []*record.Clone, kind string, size int64) record.IDRange {
	var owned []record.IDRange
	for _, c := range clones {
		owned = append(owned, c.IDs[kind]...)
	}
	slices.SortFunc(owned, func(a, b record.IDRange) int { return cmp.Compare(a.First, b.First) })
	first := int64(1)
	for _, r := range owned {
		if r.First < first+size {
			first = max(first, r.Last+1)
		}
	}
	return record.IDRange{First: first, Last: first + size - 1, Next: first}
}

// TookIDs reports whether the change has given out an id.
func (tx *Writer) TookIDs() bool { return tx.Changed[record.ClonePath(tx.Identity.Token)] }

// Reserve takes the lowest free blocks until the clone owns a stock of ids. Use it only in a change that
// will be pushed: until then, another clone may take the same blocks.
func (tx *Writer) Reserve(stock IDStock) error {
	c, err := tx.OwnClone()
	if err != nil {
		return err
	}
	tx.LowestBlocks = true
	for kind, needed := range stock {
		for owned, _ := c.Stock(kind); owned < needed; owned, _ = c.Stock(kind) {
			if err := tx.takeBlock(c, kind); err != nil {
				return err
			}
		}
	}
	tx.Describe("reserve ids")
	return nil
}

// KeepSpareIDs reserves a block of each kind that is running low, so that the clone need not use
// random ones.
func (tx *Writer) KeepSpareIDs() error {
	c, err := tx.OwnClone()
	if err != nil {
		return err
	}
	stock := IDStock{}
	for _, kind := range record.IDKinds {
		if owned, spare := c.Stock(kind); spare < tx.blockSize(c, kind)/2 {
			stock[kind] = owned + 1
		}
	}
	if len(stock) == 0 {
		return nil
	}
	return tx.Reserve(stock)
}

// ReserveIDs notes in a local file the ids that this change has used, so that other writes in this
// clone skip them while it is being pushed.
func (tx *Writer) ReserveIDs() error {
	if tx.TookIDs() {
		tx.store.ReleaseIDs() // replacing the file would make ext4 wait for the disk
		return tx.store.SaveLocal(record.ReservedFile, tx.records[record.ClonePath(tx.Identity.Token)])
	}
	return nil
}

// ReleaseIDs takes back [Writer.ReserveIDs], for a change that can no longer arrive.
func (s *Store) ReleaseIDs() {
	_ = os.Remove(s.files.Repo().LocalDir().Join(record.ReservedFile)) // if it stays, an id is skipped
}

func (tx *Writer) skipReserved(c *record.Clone) {
	var reserved record.Clone
	data, _ := tx.store.files.Repo().LocalDir().Read(record.ReservedFile) // without it, a merge renumbers
	if jsonx.Unmarshal(data, &reserved) != nil || reserved.Token != c.Token {
		return
	}
	for kind, ranges := range reserved.IDs {
		for _, r := range ranges {
			if own := c.RangeFrom(kind, r.First); own != nil {
				own.Next = max(own.Next, min(r.Next, own.Last+1))
			}
		}
	}
}
