package gitstore_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/git"
)

// A fixture is a store in a new repository, with real git to check it.
type fixture struct {
	*testing.T
	*gitstore.Store
	dir     string
	options gitstore.Options
}

// conform runs a test on each way of storing.
func conform(t *testing.T, test func(fixture)) {
	t.Parallel()
	for name, way := range map[string]struct {
		format   string
		forceGit bool
	}{"native": {"sha1", false}, "program": {"sha1", true}, "sha256": {"sha256", false}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := fixture{T: t, dir: t.TempDir(), options: gitstore.Options{ForceGit: way.forceGit}}
			f.git("init", "--quiet", "--object-format="+way.format)
			test(f.reopened())
			f.git("fsck", "--strict")
		})
	}
}

func (f fixture) reopened() fixture {
	repo, err := gitstore.RepoAt(f.dir)
	f.must(err)
	f.Store = gitstore.Open(repo, f.options)
	f.Cleanup(func() { f.must(f.Close()) })
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) git(args ...string) string {
	f.Helper()
	out, err := git.Runner{Dir: f.dir}.Run(args...)
	f.must(err)
	return out
}

// write commits files. An empty content deletes.
func (f fixture) write(files map[string]string) gitstore.ID {
	f.Helper()
	id, err := f.Update(func(tx *gitstore.Tx) error {
		for path, content := range files {
			if tx.Write(path, []byte(content)); content == "" {
				tx.Delete(path)
			}
		}
		return nil
	})
	f.must(err)
	return id
}

func (f fixture) expect(want map[string]string) {
	f.Helper()
	head, err := f.Head()
	f.must(err)
	files, err := head.Files("")
	f.must(err)
	got := map[string]string{}
	for _, file := range files {
		data, err := head.Read(file.Path)
		f.must(err)
		got[file.Path] = string(data)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.Fatal(diff)
	}
}

func TestRandomEditsAgreeWithAMapAndWithGit(t *testing.T) {
	conform(t, func(f fixture) {
		random, model := rand.New(rand.NewPCG(7, 7)), map[string]string{}
		for step := range 24 {
			edits := map[string]string{}
			for range []int{1, 3, 200}[random.IntN(3)] {
				// Names such as "1" and "1.json" test git's order of directories and files.
				path := fmt.Sprintf("%d/%d", random.IntN(3), random.IntN(12)) + []string{".json", "-x", fmt.Sprint("/", random.IntN(12))}[random.IntN(3)]
				edits[path] = strings.Repeat(fmt.Sprintln("line", random.IntN(99)), random.IntN(40))
			}
			before, err := f.Head()
			f.must(err)
			var changed []string
			for _, path := range slices.Sorted(maps.Keys(edits)) {
				if edits[path] != model[path] {
					changed = append(changed, path)
				}
				if model[path] = edits[path]; edits[path] == "" {
					delete(model, path)
				}
			}
			if id := f.write(edits); (id == "") != (changed == nil) {
				f.Fatalf("commit %q for the changes %v", id, changed)
			}
			f.expectChanges(before, changed)
			switch step % 8 {
			case 2:
				f.must(f.Compact())
			case 4:
				f.git("gc", "--quiet", "--aggressive")
			case 6:
				f.git("-c", "repack.useDeltaBaseOffset=false", "repack", "-adfq")
			}
			f.expect(model)
		}
		if diff := cmp.Diff(slices.Sorted(maps.Keys(model)), strings.Fields(f.git("ls-tree", "-r", "--name-only", "refs/stint"))); diff != "" {
			f.Error(diff)
		}
	})
}

func (f fixture) expectChanges(before *gitstore.Snapshot, want []string) {
	f.Helper()
	head, err := f.Head()
	f.must(err)
	changes, err := head.Since(before)
	f.must(err)
	var got []string
	for _, change := range changes {
		got = append(got, change.Path)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.Fatal(diff)
	}
}

func TestAFailedUpdateChangesNothing(t *testing.T) {
	conform(t, func(f fixture) {
		f.write(map[string]string{"a": "1"})
		refusal := errors.New("refused")
		_, err := f.Update(func(tx *gitstore.Tx) error {
			tx.Delete("a")
			if _, err := tx.Read("a"); !errors.Is(err, fs.ErrNotExist) {
				f.Errorf("reading a deleted file: %v", err)
			}
			return refusal
		})
		if !errors.Is(err, refusal) {
			f.Errorf("err = %v", err)
		}
		f.expect(map[string]string{"a": "1"})
	})
}

func TestConcurrentUpdatesAreSerial(t *testing.T) {
	conform(t, func(f fixture) {
		var group sync.WaitGroup
		for range 4 {
			own := f.reopened()
			group.Go(func() {
				for range 5 {
					if _, err := own.Update(increment); err != nil {
						f.Error(err)
					}
				}
			})
		}
		group.Wait()
		f.expect(map[string]string{"count": "20"})
	})
}

