package client

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/sjson"

	"github.com/stint/stint/workflow/record"
)

// opencode drives opencode.
type opencode struct {
	events
	// retriedAt is when it last said that a request had failed.
	retriedAt time.Time
	// usedTool is set if the current step has called a tool, and so is not the last.
	usedTool bool
}

// opencodeAgentName names the agent that has our rules. An agent's rules come after the user's, and the last
// that matches counts.
const opencodeAgentName = "stint-run"

type opencodeAgent struct {
	Mode       string             `json:"mode"`
	Permission opencodePermission `json:"permission"`
}

// An opencodeRule allows or denies what matches a pattern, in which * and ? are wildcards.
type opencodeRule struct{ pattern, action string }

type opencodeRules []opencodeRule

// MarshalJSON writes an object with the rules in order.
func (rules opencodeRules) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, rule := range rules {
		members = append(members, slices.Concat(encode(rule.pattern), []byte(":"), encode(rule.action)))
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

type opencodePermission struct {
	Others  string        `json:"*"`
	Read    opencodeRules `json:"read"`
	Glob    string        `json:"glob"`
	Grep    string        `json:"grep"`
	List    string        `json:"list"`
	Todo    string        `json:"todowrite"`
	Edit    opencodeRules `json:"edit"`
	Bash    opencodeRules `json:"bash"`
	Outside opencodeRules `json:"external_directory"`
	// Repeat is for a call that is made three times in a row, as a gate may well be.
	Repeat string `json:"doom_loop"`
}

func (o *opencode) prepare() (*exec.Cmd, error) {
	o.event = o.take
	o.warning = o.warned
	const variable = "OPENCODE_CONFIG_CONTENT"
	agent := opencodeAgent{Mode: "primary", Permission: o.permission()}
	config, err := sjson.Set(cmp.Or(o.getenv(variable), "{}"), "agent."+opencodeAgentName, agent)
	if err != nil {
		return nil, err
	}
	if config, err = sjson.Set(config, "instructions.-1", filepath.Join(o.Dir, "AGENTS.md")); err != nil {
		return nil, err
	}
	cmd := o.program(slices.Concat(
		[]string{"run", "--format", "json", "--agent", opencodeAgentName, "--print-logs", "--log-level", "ERROR"},
		[]string{"--title", "stint run"}, // or it pays a model for one
		option("--model", o.config.Model), option("--session", o.session()))...)
	// It would rewrite the tree's own configuration, and run plugins that an agent has put there.
	// This also drops AGENTS.md, which is why that is named above.
	cmd.Env = []string{variable + "=" + config, "OPENCODE_DISABLE_PROJECT_CONFIG=1"}
	return cmd, nil
}

// permission leaves out a user's text that has a wildcard, which cannot be escaped, or a {,
// which may start one of the configuration's {file:…} and {env:…}.
func (o *opencode) permission() opencodePermission {
	const allow, deny = "allow", "deny"
	p := opencodePermission{
		Others: deny, Glob: allow, Grep: allow, List: allow, Todo: allow, Repeat: allow,
		Read:    opencodeRules{{"*", allow}, {"*.env", deny}, {"*.env.*", deny}, {"*.env.example", allow}},
		Edit:    opencodeRules{{"*", allow}, {".git", deny}, {".git/*", deny}},
		Bash:    opencodeRules{{"*", deny}},
		Outside: opencodeRules{{"*", deny}},
	}
	literal := func(texts []string) []string {
		return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
			return strings.ContainsAny(text, "*?{")
		})
	}
	for _, prefix := range literal(o.prefixes()) {
		// A redirection is part of what it matches, and may lead anywhere. Only 2>&1 is let through.
		p.Bash = append(p.Bash, opencodeRules{
			{prefix + " *", allow}, {prefix + " *>*", deny}, {prefix + " *2>&1", allow}, {prefix + " *>*>*", deny},
		}...)
	}
	for _, gate := range literal(o.gatesAndParts()) {
		p.Bash = append(p.Bash, opencodeRule{gate, allow})
	}
	for _, dir := range literal(o.config.AddDirs) {
		p.Outside = append(p.Outside, opencodeRule{filepath.Join(dir, "*"), allow})
	}
	return p
}

type opencodeEvent struct {
	Type    string       `json:"type"`
	Session string       `json:"sessionID"`
	Part    opencodePart `json:"part"`
	Error   struct {
		Name string `json:"name"`
		Data struct {
			Message string `json:"message"`
			Status  int    `json:"statusCode"`
		} `json:"data"`
	} `json:"error"`
}

type opencodePart struct {
	Text  string `json:"text"`
	Tool  string `json:"tool"`
	Call  string `json:"callID"`
	State struct {
		Input  toolInput `json:"input"`
		Output string    `json:"output"`
		Error  string    `json:"error"`
	} `json:"state"`
	Reason string  `json:"reason"`
	USD    float64 `json:"cost"`
	Tokens struct {
		Input, Output, Reasoning int64
		Cache                    struct{ Read, Write int64 }
	} `json:"tokens"`
}

func (o *opencode) take(line []byte) {
	e, _ := decode[opencodeEvent](line)
	o.outcome.Session = cmp.Or(o.outcome.Session, e.Session)
	switch part := e.Part; e.Type {
	case "step_start":
		o.working()
		o.usedTool = false
	case "text":
		o.said(part.Text)
	case "tool_use": // only once the call has ended
		o.usedTool = true
		o.called(part.Call, part.State.Input.describe(part.Tool))
		o.returned(part.Call, part.State.Output+part.State.Error, strings.HasPrefix(part.State.Error, "The user "))
	case "step_finish":
		o.outcome.Cost = o.outcome.Cost.Plus(record.Cost{
			InputTokens:  part.Tokens.Input + part.Tokens.Cache.Read + part.Tokens.Cache.Write,
			OutputTokens: part.Tokens.Output + part.Tokens.Reasoning,
			USD:          part.USD,
		})
		o.report("")
		if part.Reason == "stop" && !o.usedTool {
			o.final(nil)
		}
	case "error":
		o.final(&problem{status: e.Error.Data.Status, message: e.Error.Name + ": " + e.Error.Data.Message})
	}
}

// warned reads the failures that it retries, which only its log shows, and without their status.
func (o *opencode) warned(line string) {
	_, message, found := strings.Cut(line, ` error.error="`)
	if !found || !strings.Contains(line, `message="stream error"`) || strings.Contains(line, " small=true ") {
		return
	}
	o.retriedAt = time.Now()
	o.retrying(problem{message: strings.TrimRight(message, "\"\r\n")}, 0)
}

// finished also ends a silent wait for a limit, which lasts as long as the vendor asks.
func (o *opencode) finished(now time.Time) bool {
	if o.retries.ending() != "" && now.Sub(o.retriedAt) > retryPatience {
		o.giveUp(o.retries.problem)
	}
	return o.events.finished(now)
}

// conclude counts a clean exit as the end of the turn, since no event says so.
func (o *opencode) conclude(state *os.ProcessState) {
	o.flush()
	if state != nil && state.Success() && o.began && o.problem == nil {
		o.final(nil)
	}
	o.events.conclude(state)
}
