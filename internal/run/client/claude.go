package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/workflow/record"
)

// claude drives Claude Code.
type claude struct {
	events
	// billed is what the results so far have reported. Until one comes, only tokens can be counted.
	billed record.Cost
	// apiError is the kind of the last error, such as "billing_error".
	apiError string
}

type claudeSettings struct {
	Permissions struct {
		Allow []string `json:"allow"`
	} `json:"permissions"`
	Env struct {
		ShellTimeout string `json:"BASH_DEFAULT_TIMEOUT_MS"`
	} `json:"env"`
}

func (c *claude) prepare() (*exec.Cmd, error) {
	c.event = c.take
	c.interruptFirst = true
	var settings claudeSettings
	settings.Permissions.Allow = c.rules()
	settings.Env.ShellTimeout = cmp.Or(c.getenv("BASH_DEFAULT_TIMEOUT_MS"), "1800000") // two minutes would cut a gate
	// A file, since --allowedTools splits at commas and spaces.
	path, err := c.scratchFile("settings.json", encode(settings))
	if err != nil {
		return nil, err
	}
	args := slices.Concat(
		repeated("--add-dir", c.config.AddDirs),
		[]string{"-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"},
		[]string{"--permission-mode", "acceptEdits", "--permission-prompts", "none"},
		[]string{"--settings", path, "--strict-mcp-config"},
		option("--model", c.config.Model), option("--resume", c.session()))
	if c.BudgetUSD > 0 {
		args = append(args, "--max-budget-usd", strconv.FormatFloat(c.BudgetUSD, 'f', -1, 64))
	}
	return c.program(args...), nil
}

// rules leaves out a gate with a *, which would be a wildcard: escaped, it matches nothing.
func (c *claude) rules() (rules []string) {
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`)
	for _, prefix := range c.prefixes() {
		rules = append(rules, "Bash("+escape.Replace(prefix)+" *)")
	}
	for _, gate := range c.gates() {
		commands := []string{gate}
		if strings.Contains(gate, "|") { // it asks about each command of a pipeline
			commands = withParts(gate)
		}
		for _, command := range commands {
			if !strings.Contains(command, "*") {
				rules = append(rules, "Bash("+escape.Replace(command)+")")
			}
		}
	}
	return rules
}

type claudeEvent struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Session string `json:"session_id"`
	Model   string `json:"model"`
	// Parent is set for a subagent's event.
	Parent  string `json:"parent_tool_use_id"`
	Message struct {
		Content []claudeBlock `json:"content"`
	} `json:"message"`
	Stream struct {
		Type    string      `json:"type"`
		Usage   claudeUsage `json:"usage"`
		Message struct {
			Usage claudeUsage `json:"usage"`
		} `json:"message"`
	} `json:"event"`
	Call string `json:"tool_use_id"`

	Error       string `json:"error"`
	RetryStatus int    `json:"error_status"`
	RetryMS     int64  `json:"retry_delay_ms"`
	RateLimit   struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	claudeResult
}

type claudeBlock struct {
	Type   string          `json:"type"`
	Text   string          `json:"text"`
	ID     string          `json:"id"`
	Name   string          `json:"name"`
	Input  toolInput       `json:"input"`
	Call   string          `json:"tool_use_id"`
	Output json.RawMessage `json:"content"`
}

type claudeUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u claudeUsage) input() int64 { return u.Input + u.CacheRead + u.CacheWrite }

type claudeResult struct {
	Result     string   `json:"result"`
	Failed     bool     `json:"is_error"`
	Errors     []string `json:"errors"`
	Status     int      `json:"api_error_status"`
	StopReason string   `json:"stop_reason"`
	// Usage is this run's, without its subagents. TotalUSD is the whole conversation's.
	Usage    claudeUsage `json:"usage"`
	TotalUSD float64     `json:"total_cost_usd"`
	// Recent has what is new, by model. Older versions lack it.
	Recent map[string]claudeModelUsage `json:"model_usage_since_last_result"`
}

type claudeModelUsage struct {
	Input      int64   `json:"inputTokens"`
	CacheRead  int64   `json:"cacheReadInputTokens"`
	CacheWrite int64   `json:"cacheCreationInputTokens"`
	Output     int64   `json:"outputTokens"`
	USD        float64 `json:"costUSD"`
}

func (c *claude) take(line []byte) {
	e, _ := decode[claudeEvent](line)
	switch e.Type {
	case "system":
		c.system(e)
	case "stream_event":
		c.working()
		c.outcome.Cost.InputTokens += e.Stream.Message.Usage.input()
		c.outcome.Cost.OutputTokens += e.Stream.Usage.Output
	case "assistant", "user":
		c.message(e)
	case "rate_limit_event":
		if e.RateLimit.Status == "rejected" && e.RateLimit.ResetsAt > 0 {
			c.outcome.RetryAt = time.Unix(e.RateLimit.ResetsAt, 0)
		}
	case "result":
		c.bill(e.claudeResult)
		c.result(e)
	}
}

func (c *claude) system(e claudeEvent) {
	switch e.Subtype {
	case "init":
		c.outcome.Session = e.Session
		c.outcome.Model = cmp.Or(e.Model, c.outcome.Model)
	case "permission_denied":
		c.refuse(c.calls[e.Call])
	case "api_retry":
		failed := problem{status: e.RetryStatus, message: fmt.Sprintf("%s (status %d)", e.Error, e.RetryStatus)}
		c.log("retrying: " + failed.message)
		c.retrying(failed, time.Duration(e.RetryMS)*time.Millisecond)
	}
}

func (c *claude) message(e claudeEvent) {
	if c.apiError = e.Error; e.Error != "" { // the client's words, not the model's
		return
	}
	for _, block := range e.Message.Content {
		switch {
		case block.Type == "text" && e.Type == "assistant" && e.Parent == "":
			c.said(block.Text)
		case block.Type == "tool_use":
			c.called(block.ID, block.Input.describe(block.Name))
		case block.Type == "tool_result":
			output, _ := decode[string](block.Output)
			c.returned(block.Call, output, false)
		}
	}
}

func (c *claude) bill(r claudeResult) {
	for _, u := range r.Recent {
		input := u.Input + u.CacheRead + u.CacheWrite
		c.billed = c.billed.Plus(record.Cost{InputTokens: input, OutputTokens: u.Output, USD: u.USD})
	}
	if r.Recent == nil {
		c.billed = c.billed.Plus(record.Cost{InputTokens: r.Usage.input(), OutputTokens: r.Usage.Output})
		c.billed.USD = c.thisAttempt(record.Cost{USD: r.TotalUSD}).USD
	}
	c.outcome.Cost = c.billed
	c.report("")
}

func (c *claude) result(e claudeEvent) {
	failed := problem{status: e.Status, message: cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype)}
	switch c.apiError {
	case "billing_error":
		failed.status = http.StatusPaymentRequired
	case "authentication_failed":
		failed.status = http.StatusUnauthorized
	case "rate_limit":
		failed.status = http.StatusTooManyRequests
	}
	switch {
	case e.StopReason == "refusal":
		c.fail(record.Refused, e.Result)
	case e.Subtype == "error_max_budget_usd":
		c.end(record.Interrupted, "the budget ran out")
	case !e.Failed && e.Result != "":
		c.began = true
		c.outcome.Message = e.Result
	}
	if e.Failed {
		c.final(&failed)
	} else {
		c.final(nil)
	}
}
