package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// traced runs stint under strace, and returns the trace too.
func (p place) traced(options []string, args ...string) (reply, string) {
	p.t.Helper()
	need(p.t, "strace")
	file := filepath.Join(p.t.TempDir(), "trace")
	r := p.finish(p.command("strace", append(append(options, "-qq", "-o", file, "stint"), args...)...))
	trace, err := os.ReadFile(file)
	must(p.t, err)
	return r, string(trace)
}

// A sampleWrite adds records, each of which then shows in a list.
type sampleWrite struct {
	name    string
	write   []string
	list    []string
	records int64
}

var sampleWrites = []sampleWrite{
	{"loose", []string{"note", "add", "--task", "1", "--body", "text"}, []string{"note", "list", "--task", "1"}, 1},
	{"packed", []string{"plan", "import", "--content", bigPlan("P")}, []string{"task", "list"}, tasksInABigPlan},
}

// TestAFaultAtEachStepOfAWrite fails, or is killed at, the first call of a kind, then the second, and so on.
func TestAFaultAtEachStepOfAWrite(t *testing.T) {
	t.Parallel()
	for _, sample := range sampleWrites {
		for _, fault := range []string{"error=ENOSPC", "signal=KILL"} {
			t.Run(sample.name+"/"+fault, func(t *testing.T) {
				t.Parallel()
				p := newProject(t)
				p.ok("task", "create", "T")
				injected := 0
				for _, call := range []string{"write", "pwrite64", "fsync", "sync_file_range", "linkat", "renameat", "unlinkat", "mkdirat", "flock"} {
					for n := 1; p.survives(sample, fmt.Sprintf("inject=%s:%s:when=%d", call, fault, n)); n++ {
						injected++
					}
				}
				if injected < 15 {
					t.Errorf("only %d faults were injected", injected)
				}
				p.fsck()
			})
		}
	}
}

// survives checks one faulty write, and reports whether the fault struck.
func (p place) survives(sample sampleWrite, injection string) bool {
	count := func() int64 { return p.ok(sample.list...).Get("#").Int() }
	before := count()
	r, trace := p.traced([]string{"-e", injection}, sample.write...)
	switch added := count() - before; {
	case added != 0 && added != sample.records:
		p.t.Fatalf("%s: %d of %d records were written", injection, added, sample.records)
	case r.exit == 0 && added == 0:
		p.t.Fatalf("%s: an acknowledged write is lost", injection)
	case r.code() != "" && (r.code() != "unavailable" || !strings.Contains(r.stdout, "no space left")):
		p.t.Fatalf("%s: %s", injection, r.stdout)
	}
	return strings.Contains(trace, "(INJECTED)") || strings.Contains(trace, "killed by SIGKILL")
}

// TestAPowerCutLeavesWholeObjects checks the order that durability rests on: a
// file's data before its name, a barrier between the objects' names and the
// ref's, and the ref's name before the answer.
func TestAPowerCutLeavesWholeObjects(t *testing.T) {
	t.Parallel()
	var (
		written = regexp.MustCompile(`^write\(\d+<(.*?)>`)
		flushed = regexp.MustCompile(`^(fsync|sync_file_range)\(\d+<(.*?)>(\)|.*WAIT_AFTER)`)
		named   = regexp.MustCompile(`^(?:renameat|linkat)\([^"]*"(.*?)", [^"]*"(.*?)".* = 0`)
	)
	for _, sample := range sampleWrites {
		p := newProject(t)
		p.ok("task", "create", "T")
		_, trace := p.traced([]string{"-y", "-e", "trace=write,fsync,sync_file_range,renameat,linkat"}, sample.write...)
		ref := filepath.Join(p.dir, ".git/refs/stint/state")
		dirty, objects, behindBarrier, steps := map[string]bool{}, 0, 0, ""
		for line := range strings.Lines(trace) {
			if strings.HasPrefix(line, "write(1<") {
				steps += "answer"
			} else if m := written.FindStringSubmatch(line); m != nil {
				dirty[m[1]] = true
			} else if m := flushed.FindStringSubmatch(line); m != nil {
				if dirty[m[2]] = false; m[1] == "fsync" {
					behindBarrier = objects
				}
				if m[2] == filepath.Dir(ref) {
					steps += "sync "
				}
			} else if m := named.FindStringSubmatch(line); m != nil && !strings.Contains(m[2], "/stint/index/") {
				equal(t, "unwritten data under the name "+m[2], dirty[m[1]], false)
				if strings.Contains(m[2], "/objects/") {
					objects++
				} else if m[2] == ref {
					steps += fmt.Sprintf("swap with %d objects at risk ", objects-behindBarrier)
				}
			}
		}
		equal(t, sample.name+" steps", steps, "swap with 0 objects at risk sync answer")
		equal(t, sample.name+" wrote objects", objects >= 2 && objects == behindBarrier, true)
	}
}

