package workflow

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/disk"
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
