package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stint/stint/internal/buildinfo"
)

// Each version of stint here is this test binary with a version appended, in place of the
// linker's stamp, so that nothing has to be built.
const stampSize = 32

var _ = readStamp()

func readStamp() bool {
	source := os.Getenv("STINT_TEST_SOURCE")
	if source == "" {
		return false
	}
	path, _ := os.Executable()
	f, _ := os.Open(path)
	defer f.Close()
	stamp := make([]byte, stampSize)
	_, _ = f.Seek(-stampSize, io.SeekEnd)
	_, _ = f.Read(stamp)
	buildinfo.Version, buildinfo.Source = strings.TrimSpace(string(stamp)), source
	return true
}

func stamped(t *testing.T, version string) []byte {
	path, err := os.Executable()
	must(t, err)
	binary, err := os.ReadFile(path)
	must(t, err)
	return fmt.Appendf(binary, "%*s", stampSize, version)
}

// A release is what a release server has.
type release struct {
	version, sum string
	archive      []byte
	cut          bool // the download ends halfway
}

func newRelease(t *testing.T, version string, binary []byte) release {
	var archive bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression)
	files := tar.NewWriter(zipped)
	must(t, files.WriteHeader(&tar.Header{Name: "stint", Mode: 0o755, Size: int64(len(binary))}))
	_, err := files.Write(binary)
	must(t, err)
	must(t, files.Close())
	must(t, zipped.Close())
	return release{version: version, sum: fmt.Sprintf("%x", sha256.Sum256(archive.Bytes())), archive: archive.Bytes()}
}

func (r release) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	name := fmt.Sprintf("stint_%s_%s_%s.tar.gz", r.version, runtime.GOOS, runtime.GOARCH)
	switch path := strings.TrimPrefix(request.URL.Path, "/"); {
	case path == "checksums.txt":
		fmt.Fprintf(w, "%064s  %s\n", r.sum, name)
	case path != name || r.archive == nil:
		http.NotFound(w, request)
	case r.cut:
		w.Header().Set("Content-Length", strconv.Itoa(len(r.archive)))
		_, _ = w.Write(r.archive[:len(r.archive)/2])
	default:
		_, _ = w.Write(r.archive)
	}
}

// An installed stint runs in a project, and has a release server on loopback as its source.
type installed struct {
	place
	binary string
	served *atomic.Pointer[release]
}

