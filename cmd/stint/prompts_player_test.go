package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/dev/doctest"
)

// A player is an agent without the model: it can make only the calls that its prompt spells out.
type player struct {
	place
	prompt string
	calls  []doctest.Call
	blanks []string // pairs of a placeholder and its value
	read   *reading
}

// A reading counts the bytes that a team has read, and its agents and calls.
type reading struct{ prompts, briefs, replies, agents, calls int }

func (r reading) bytes() int { return r.prompts + r.briefs + r.replies }

// newTeamProject has the scaffold committed, beside a script named check.
func newTeamProject(t *testing.T, check string) place {
	p := newProject(t)
	p.ok("init")
	p.write("check", check)
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "Add the team")
	return p
}

func (p place) installed(prompt string) string {
	content, err := os.ReadFile(filepath.Join(p.dir, ".claude", prompt))
	must(p.t, err)
	return string(content)
}

func (p place) playing(prompt string, blanks ...string) player {
	return player{p, prompt, doctest.InMarkdown(prompt), append(blanks, "PLAN", "rate-limit", "PHASE", "1"), &reading{}}
}

// cast reads a prompt that init installed.
func (p place) cast(prompt string, blanks ...string) player {
	return p.playing(p.installed(prompt), blanks...)
}

func (a player) given(blanks ...string) player {
	a.blanks = slices.Concat(blanks, a.blanks)
	return a
}

// line returns the prompt's first call that has all the given words, with its placeholders filled in.
func (a player) line(words string) (args []string) {
	a.t.Helper()
	for _, call := range a.calls {
		if slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !slices.Contains(call.Args, word) }) {
			continue
		}
		for _, arg := range call.Args {
			if at := slices.Index(a.blanks, arg); at >= 0 && at%2 == 0 {
				arg = a.blanks[at+1]
			}
			args = append(args, arg)
		}
		return args
	}
	a.t.Fatalf("the prompt has no call with %q:\n%s", words, a.prompt)
	return nil
}

// call makes a call that must succeed, and reads its reply.
func (a player) call(args []string) reply {
	a.t.Helper()
	r := a.run(args...)
	if r.exit != 0 {
		a.t.Fatalf("stint %q: exit %d: %s%s", args, r.exit, r.stdout, r.stderr)
	}
	a.read.calls++
	a.read.replies += len(r.stdout) + len(r.stderr)
	return r
}

// does makes calls of its prompt, and returns the data of the last.
func (a player) does(calls ...string) (data gjson.Result) {
	a.t.Helper()
	for _, words := range calls {
		data = a.call(a.line(words)).Get("data")
	}
	return data
}

// prints makes a call whose reply is plain text.
func (a player) prints(words string) string {
	a.t.Helper()
	return a.call(a.line(words)).stdout
}

// A manager plays /st-work.
type manager struct{ player }

func (p place) manager() manager {
	pm := p.playing(p.installed("skills/st-work/SKILL.md") + p.installed("skills/stint/SKILL.md"))
	pm.read.prompts = len(p.installed("../CLAUDE.md")) + len(pm.prompt)
	return manager{pm}
}

// start returns a new agent, which reads the guide, its own prompt, its skills and its brief.
func (pm manager) start(role, brief string) player {
	own := pm.installed("agents/stint-" + role + ".md")
	pm.read.agents++
	pm.read.briefs += len(brief)
	pm.read.prompts += len(pm.installed("../CLAUDE.md")) + len(own)
	for _, skill := range regexp.MustCompile(`(?m)^  - (\S+)$`).FindAllStringSubmatch(own, -1) {
		pm.read.prompts += len(pm.installed("skills/" + skill[1] + "/SKILL.md"))
	}
	agent := pm.playing(brief + own)
	agent.read = pm.read
	if tree := regexp.MustCompile(`(?m)^Work in (/.*)\.$`).FindStringSubmatch(brief); tree != nil {
		agent.dir = tree[1]
	}
	return agent
}

// dispatch takes steps until there is none but the close, and returns what then needs a person.
// It asks for the steps again after each agent.
func (pm manager) dispatch(play func(step gjson.Result, agent player)) (needs gjson.Result) {
	pm.t.Helper()
	for range 100 {
		next := pm.does("orchestrate")
		steps := next.Get(`steps.#(do!="close")#`).Array()
		if len(steps) == 0 {
			return next.Get("needs")
		}
		for _, step := range steps {
			last := pm.take(step)
			if role := step.Get("role").Str; role != "" {
				play(step, pm.start(role, last))
				break
			}
		}
	}
	pm.t.Fatalf("the steps do not end: %s", pm.does("orchestrate").Raw)
	return needs
}

// take runs the commands of a step, and returns what the last one printed.
func (pm manager) take(step gjson.Result) (last string) {
	pm.t.Helper()
	for _, line := range step.Get("run").Array() {
		args, err := shellquote.Split(line.Str)
		must(pm.t, err)
		last = pm.call(args[1:]).stdout
	}
	return last
}
