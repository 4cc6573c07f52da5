package disk

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// These tests need no other program, so they say on any system whether its files behave as stint expects.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFileIsReplacedWholeBesideItsReader(t *testing.T) {
	dir := Dir{Path: t.TempDir()}
	must(t, dir.Replace("state", []byte("whole")))
	var reader sync.WaitGroup
	defer reader.Wait()
	reader.Go(func() {
		for range 200 {
			if data, err := dir.Read("state"); err != nil || string(data) != "whole" {
				t.Errorf("read %q, %v", data, err)
			}
		}
	})
	for range 10 {
		must(t, dir.Replace("state", []byte("whole")))
	}
}

func TestALockKeepsOthersOutUntilItIsReleased(t *testing.T) {
	dir := Dir{Path: t.TempDir()}
	unlock, err := dir.Lock("lock")
	must(t, err)
	if _, err := dir.TryLock("lock"); !errors.Is(err, ErrLocked) || !dir.Held("lock") {
		t.Errorf("a second lock: %v", err)
	}
	unlock()
	if dir.Held("lock") {
		t.Error("it is still held")
	}
	unlock, err = dir.TryLock("lock")
	must(t, err)
	unlock()
}

func TestAnInodeSurvivesAMoveButNotACopy(t *testing.T) {
	dir := Dir{Path: t.TempDir()}
	var first uint64
	must(t, dir.Publish("moved", func(f *os.File) (err error) {
		first, err = Inode(f.Name())
		return err
	}))
	must(t, dir.Replace("copied", nil))
	moved, err := Inode(dir.Join("moved"))
	must(t, err)
	copied, err := Inode(dir.Join("copied"))
	must(t, err)
	if moved != first || copied == first {
		t.Errorf("it was %d, is %d after a move, and %d in a copy", first, moved, copied)
	}
}

func TestEveryWayToAFileHasOneRealPath(t *testing.T) {
	root, err := RealPath(t.TempDir())
	must(t, err)
	dir := Dir{Path: filepath.Join(root, "Caf\u00e9")}
	must(t, dir.Replace("file", nil))
	want, err := RealPath(dir.Join("file"))
	must(t, err)
	ways := map[string][]string{"darwin": {"caf\u00e9", "Cafe\u0301"}, "windows": {"caf\u00e9"}}[runtime.GOOS]
	if os.Symlink(dir.Path, filepath.Join(root, "link")) == nil { // on Windows that is a privilege
		ways = append(ways, "link")
	}
	for _, way := range ways {
		got, err := RealPath(filepath.Join(root, way, "file"))
		if err == nil && got != want { // a disk may tell case apart, even on a Mac
			t.Errorf("%q leads to %q, not %q", way, got, want)
		}
	}
}
