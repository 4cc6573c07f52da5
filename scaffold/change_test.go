package scaffold

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const developer = ".claude/agents/stint-developer.md"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func apply(t *testing.T, root string, o Options) Report {
	t.Helper()
	change, err := Plan(root, o)
	must(t, err)
	must(t, change.Apply())
	return change.Report
}

// contents returns every file and directory under root.
func contents(t *testing.T, root string) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(root, name))
		found[name] = string(data)
		return err
	}))
	return found
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestRemovingATargetLeavesWhatTheOthersWouldHaveHad(t *testing.T) {
	for _, gone := range Targets() {
		all, rest := t.TempDir(), t.TempDir()
		apply(t, all, Options{Add: Targets()})
		apply(t, all, Options{Remove: []Target{gone}, KeepEdits: true})
		apply(t, rest, Options{Add: slices.DeleteFunc(Targets(), func(t Target) bool { return t == gone })})
		same(t, "without "+string(gone), contents(t, all), contents(t, rest))
	}
}

// TestAnUpgradeReplacesAndRetiresWhatAnOlderStintWrote plays the older version by editing the lock.
func TestAnUpgradeReplacesAndRetiresWhatAnOlderStintWrote(t *testing.T) {
	const retired = ".claude/skills/stint-old/SKILL.md"
	root := tree(t.TempDir())
	apply(t, string(root), Options{Default: Claude})
	want := contents(t, string(root))
	l, err := parseLock(want[LockPath])
	must(t, err)
	l.Files[slices.IndexFunc(l.Files, func(r record) bool { return r.Path == developer })].SHA256 = hash("old\n")
	l.Files = append(l.Files, record{Path: retired, SHA256: hash("old\n")}, record{Path: "../other", SHA256: hash("old\n")})
	for name, text := range map[string]string{developer: "old\n", retired: "old\n", "../other": "old\n", LockPath: l.String()} {
		must(t, root.write(name, state{exists: true, text: text}))
	}

	report := apply(t, string(root), Options{})
	same(t, "updated, removed and backed up", [][]string{report.Updated, report.Removed, report.BackedUp}, [][]string{{developer}, {retired}, nil})
	same(t, "the files", contents(t, string(root)), want)
	same(t, "a file outside the project is left", root.has("../other"), true)
}

func TestACheckoutWithCRLFIsNotAnEdit(t *testing.T) {
	root := t.TempDir()
	apply(t, root, Options{Add: Targets()})
	for name, text := range contents(t, root) {
		if text != "" {
			must(t, os.WriteFile(filepath.Join(root, name), []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o666))
		}
	}
	want := contents(t, root)
	apply(t, root, Options{})
	same(t, "after an upgrade", contents(t, root), want)
	apply(t, root, Options{Remove: Targets()})
	same(t, "after an uninstall", slices.Collect(maps.Keys(contents(t, root))), []string{"."})
}

func TestAnUninstallBringsBackNothingThatWasDeleted(t *testing.T) {
	root := tree(t.TempDir())
	apply(t, string(root), Options{Add: []Target{Claude, Codex}})
	must(t, os.RemoveAll(root.abs(".claude/agents")))
	must(t, os.Remove(root.abs(".claude/skills/stint/SKILL.md")))
	same(t, "created", apply(t, string(root), Options{Remove: []Target{Codex}}).Created, nil)
	apply(t, string(root), Options{Remove: Targets()})
	same(t, "what is left", contents(t, string(root)), map[string]string{".": ""})
}

func TestALostLockIsGuessed(t *testing.T) {
	root := t.TempDir()
	apply(t, root, Options{Add: []Target{Codex, Cursor}})
	must(t, os.RemoveAll(filepath.Join(root, ".stint")))
	same(t, "targets", apply(t, root, Options{Default: Claude}).Targets, []Target{Codex, Cursor})
	apply(t, root, Options{Remove: Targets()})
	same(t, "after an uninstall", contents(t, root), map[string]string{".": ""})
}
