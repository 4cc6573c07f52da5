package workflow

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
)

// A blockPolicy says where a clone that has run out of ids gets more.
type blockPolicy struct {
	// sawRemote is set once the store may have a copy elsewhere.
	sawRemote bool
	// lowestBlocks is set if a push will settle who owns the blocks that newBlocks counts.
	lowestBlocks bool
	newBlocks    map[string]int
}

// takeBlock extends the ids of a clone that has run out.
func (tx *Tx) takeBlock(c *clone, kind string) error {
	all, err := tx.clones()
	if err != nil {
		return err
	}
	block := idBlock(firstRandomBlock + rand.Int64N(randomBlocks))
	if alone := !tx.sawRemote && len(all) == 1 && all[0] == c; alone || tx.lowestBlocks {
		block = lowestFreeBlock(all, kind)
	}
	if tx.lowestBlocks {
		if tx.newBlocks == nil {
			tx.newBlocks = map[string]int{}
		}
		tx.newBlocks[kind]++
	}
	if ranges := c.IDs[kind]; len(ranges) > 0 && ranges[len(ranges)-1].Last+1 == block.First {
		ranges[len(ranges)-1].Last = block.Last
	} else {
		c.IDs[kind] = append(ranges, block)
	}
	tx.putChecked(c)
	return nil
}

// clones lists every clone's record, with those that the transaction has added.
func (tx *Tx) clones() ([]*clone, error) {
	files, err := tx.snapshot.Files(clonesDir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	for path := range tx.changed {
		if strings.HasPrefix(path, clonesDir+"/") {
			paths = append(paths, path)
		}
	}
	all, err := loadEach(sortedSet(paths), func(path string) (*clone, error) { return load[*clone](tx.View, path) })
	return without(all, nil), err
}

func lowestFreeBlock(clones []*clone, kind string) idRange {
	var owned []idRange
	for _, c := range clones {
		owned = append(owned, c.IDs[kind]...)
	}
	slices.SortFunc(owned, func(a, b idRange) int { return cmp.Compare(a.First, b.First) })
	block := idBlock(0)
	for _, r := range owned {
		if r.First <= block.Last && r.Last >= block.First {
			block = idBlock((r.Last-1)/idBlockSize + 1)
		}
	}
	return block
}

// reserve takes the lowest free blocks. It is for a draft, since they are this clone's only once it is pushed.
func (tx *Tx) reserve(blocks map[string]int) error {
	c, err := tx.ownClone()
	tx.lowestBlocks = true
	for kind, n := range blocks {
		for ; n > 0 && err == nil; n-- {
			err = tx.takeBlock(c, kind)
		}
	}
	tx.describe("reserve ids")
	return err
}

// keepSpareIDs reserves a block of each kind that is running low, and so ends the use of random ones.
func (tx *Tx) keepSpareIDs() error {
	c, err := tx.ownClone()
	if err != nil {
		return err
	}
	blocks := map[string]int{}
	for _, kind := range idKinds {
		var spare int64
		for _, r := range c.IDs[kind] {
			if !r.random() {
				spare += r.Last + 1 - r.Next
			}
		}
		if spare < idBlockSize/2 {
			blocks[kind] = 1
		}
	}
	return tx.reserve(blocks)
}

func (r idRange) random() bool { return r.First > firstRandomBlock*idBlockSize }

// unused returns the range to take the next id from, or nil. Small ids come first.
func (c *clone) unused(kind string) (best *idRange) {
	for i := range c.IDs[kind] {
		if r := &c.IDs[kind][i]; r.Next <= r.Last && (best == nil || best.random() && !r.random()) {
			best = r
		}
	}
	return best
}

// reserveIDs keeps local writes off the ids of a draft, which the store does not show yet.
func (tx *Tx) reserveIDs() error {
	if path := clonePath(tx.identity.token); tx.changed[path] {
		return tx.tracker.jot(reservedFile, tx.records[path])
	}
	return nil
}

func (tx *Tx) skipReserved(c *clone) {
	var reserved clone
	data, _ := tx.tracker.store.Repo().LocalDir().Read(reservedFile) // without it, a merge renumbers
	if json.Unmarshal(data, &reserved) != nil || reserved.Token != c.Token {
		return
	}
	for kind, ranges := range reserved.IDs {
		for _, r := range ranges {
			if own := c.rangeFrom(kind, r.First); own != nil {
				own.Next = max(own.Next, min(r.Next, own.Last+1))
			}
		}
	}
}