func increment(tx *gitstore.Tx) error {
	data, _ := tx.Read("count")
	n, _ := strconv.Atoi(string(data))
	tx.Write("count", strconv.AppendInt(nil, int64(n+1), 10))
	return nil
}

func TestALostSwapRunsTheRuleAgain(t *testing.T) {
	conform(t, func(f fixture) {
		f.write(map[string]string{"count": "1"})
		runs := 0
		_, err := f.Update(func(tx *gitstore.Tx) error {
			if runs++; runs == 1 {
				f.git("update-ref", gitstore.Ref, f.git("-c", "user.name=a", "-c", "user.email=a@b", "commit-tree", "-m", "outside", "-p", gitstore.Ref, gitstore.Ref+"^{tree}"))
			}
			return increment(tx)
		})
		f.must(err)
		if log := f.git("log", "--format=%s", "refs/stint"); runs != 2 || log != "update\noutside\nupdate" {
			f.Errorf("%d runs, and the log is %q", runs, log)
		}
		f.expect(map[string]string{"count": "2"})
	})
}

func TestARewoundRefLosesNothing(t *testing.T) {
	conform(t, func(f fixture) {
		first := f.write(map[string]string{"a": "1"})
		want := map[string]string{"a": "1"}
		for i, rewind := range [][]string{{"update-ref", gitstore.Ref, first.String()}, {"update-ref", "-d", gitstore.Ref}} {
			want[fmt.Sprint("kept", i)] = "x"
			f.write(want)
			f.git(rewind...)
			f.expect(want)
			want[fmt.Sprint("after", i)] = "x"
			if id := f.write(want); f.git("rev-parse", gitstore.Ref) != id.String() {
				f.Error("the write did not restore the ref")
			}
			f.expect(want)
		}
	})
}

func TestAnUnreadableStoreIsNotEmpty(t *testing.T) {
	conform(t, func(f fixture) {
		id := f.write(map[string]string{"a": "1"}).String()
		f.must(os.RemoveAll(filepath.Join(f.dir, ".git/stint/journal")))
		for _, path := range []string{".git/" + gitstore.Ref, ".git/objects/" + id[:2] + "/" + id[2:]} {
			path = filepath.Join(f.dir, path)
			f.must(os.Rename(path, filepath.Join(f.dir, "sound")))
			f.must(os.WriteFile(path, nil, 0o666))
			if _, err := f.reopened().Update(increment); err == nil || errors.Is(err, fs.ErrNotExist) {
				f.Errorf("with an empty %s, err = %v", path, err)
			}
			f.must(os.Rename(filepath.Join(f.dir, "sound"), path))
		}
		f.expect(map[string]string{"a": "1"})
	})
}

func TestTheStorePacksItsOwnLitter(t *testing.T) {
	t.Parallel()
	f := fixture{T: t, dir: t.TempDir()}
	f.git("init", "--quiet")
	f, want := f.reopened(), map[string]string{}
	for step := range 60 {
		edits := map[string]string{}
		for i := range []int{90, 110}[step%2] { // just under and over what makes a pack
			edits[fmt.Sprint(step, "/", i)] = fmt.Sprint(step, i, "\n")
		}
		f.write(edits)
		maps.Copy(want, edits)
	}
	var loose, size, packed, packs int
	_, err := fmt.Sscanf(f.git("count-objects", "-v"), "count: %d\nsize: %d\nin-pack: %d\npacks: %d", &loose, &size, &packed, &packs)
	f.must(err)
	if loose > 1000 || packs > 20 {
		t.Errorf("%d loose objects and %d packs are left", loose, packs)
	}
	f.expect(want)
	f.git("fsck", "--strict")
}

func TestNoPackIsRemovedUnderARunningCollection(t *testing.T) {
	t.Parallel()
	f := fixture{T: t, dir: t.TempDir()}
	f.git("init", "--quiet")
	f = f.reopened()
	pid := filepath.Join(f.dir, ".git/gc.pid")
	f.must(os.WriteFile(pid, []byte("1 host"), 0o666))
	packs := func() int {
		f.must(f.Compact())
		names, _ := filepath.Glob(filepath.Join(f.dir, ".git/objects/pack/*.pack"))
		return len(names)
	}
	for step := 1; step <= 9; step++ {
		if f.write(map[string]string{"a": fmt.Sprint(step)}); packs() != step {
			t.Fatalf("a pack was removed at step %d", step)
		}
	}
	f.must(os.Remove(pid))
	if n := packs(); n >= 9 {
		t.Errorf("%d packs are left after the collection", n)
	}
}
