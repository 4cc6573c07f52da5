package client

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"

	"github.com/stint/stint/workflow/record"
)

// gemini drives Gemini CLI.
type gemini struct {
	events
	// lastError is the last error event, since a result need not repeat it.
	lastError string
}

type geminiPolicy struct {
	Rules []geminiRule `toml:"rule"`
}

type geminiRule struct {
	Tool        string `toml:"toolName"`
	Prefix      string `toml:"commandPrefix,omitempty"`
	Pattern     string `toml:"commandRegex,omitempty"`
	Redirection bool   `toml:"allowRedirection,omitempty"`
	Decision    string `toml:"decision"`
	// Priority stays zero, so that the user's own rules come first.
	Priority int `toml:"priority"`
}

func (g *gemini) prepare() (*exec.Cmd, error) {
	g.event = g.take
	g.warning = g.warned
	content, err := toml.Marshal(g.policy())
	if err != nil {
		return nil, err
	}
	path, err := g.scratchFile("policy.toml", content)
	if err != nil {
		return nil, err
	}
	// --policy replaces the user's policies, so it names them too.
	policies := []string{path}
	own := filepath.Join(cmp.Or(g.getenv("GEMINI_CLI_HOME"), g.home()), ".gemini", "policies")
	if _, err := os.Stat(own); err == nil {
		policies = append(policies, own)
	}
	return g.program(slices.Concat(
		repeated("--policy", policies), repeated("--include-directories", g.config.AddDirs),
		[]string{"--output-format", "stream-json", "--skip-trust", "--approval-mode", "auto_edit"},
		option("--model", g.config.Model), option("--resume", g.session()))...), nil
}

func (g *gemini) policy() (p geminiPolicy) {
	const shell = "run_shell_command"
	// A pattern is matched against the command in JSON, from after its opening quote.
	pattern := func(start, rest string) geminiRule {
		quoted, _ := jsontext.AppendQuote(nil, start)
		literal := regexp.QuoteMeta(string(quoted[1 : len(quoted)-1]))
		return geminiRule{Tool: shell, Pattern: literal + rest + `"`, Decision: "allow", Redirection: true}
	}
	// The first rule that matches counts, so those that allow a redirection come first.
	for _, gate := range g.gatesAndParts() {
		p.Rules = append(p.Rules, pattern(gate, "(| 2>&1)"))
	}
	for _, prefix := range g.prefixes() {
		p.Rules = append(p.Rules, pattern(prefix, ` [^"<>]*2>&1`))
		p.Rules = append(p.Rules, geminiRule{Tool: shell, Prefix: prefix, Decision: "allow"})
	}
	if !g.config.Network {
		for _, tool := range []string{"web_fetch", "google_web_search"} {
			p.Rules = append(p.Rules, geminiRule{Tool: tool, Decision: "deny"})
		}
	}
	return p
}

type geminiEvent struct {
	Type    string    `json:"type"`
	Session string    `json:"session_id"`
	Model   string    `json:"model"`
	Role    string    `json:"role"`
	Content string    `json:"content"`
	Message string    `json:"message"`
	Tool    string    `json:"tool_name"`
	Call    string    `json:"tool_id"`
	Input   toolInput `json:"parameters"`
	Output  string    `json:"output"`
	Status  string    `json:"status"`
	Error   struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error"`
	Stats struct {
		Total int64 `json:"total_tokens"`
		Input int64 `json:"input_tokens"`
		// Output leaves out the model's thinking.
		Output int64 `json:"output_tokens"`
	} `json:"stats"`
}

func (g *gemini) take(line []byte) {
	switch e, _ := decode[geminiEvent](line); e.Type {
	case "init":
		g.outcome.Session = e.Session
		g.outcome.Model = cmp.Or(e.Model, g.outcome.Model)
	case "message":
		if e.Role == "assistant" {
			g.saying(e.Content)
		}
	case "tool_use":
		g.called(e.Call, e.Input.describe(e.Tool))
	case "tool_result":
		outside := strings.HasPrefix(e.Error.Message, "Path not in workspace")
		g.returned(e.Call, e.Output, outside || e.Error.Type == "policy_violation")
	case "error":
		g.log(e.Message)
		g.lastError = e.Message
	case "result":
		g.outcome.Cost.InputTokens = e.Stats.Input
		g.outcome.Cost.OutputTokens = max(e.Stats.Output, e.Stats.Total-e.Stats.Input)
		g.report("")
		if e.Status == "success" {
			g.final(nil)
		} else {
			g.final(&problem{message: cmp.Or(e.Error.Message, g.lastError)})
		}
	}
}

// warned reads the retries, which only the standard error shows.
func (g *gemini) warned(line string) {
	var attempt, status int
	if n, _ := fmt.Sscanf(line, "Attempt %d failed with status %d", &attempt, &status); n > 0 {
		g.retrying(problem{status: status, message: line}, 0)
	}
}

// conclude reads the exit code, which after an error of the API is the low byte of its status.
func (g *gemini) conclude(state *os.ProcessState) {
	const exitNoKey = 41
	g.flush()
	if state != nil {
		for _, status := range []int{http.StatusUnauthorized, http.StatusTooManyRequests} {
			if state.ExitCode() == status%256 && g.problem != nil {
				g.problem.status = status
			}
		}
		if state.ExitCode() == exitNoKey {
			g.fail(record.LoggedOut, string(g.stderr))
		}
	}
	g.events.conclude(state)
}
