package main

import (
	"os"
	"strings"
	"testing"
)

func TestChangesAreReadUnderAReadOnlyGitDirectory(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("task create Dig", "task claim 1", "config set gates test:true")
	p.write("spade.txt", "a sharp spade\n")
	run := p.run
	if os.Geteuid() == 0 { // whom no mode stops
		const script = `mount --bind -o ro .git .git && exec "$@"`
		if p.command("unshare", "-rm", "sh", "-c", script, "sh", "true").Run() != nil {
			t.Skip("root cannot make a read-only mount here")
		}
		run = func(args ...string) reply {
			return p.finish(p.command("unshare", append([]string{"-rm", "sh", "-c", script, "sh", "stint"}, args...)...))
		}
	} else {
		must(t, p.command("chmod", "-R", "a-w", ".git").Run())
		t.Cleanup(func() { must(t, p.command("chmod", "-R", "u+w", ".git").Run()) })
	}
	if diff := run("task", "diff", "1"); !strings.Contains(diff.stdout, "+a sharp spade") {
		t.Errorf("the diff is %s", diff.stdout)
	}
	if check := run("quick", "check"); check.exit != 0 || check.Get("data.changes.0.path").Str != "spade.txt" {
		t.Errorf("the check is %s", check.stdout)
	}
}