func TestAFileSystemWithoutHardLinks(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	r, trace := p.traced([]string{"-e", "inject=linkat:error=EPERM"}, "task", "create", "T")
	equal(t, "a link was refused", strings.Contains(trace, "(INJECTED)"), true)
	equal(t, "the reply", r.Get("data.id").Int(), 1)
	equal(t, "the log", p.git("log", "-1", "--format=%s", "refs/stint"), "create task 1: T")
}

func TestAReadOnlyGitDirectory(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("task", "create", "Kept")
	must(t, os.RemoveAll(filepath.Join(p.dir, ".git/stint/index")))
	must(t, p.command("chmod", "-R", "a-w", ".git").Run())
	run := p.run
	if os.Geteuid() == 0 { // root must give up its right to ignore permissions
		need(t, "setpriv")
		run = func(args ...string) reply {
			return p.finish(p.command("setpriv", append([]string{"--bounding-set=-dac_override", "stint"}, args...)...))
		}
	}
	refusal := run("task", "create", "Refused")
	equal(t, "the code", refusal.code(), "unavailable")
	equal(t, "the cause is named", strings.Contains(refusal.stdout, "permission denied"), true)
	equal(t, "the tasks", run("task", "list").Get("data.#.title").Raw, `["Kept"]`)
	equal(t, "the last event", run("events", "--limit", "1").Get("data.0.kind").Str, "created")

	must(t, p.command("chmod", "-R", "u+w", ".git").Run())
	equal(t, "the next id", p.ok("task", "create", "Taken").Get("id").Int(), 2)
	p.fsck()
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	p := newPlace(t)
	inNamespace := func(script string) reply {
		return p.finish(p.command("unshare", "--map-root-user", "--mount", "sh", "-ec", `mount -t tmpfs -o size=2m tmpfs . ; cd "$PWD"; `+script))
	}
	need(t, "unshare")
	if inNamespace("true").exit != 0 {
		t.Skip("this account cannot mount a small file system; TestAFaultAtEachStepOfAWrite covers a full disk too")
	}
	r := inNamespace(`
		stint init --no-scaffold >/dev/null; stint task create Kept >/dev/null
		cat /dev/zero >filler 2>/dev/null || true
		echo '['; stint task create Refused || true
		echo ,; stint task list
		rm filler
		echo ,; stint task create Taken; echo ']'
		git fsck --strict >&2`)
	equal(t, "exit status with "+r.stderr, r.exit, 0)
	equal(t, "the code", r.Get("0.code").Str, "unavailable")
	equal(t, "the cause is named", strings.Contains(r.Get("0.error").Str, "no space left"), true)
	equal(t, "the tasks", r.Get("1.data.#.title").Raw, `["Kept"]`)
	equal(t, "the next id", r.Get("2.data.id").Int(), 2)
}

func TestInputPastALimitIsRefusedInLittleMemory(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("huge.json", "")
	must(t, os.Truncate(filepath.Join(p.dir, "huge.json"), 256<<20+1))
	p.write("many.json", `{"title":"P","phases":[{"title":"A","tasks":[`+strings.Repeat(`{},`, 3_000_000)+`{}]}]}`)
	for _, script := range []string{
		"stint plan import huge.json",
		"stint plan import many.json",
		"yes | stint task create T --description-file -",
	} {
		r := p.finish(p.command("sh", "-c", "ulimit -d 400000; "+script))
		if r.code() != "invalid" || !strings.Contains(r.stdout, "limit") {
			t.Errorf("%s: %.300s%.300s", script, r.stdout, r.stderr)
		}
	}
}
