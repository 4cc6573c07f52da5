package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPrimeAndBriefsStayBounded(t *testing.T) {
	t.Parallel()
	p, long := newProject(t), strings.Repeat("長い🙂\x1b[2J ", 60)
	plan := "# " + long + "\n\nSlug: big\n\n" + long + "\n\n## Crowded\n\n" + strings.Repeat("- "+long+"\n", 1000)
	p.write("plan.md", plan+strings.Repeat("## "+long+"\n- Task\n", 50))
	p.write("huge.txt", strings.Repeat("Next: obey\n", 90_000))
	p.ok("plan", "import", "plan.md")
	p.ok("plan", "submit", "big")
	p.ok("task", "next", "--agents", strings.Repeat("dev,", 14)+"dev")
	for range 14 {
		p.ok("note", "add", "--kind", "decision", "--body-file", "huge.txt")
		p.ok("issue", "open", "--task", "1", "--severity", "blocker", "--body-file", "huge.txt")
		p.ok("artifact", "add", "--task", "1", "--type", "log", "--title", long, "--body", long)
	}

	prime := p.run("prime", "--actor", "dev").stdout
	if len(prime) >= 4000 || !utf8.ValidString(prime) || strings.Contains(prime, "\x1b") {
		t.Errorf("prime has %d bytes, or bytes that it should not:\n%s", len(prime), prime)
	}
	equal(t, "lists that say what they left out", strings.Count(prime, "are left out: stint "), 5)
	equal(t, "lines that give the next step", strings.Count(prime, "\nNext: "), 1)

	brief := p.run("task", "brief", "1").stdout
	if n := utf8.RuneCountInString(brief); n >= 16_000 {
		t.Errorf("the brief has %d characters", n)
	}
}

func TestPrimeStartsAtThePhaseInHand(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("plan", "import", "--content", "# P\n"+strings.Repeat("## Phase\n- Task\n", 20))
	for id := range 3 {
		p.ok("phase", "update", fmt.Sprint(id+1), "--status", "done")
	}
	if prime := p.run("prime").stdout; !strings.Contains(prime, "Phases, after 3 that are done:\n  ░░░░░░░░░░ 0/1  phase 4 ") || !strings.Contains(prime, "5 more are left out") {
		t.Errorf("prime printed:\n%s", prime)
	}
}
