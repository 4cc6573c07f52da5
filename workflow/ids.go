package workflow

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/stint/stint/internal/disk"
)

const (
	clonesDir    = "clones"
	identityFile = "clone"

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
func (*clone) faults() Faults { return nil }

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
	if tx.identity.token == "" {
		if tx.identity, err = tx.tracker.readIdentity(); err != nil {
			return nil, err
		}
	}
	if c, err = load[*clone](tx.View, clonePath(tx.identity.token)); c == nil && err == nil {
		c = &clone{Token: tx.identity.token, IDs: map[string][]idRange{}}
	}
	return c, err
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
	for {
		for i := range c.IDs[kind] {
			if r := &c.IDs[kind][i]; r.Next <= r.Last {
				r.Next++
				return ID(r.Next - 1), tx.put(c)
			}
		}
		if err := tx.takeBlock(c, kind); err != nil {
			return 0, err
		}
	}
}

// takeBlock extends the ids of a clone that has run out.
func (tx *Tx) takeBlock(c *clone, kind string) error {
	clones, err := tx.snapshot.Files(clonesDir)
	if err != nil {
		return err
	}
	ranges := c.IDs[kind]
	if alone := len(clones) == 1 && clones[0].Path == c.path(); alone && len(ranges) > 0 {
		ranges[len(ranges)-1].Last += idBlockSize
		return nil
	}
	c.IDs[kind] = append(ranges, idBlock(firstRandomBlock+rand.Int64N(randomBlocks)))
	return nil
}
