package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/internal/disk"
)

const (
	clonesDir    = "clones"
	identityFile = "clone"
	// reservedFile is this clone's record as its last draft left it.
	reservedFile = "reserved.json"

	idBlockSize = 1000
	// A clone that cannot agree on a block with the others picks one at random
	// from the randomBlocks that start at firstRandomBlock.
	firstRandomBlock = 1_000_000_000 / idBlockSize
	randomBlocks     = 1_000_000_000
)

// idKinds lists what is numbered.
var idKinds = []string{"plan", "phase", "task", "note", "link", "artifact"}

// A clone records the ids that one clone may give out. Only that clone writes
// it, so clones create records without meeting.
type clone struct {
	unindexed
	Token string `json:"token"`
	// IDs holds, for each kind, the ranges that the clone owns in the order of their use.
	IDs map[string][]idRange `json:"ids"`
}

// An idRange is whole blocks of ids, from First to Last. Next is its first unused id.
type idRange struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	Next  int64 `json:"next"`
}

func idBlock(n int64) idRange {
	return idRange{First: n*idBlockSize + 1, Last: (n + 1) * idBlockSize, Next: n*idBlockSize + 1}
}

func clonePath(token string) string { return clonesDir + "/" + token + ".json" }

func (c *clone) path() string { return clonePath(c.Token) }

func (c *clone) faults() (f Faults) {
	if c.IDs == nil {
		f.Add("ids", "must be given")
	}
	for kind, ranges := range c.IDs {
		if slices.ContainsFunc(ranges, func(r idRange) bool {
			return r.First < 1 || r.Next < r.First || r.Next > r.Last+1 || r.Last > 2*highestID
		}) {
			f.Add("ids."+kind, "holds a range that is out of order")
		}
	}
	return f
}

// A cloneIdentity is a random token that is tied to the inode of its file, so a
// moved repository is the same clone and a copied one is new.
type cloneIdentity struct {
	token string
	fresh bool // not yet in its file
}

func (t *Tracker) readIdentity() (cloneIdentity, error) {
	dir := t.store.Repo().LocalDir()
	data, err := dir.Read(identityFile)
	if err != nil {
		return cloneIdentity{}, err
	}
	token, recorded, _ := strings.Cut(strings.TrimSpace(string(data)), " ")
	if inode, err := disk.Inode(dir.Join(identityFile)); err == nil && recorded == fmt.Sprint(inode) {
		return cloneIdentity{token: token}, nil
	}
	return cloneIdentity{token: newToken(), fresh: true}, nil
}

// keepIdentity stores a fresh identity. The caller holds the write lock.
func (t *Tracker) keepIdentity(identity cloneIdentity) error {
	if !identity.fresh {
		return nil
	}
	return t.store.Repo().LocalDir().Publish(identityFile, func(f *os.File) error {
		inode, err := disk.Inode(f.Name())
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(f, identity.token, inode); err != nil {
			return err
		}
		return f.Sync()
	})
}

// ownClone returns this clone's record, which is new if it has none yet.
func (tx *Tx) ownClone() (c *clone, err error) {
	first := tx.identity.token == ""
	if first {
		if tx.identity, err = tx.tracker.readIdentity(); err != nil {
			return nil, err
		}
	}
	if c, err = load[*clone](tx.View, clonePath(tx.identity.token)); c == nil && err == nil {
		c = &clone{Token: tx.identity.token, IDs: map[string][]idRange{}}
	}
	if first && tx.sawRemote && err == nil {
		tx.skipReserved(c)
	}
	return c, err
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

func (c *clone) rangeFrom(kind string, first int64) *idRange {
	if i := slices.IndexFunc(c.IDs[kind], func(r idRange) bool { return r.First == first }); i >= 0 {
		return &c.IDs[kind][i]
	}
	return nil
}

// foundClone gives the first block of every kind to the clone that creates the store.
func (tx *Tx) foundClone() error {
	c, err := tx.ownClone()
	if err != nil {
		return err
	}
	for _, kind := range idKinds {
		c.IDs[kind] = []idRange{idBlock(0)}
	}
	return tx.put(c)
}

// nextID gives out an id that no clone has used or will use.
func nextID[ID ~int64](tx *Tx, kind string) (ID, error) {
	c, err := tx.ownClone()
	if err != nil {
		return 0, err
	}
	if c.unused(kind) == nil {
		if err := tx.takeBlock(c, kind); err != nil {
			return 0, err
		}
	}
	r := c.unused(kind)
	r.Next++
	tx.putChecked(c)
	return ID(r.Next - 1), nil
}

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