func install(t *testing.T, folder, version string) installed {
	if runtime.GOOS == "windows" {
		t.Skip("a release for Windows is a zip file")
	}
	i := installed{served: new(atomic.Pointer[release])}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { i.served.Load().ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	p := newProject(t)
	i.place, i.binary = p.with("STINT_TEST_SOURCE="+server.URL), filepath.Join(p.sub("../"+folder).dir, "stint")
	// Another process writes it: a file that this one has open may pass to a child of a parallel test, and be too busy to run.
	write := p.command("sh", "-c", `cat >"$0" && chmod 750 "$0"`, i.binary)
	write.Stdin = bytes.NewReader(stamped(t, version))
	must(t, write.Run())
	return i
}

func (i installed) upgrade(r release, flags ...string) reply {
	i.served.Store(&r)
	return i.finish(i.command(i.binary, append([]string{"upgrade"}, flags...)...))
}

// has checks the installed version, and that nothing is left beside the binary.
func (i installed) has(version string) {
	i.t.Helper()
	equal(i.t, "the installed version", i.finish(i.command(i.binary, "version")).Get("data.version").Str, version)
	files, err := os.ReadDir(filepath.Dir(i.binary))
	must(i.t, err)
	equal(i.t, "the files in its folder", len(files), 1)
}

func (i installed) refuses(code, words string, r release, flags ...string) {
	i.t.Helper()
	if got := i.upgrade(r, flags...); got.code() != code || !strings.Contains(got.stdout, words) {
		i.t.Errorf("want %s and %q, got %s%s", code, words, got.stdout, got.stderr)
	}
}

func TestUpgrade(t *testing.T) {
	t.Parallel()
	good := newRelease(t, "1.1.0", stamped(t, "v1.1.0"))
	const summary = "data.[current,latest,update_available,upgraded]"

	t.Run("swaps the binary and reconciles", func(t *testing.T) {
		i := install(t, "bin", "v1.0.0")
		equal(t, "init", i.finish(i.command(i.binary, "init")).exit, 0)
		agents, err := filepath.Glob(filepath.Join(i.dir, ".claude/agents/*.md"))
		must(t, err)
		must(t, os.WriteFile(agents[0], []byte("mine"), 0o666))
		equal(t, "--check", i.upgrade(good, "--check").Get(summary).Raw, `["v1.0.0","v1.1.0",true,false]`)
		i.has("v1.0.0")

		link := i
		link.binary = filepath.Join(i.sub("../links").dir, "stint")
		must(t, os.Symlink(i.binary, link.binary))
		done := link.upgrade(good)
		equal(t, "the upgrade", done.Get(summary).Raw, `["v1.0.0","v1.1.0",true,true]`)
		equal(t, "the files backed up", done.Get("data.scaffold.backed_up.#").Int(), 1)
		i.has("v1.1.0")
		info, err := os.Lstat(i.binary)
		must(t, err)
		equal(t, "the mode", info.Mode(), 0o750)

		must(t, os.Remove(agents[0]))
		again := i.upgrade(release{version: "1.1.0"})
		equal(t, "on the latest", again.Get(summary).Raw, `["v1.1.0","v1.1.0",false,false]`)
		equal(t, "the files restored", again.Get("data.scaffold.created.#").Int(), 1)
		equal(t, "a downgrade", i.upgrade(release{version: "1.0.5"}, "--force").Get("data.upgraded").Raw, "false")
	})

	t.Run("force passes only the first gate", func(t *testing.T) {
		i := install(t, "bin", "v1.0.0-dirty")
		i.refuses("invalid", "stint upgrade --force", good)
		script := func(body string) release { return newRelease(t, "1.1.0", []byte("#!/bin/sh\n"+body)) }
		corrupt, cut, mislabelled := script("exit 0"), good, good
		corrupt.archive = slices.Concat(corrupt.archive, []byte{0})
		cut.cut, mislabelled.version = true, "1.2.0"
		i.refuses("invalid", "has the checksum", corrupt, "--force")
		i.refuses("unavailable", "unexpected EOF", cut, "--force")
		i.refuses("unavailable", "404", release{version: "1.1.0"}, "--force")
		i.refuses("invalid", `reports the version \"v1.1.0\"`, mislabelled, "--force")
		i.refuses("invalid", "no such library", script("echo no such library >&2; exit 127"), "--force")
		i.refuses("unavailable", "offline", good, "--force", "--offline")
		i.write(".stint/scaffold.lock", "{")
		i.refuses("invalid", "could not reconcile", good, "--force")
		i.has("v1.0.0-dirty")

		i.place = i.sub("../elsewhere")
		if done := i.upgrade(good, "--force"); !strings.Contains(done.Get("meta.notices").Raw, "in each project") {
			t.Errorf("outside a project: %s", done.stdout)
		}
		i.has("v1.1.0")
	})

	t.Run("leaves a package manager's binary", func(t *testing.T) {
		i := install(t, "Cellar/stint/1.0.0/bin", "v1.0.0")
		i.refuses("invalid", "brew upgrade stint", good, "--force")
		equal(t, "--check", i.upgrade(good, "--check").Get("data.update_available").Bool(), true)
		i.has("v1.0.0")
	})
}

func TestUpgradeWithoutASource(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, flags := range [][]string{{"upgrade"}, {"upgrade", "--check"}, {"upgrade", "--force"}} {
		if hint := p.fails("invalid", flags...).Get("hint").Str; !strings.Contains(hint, "--scaffold-only") {
			t.Errorf("%q: the hint is %q", flags, hint)
		}
	}
	p.fails("usage", "upgrade", "--dry-run")
	p.fails("usage", "upgrade", "--check", "--scaffold-only")
	equal(t, "a dry run", p.run("upgrade", "--scaffold-only", "--dry-run").Get("meta.dry_run").Bool(), true)
}
