package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/stint/stint/internal/lib/disk"
)

// refLockPatience bounds the wait for a ref lock that another program holds.
const refLockPatience = 5 * time.Second

// readRef reads the loose ref before the packed one. Git packs in the opposite
// order, so a ref that is being packed is never missed.
func (n *native) readRef(name string) (ID, error) {
	data, err := os.ReadFile(filepath.Join(n.repo.CommonDir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return n.readPackedRef(name)
	}
	if err != nil {
		return "", err
	}
	id, err := ParseID(string(bytes.TrimSpace(data)))
	if err != nil {
		return "", fmt.Errorf("%s is damaged: %w", name, err)
	}
	return id, nil
}

func (n *native) readPackedRef(name string) (ID, error) {
	data, err := disk.Dir{Path: n.repo.CommonDir}.Read("packed-refs")
	before, _, found := bytes.Cut(data, []byte(" "+name+"\n"))
	if !found {
		return "", err
	}
	return ParseID(string(before[bytes.LastIndexByte(before, '\n')+1:]))
}

// swapRef follows git's protocol: create <ref>.lock exclusively, check the ref
// again, and rename the lock over it.
//
// Git's lock file names no owner, so one left by a crash cannot be told from
// one in use. Ours is a hard link to a file in our own directory, which proves
// whose it is.
func (n *native) swapRef(name string, old, next ID) error {
	path := filepath.Join(n.repo.CommonDir, name)
	lock, proof := path+".lock", n.repo.LocalDir().Join("next-ref")
	if err := clearOwnLock(lock, proof); err != nil {
		return err
	}
	defer clearOwnLock(lock, proof) //nolint:errcheck // the next swap clears what this leaves
	if err := writeSynced(proof, next.String()+"\n"); err != nil {
		return err
	}
	err := takeRefLock(lock, proof)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM) {
		return (&program{repo: n.repo}).swapRef(name, old, next) // this file system has no hard links
	}
	if err != nil {
		return err
	}
	now, err := n.readRef(name)
	if err != nil {
		return err
	}
	if now != old {
		return errMoved
	}
	if err := os.Rename(lock, path); err != nil {
		return err
	}
	err = disk.SyncDir(filepath.Dir(path))
	if errors.Is(err, fs.ErrNotExist) { // git has already packed the ref and removed its directory
		return disk.SyncDir(n.repo.CommonDir)
	}
	return err
}

func clearOwnLock(lock, proof string) error {
	ours, err := os.Lstat(proof)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if held, err := os.Lstat(lock); err == nil && os.SameFile(ours, held) {
		if err := os.Remove(lock); err != nil {
			return err
		}
	}
	return os.Remove(proof)
}

// writeSynced creates a file and syncs it. That one sync also makes the loose
// objects that were written before it durable; see [disk.WriteOut].
func writeSynced(path, content string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

func takeRefLock(lock, proof string) error {
	deadline := time.Now().Add(refLockPatience)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := inDir(filepath.Dir(lock), func() error { return os.Link(proof, lock) })
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another program holds %s; if no git command is running, remove that file", lock)
		}
		time.Sleep(pause)
	}
}
