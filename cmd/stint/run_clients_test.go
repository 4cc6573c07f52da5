//go:build clients

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stint/stint/internal/dev/modelserver"
)

// eachRealClient gives a test an approved plan of one task, and a function that runs it with a real client.
// The client has an empty home, a dummy key and a scripted model.
func eachRealClient(t *testing.T, test func(t *testing.T, p place, model *modelserver.Server, run func() reply)) {
	bin := os.Getenv("STINT_TEST_CLIENTS")
	if bin == "" {
		t.Fatal("STINT_TEST_CLIENTS must name the directory of the clients' programs; make clients sets it")
	}
	for _, client := range []string{"claude", "codex", "gemini", "copilot", "opencode"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			model := modelserver.Start()
			defer model.Close()
			p := newProject(t)
			env, err := model.Home(filepath.Dir(p.dir))
			must(t, err)
			p = p.with(env...).with("PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"))
			p.write("../plan.json", `{"title": "Greet", "review_perspectives": ["design"], "phases": [
				{"title": "Greeting", "tasks": [{"title": "Say hello", "scope": ["hello.txt"],
				"acceptance_check": "grep -q hello hello.txt"}]}]}`)
			p.ok("plan", "import", "../plan.json", "--actor", "planner")
			p.ok("plan", "submit", "greet", "--actor", "planner")
			p.ok("plan", "approve", "greet", "--perspective", "design", "--actor", "auditor")
			test(t, p, model, func() reply {
				r := p.run("run", "--plan", "greet", "--client", client, "--model", modelserver.Model(client))
				t.Log(r.stderr, r.stdout)
				return r
			})
		})
	}
}

func TestARealClientLandsATask(t *testing.T) {
	eachRealClient(t, func(t *testing.T, p place, model *modelserver.Server, run func() reply) {
		model.On("# You are the developer",
			modelserver.Step{Write: "hello.txt", Content: "hello\n"},
			modelserver.Step{Run: "grep -q hello hello.txt"},
			modelserver.Step{Run: "stint task show 1"},
			modelserver.Step{Say: "It says hello."})
		model.On("# You are the reviewer", modelserver.Step{Say: `{"verdict":"approve","body":"It does."}`})
		r := run()
		equal(t, "the exit code", r.exit, 0)
		equal(t, "the outcome", r.Get("data.outcome").String(), "landed")
		equal(t, "the landed files", p.git("ls-tree", "--name-only", "stint/greet", "hello.txt"), "hello.txt")
		equal(t, "the checkout's changes", p.git("status", "--short", "hello.txt"), "")
		developer := p.ok("task", "show", "1", "--bare").Get(`attempts.#(role=="developer")`)
		equal(t, "the developer's input tokens", developer.Get("input_tokens").Int(), 4*modelserver.InputTokens)
		equal(t, "the developer's refusals", developer.Get("detail").String(), "")
	})
}

func TestARealClientWithoutALoginNeedsAPerson(t *testing.T) {
	eachRealClient(t, func(t *testing.T, _ place, model *modelserver.Server, run func() reply) {
		model.On("# You are the developer", modelserver.Step{Fail: modelserver.Unauthorized})
		r := run()
		equal(t, "whether it failed", r.exit != 0, true)
		equal(t, "the outcome", r.Get("data.outcome").String(), "needs_person")
	})
}
