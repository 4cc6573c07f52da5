package state

import (
	"fmt"
	"os"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/workflow/record"
)

// A CloneIdentity is a random token that is tied to the inode of its file, so a
// moved repository is the same clone and a copied one is new.
type CloneIdentity struct {
	Token string
	Fresh bool // not yet in its file
}

// ReadIdentity returns this clone's identity, or a fresh one if its file is missing or was copied.
func (s *Store) ReadIdentity() (CloneIdentity, error) {
	dir := s.files.Repo().LocalDir()
	data, err := dir.Read(record.IdentityFile)
	if err != nil {
		return CloneIdentity{}, err
	}
	token, recorded, _ := strings.Cut(strings.TrimSpace(string(data)), " ")
	if inode, err := disk.Inode(dir.Join(record.IdentityFile)); err == nil && recorded == fmt.Sprint(inode) {
		return CloneIdentity{Token: token}, nil
	}
	return CloneIdentity{Token: record.NewToken(), Fresh: true}, nil
}

// KeepIdentity stores a fresh identity. The caller holds the write lock.
func (s *Store) KeepIdentity(identity CloneIdentity) error {
	if !identity.Fresh {
		return nil
	}
	return s.files.Repo().LocalDir().Publish(record.IdentityFile, func(f *os.File) error {
		inode, err := disk.Inode(f.Name())
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(f, identity.Token, inode); err != nil {
			return err
		}
		return f.Sync()
	})
}

// nameCaller records in a commit's message who asked for the change, and that it was in this clone.
func (tx *Writer) nameCaller(message *gitstore.Message) (err error) {
	if tx.Caller == "" || len(tx.Changed) == 0 {
		return nil
	}
	if tx.Identity.Token == "" {
		tx.Identity, err = tx.store.ReadIdentity()
	}
	message.Caller = gitstore.NewCaller(tx.Identity.Token, tx.Caller)
	return err
}

// OwnClone returns this clone's record, which is new if it has none yet.
func (tx *Writer) OwnClone() (c *record.Clone, err error) {
	first := tx.Identity.Token == ""
	if first {
		tx.Identity, err = tx.store.ReadIdentity()
		if err != nil {
			return nil, err
		}
	}
	c, err = Load[*record.Clone](tx.View, record.ClonePath(tx.Identity.Token))
	if err != nil {
		return nil, err
	}
	if c == nil {
		c = &record.Clone{Token: tx.Identity.Token, IDs: map[string][]record.IDRange{}}
	}
	if first && tx.metRemote {
		tx.skipReserved(c)
	}
	return c, nil
}

// TakeFirstBlocks gives the first block of every kind to the clone that creates the store.
func (tx *Writer) TakeFirstBlocks() error {
	c, err := tx.OwnClone()
	if err != nil {
		return err
	}
	for _, kind := range record.IDKinds {
		c.IDs[kind] = []record.IDRange{{First: 1, Last: record.FirstBlockSize, Next: 1}}
	}
	return tx.Put(c)
}

// NextID gives out an id that no clone has used or will use.
func NextID[ID ~int64](tx *Writer, kind string) (ID, error) {
	c, err := tx.OwnClone()
	if err != nil {
		return 0, err
	}
	if c.Unused(kind) == nil {
		if err := tx.takeBlock(c, kind); err != nil {
			return 0, err
		}
	}
	r := c.Unused(kind)
	r.Next++
	tx.PutChecked(c)
	return ID(r.Next - 1), nil
}
