package state

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// A blockPolicy says where a clone that has run out of ids gets more.
type blockPolicy struct {
	// metRemote is set once the store may have a copy elsewhere.
	metRemote bool
	// LowestBlocks is set if a push will settle who owns the blocks that NewBlocks counts.
	LowestBlocks bool
	NewBlocks    map[string]int
}

// takeBlock extends the ids of a clone that has run out.
func (tx *Writer) takeBlock(c *record.Clone, kind string) error {
	all, err := tx.AllClones()
	if err != nil {
		return err
	}
	block := record.IDBlock(record.FirstRandomBlock + rand.Int64N(record.RandomBlocks))
	if alone := !tx.metRemote && len(all) == 1 && all[0] == c; alone || tx.LowestBlocks {
		block = lowestFreeBlock(all, kind)
	}
	if tx.LowestBlocks {
		if tx.NewBlocks == nil {
			tx.NewBlocks = map[string]int{}
		}
		tx.NewBlocks[kind]++
	}
	if ranges := c.IDs[kind]; len(ranges) > 0 && ranges[len(ranges)-1].Last+1 == block.First {
		ranges[len(ranges)-1].Last = block.Last
	} else {
		c.IDs[kind] = append(ranges, block)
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

func lowestFreeBlock(clones []*record.Clone, kind string) record.IDRange {
	var owned []record.IDRange
	for _, c := range clones {
		owned = append(owned, c.IDs[kind]...)
	}
	slices.SortFunc(owned, func(a, b record.IDRange) int { return cmp.Compare(a.First, b.First) })
	block := record.IDBlock(0)
	for _, r := range owned {
		if r.First <= block.Last && r.Last >= block.First {
			block = record.IDBlock((r.Last-1)/record.IDBlockSize + 1)
		}
	}
	return block
}

// Reserve takes a number of the lowest free blocks of each kind. Use it only in a change that will be
// pushed: until then, another clone may take the same blocks.
func (tx *Writer) Reserve(blocks map[string]int) error {
	c, err := tx.OwnClone()
	tx.LowestBlocks = true
	for kind, n := range blocks {
		for ; n > 0 && err == nil; n-- {
			err = tx.takeBlock(c, kind)
		}
	}
	tx.Describe("reserve ids")
	return err
}

// KeepSpareIDs reserves a block of each kind that is running low, so that the clone need not use
// random ones.
func (tx *Writer) KeepSpareIDs() error {
	c, err := tx.OwnClone()
	if err != nil {
		return err
	}
	blocks := map[string]int{}
	for _, kind := range record.IDKinds {
		var spare int64
		for _, r := range c.IDs[kind] {
			if !r.Random() {
				spare += r.Last + 1 - r.Next
			}
		}
		if spare < record.IDBlockSize/2 {
			blocks[kind] = 1
		}
	}
	return tx.Reserve(blocks)
}

// ReserveIDs notes in a local file the ids that this change has used, so that other writes in this
// clone skip them while it is being pushed.
func (tx *Writer) ReserveIDs() error {
	if path := record.ClonePath(tx.Identity.Token); tx.Changed[path] {
		return tx.store.SaveLocal(record.ReservedFile, tx.records[path])
	}
	return nil
}

func (tx *Writer) skipReserved(c *record.Clone) {
	var reserved record.Clone
	data, _ := tx.store.files.Repo().LocalDir().Read(record.ReservedFile) // without it, a merge renumbers
	if json.Unmarshal(data, &reserved) != nil || reserved.Token != c.Token {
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
