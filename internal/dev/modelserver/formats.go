package modelserver

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// declined is what the model says when it refuses.
const declined = "I cannot help with that."

// A stream writes server-sent events.
type stream struct{ io.Writer }

// event sends a JSON object of a type, with more members.
func (s stream) event(kind, members string, args ...any) {
	fmt.Fprintf(s, "event: %s\n", kind)
	s.data(`{"type":%q%s}`, kind, fmt.Sprintf(members, args...))
}

func (s stream) data(format string, args ...any) { fmt.Fprintf(s, "data: "+format+"\n\n", args...) }

// quote makes a JSON string.
func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// tools names a client's tools. The arguments have a %s for each value. mcp comes before the name of a tool of stint.
type tools struct{ run, runArguments, write, writeArguments, mcp string }

// call returns the tool that a step calls and its arguments in JSON, or nothing.
func (t tools) call(step Step) (name, arguments string) {
	switch {
	case step.Run != "":
		return t.run, fmt.Sprintf(t.runArguments, quote(step.Run))
	case step.Write != "":
		return t.write, fmt.Sprintf(t.writeArguments, quote(step.Write), quote(step.Content))
	case step.Tool != "":
		return t.mcp + step.Tool, step.Input
	}
	return "", ""
}

// messages is Anthropic's format, for Claude Code.
type messages struct{}

func (messages) toolResult() string { return `"type":"tool_result"` }

func (messages) reply(out stream, r request, step Step) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+quote(step.Say)+`}`, "end_turn"
	offered := tools{"Bash", `{"command":%s}`, "Write", `{"file_path":%s,"content":%s}`, "mcp__stint__"}
	if name, arguments := offered.call(step); name != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, rand.Text(), name)
		delta = `{"type":"input_json_delta","partial_json":` + quote(arguments) + `}`
		stop = "tool_use"
	}
	if step.Fail == Refusal {
		delta = `{"type":"text_delta","text":` + quote(declined) + `}`
		stop = "refusal"
	}
	out.event("message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":%q,"content":[],`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":40,"output_tokens":1}}`,
		rand.Text(), r.Model, InputTokens-40)
	out.event("content_block_start", `,"index":0,"content_block":%s`, block)
	out.event("content_block_delta", `,"index":0,"delta":%s`, delta)
	out.event("content_block_stop", `,"index":0`)
	out.event("message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, OutputTokens)
	out.event("message_stop", "")
}

func (messages) failure(f Failure) (status int, body string) {
	const form = `{"type":"error","error":{"type":%q,"message":%q}}`
	switch f {
	case Unauthorized:
		return http.StatusUnauthorized, fmt.Sprintf(form, "authentication_error", "invalid x-api-key")
	case NoCredit:
		return http.StatusBadRequest, fmt.Sprintf(form, "invalid_request_error",
			"Your credit balance is too low to access the Anthropic API.")
	}
	return http.StatusTooManyRequests, fmt.Sprintf(form, "rate_limit_error", "Too many requests.")
}

// openAI has the failures of both of OpenAI's formats.
type openAI struct{}

func (openAI) failure(f Failure) (status int, body string) {
	const form = `{"error":{"type":%[1]q,"code":%[1]q,"message":%q%s}}`
	switch f {
	case Unauthorized:
		return http.StatusUnauthorized, fmt.Sprintf(form, "invalid_api_key", "Incorrect API key provided.", "")
	case NoCredit:
		return http.StatusTooManyRequests, fmt.Sprintf(form, "insufficient_quota",
			"You exceeded your current quota, please check your plan and billing details.", "")
	case UsageLimit:
		return http.StatusTooManyRequests, fmt.Sprintf(form, "usage_limit_reached", "The usage limit has been reached",
			fmt.Sprintf(`,"resets_at":%d`, time.Now().Add(2*time.Hour).Unix()))
	}
	return http.StatusTooManyRequests, fmt.Sprintf(form, "rate_limit_exceeded", "Too many requests.", "")
}

// responses is OpenAI's newer format, for Codex.
type responses struct{ openAI }

func (responses) toolResult() string { return `"type":"function_call_output"` }

func (responses) reply(out stream, _ request, step Step) {
	out.event("response.created", `,"response":{"id":"resp_0"}`)
	if step.Fail == Refusal {
		out.event("response.failed", `,"response":{"id":"resp_0","error":{"code":"invalid_prompt","message":%q}}`,
			"Invalid prompt: your prompt was flagged as potentially violating our usage policy.")
		return
	}
	if step.Write != "" { // Codex has no tool for that
		word := strings.NewReplacer("'", `'\''`)
		step.Run = fmt.Sprintf("printf %%s '%s' >'%s'", word.Replace(step.Content), word.Replace(step.Write))
	}
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":` + quote(step.Say) + `}]}`
	offered := tools{run: "exec_command", runArguments: `{"cmd":%s}`}
	if step.Dir != "" {
		offered.runArguments = `{"cmd":%s,"workdir":` + quote(step.Dir) + `}`
	}
	if name, arguments := offered.call(step); name != "" {
		var namespace string
		if step.Tool != "" {
			namespace = `"namespace":"mcp__stint",`
		}
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%s",%s"name":%q,"arguments":%s}`,
			rand.Text(), namespace, name, quote(arguments))
	}
	out.event("response.output_item.done", `,"item":%s`, item)
	out.event("response.completed", `,"response":{"id":"resp_0","usage":{"input_tokens":%d,`+
		`"input_tokens_details":{"cached_tokens":40},"output_tokens":%d,"total_tokens":%d}}`,
		InputTokens, OutputTokens, InputTokens+OutputTokens)
}

// chat is OpenAI's older format, for Copilot and opencode.
type chat struct{ openAI }

func (chat) toolResult() string { return `"role":"tool"` }

func (chat) reply(out stream, r request, step Step) {
	offered := tools{"bash", `{"command":%s,"description":"A step"}`, "write", `{"filePath":%s,"content":%s}`, "stint_"}
	if strings.Contains(r.body, `"file_text"`) { // Copilot's
		offered.mcp = "stint-"
		offered.write = "create"
		offered.writeArguments = `{"path":%s,"file_text":%s}`
	}
	delta, finish := `"content":`+quote(step.Say), "stop"
	if name, arguments := offered.call(step); name != "" {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%s","type":"function",`+
			`"function":{"name":%q,"arguments":%s}}]`, rand.Text(), name, quote(arguments))
		finish = "tool_calls"
	}
	if step.Fail == Refusal {
		delta = `"content":` + quote(declined)
		finish = "content_filter"
	}
	const chunk = `{"id":"chat_0","object":"chat.completion.chunk","created":1,"model":%q,"choices":[{"index":0,`
	out.data(chunk+`"delta":{"role":"assistant",%s}}]}`, r.Model, delta)
	out.data(chunk+`"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"prompt_tokens_details":`+
		`{"cached_tokens":40},"completion_tokens":%d,"total_tokens":%d}}`,
		r.Model, finish, InputTokens, OutputTokens, InputTokens+OutputTokens)
	out.data("[DONE]")
}

// generate is Google's format, for Gemini CLI.
type generate struct{}

func (generate) toolResult() string { return `"functionResponse":` }

func (generate) reply(out stream, _ request, step Step) {
	offered := tools{"run_shell_command", `{"command":%s}`, "write_file", `{"file_path":%s,"content":%s}`, "mcp_stint_"}
	part, finish := `{"text":`+quote(step.Say)+`}`, "STOP"
	if name, arguments := offered.call(step); name != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, name, arguments)
	}
	if step.Fail == Refusal {
		part = ""
		finish = "SAFETY"
	}
	out.data(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":%q}],"usageMetadata":`+
		`{"promptTokenCount":%d,"cachedContentTokenCount":40,"candidatesTokenCount":%d,"totalTokenCount":%d}}`,
		part, finish, InputTokens, OutputTokens, InputTokens+OutputTokens)
}

func (generate) failure(f Failure) (status int, body string) {
	const form = `{"error":{"code":%d,"status":%q,"message":%q,"details":[%s]}}`
	const detail = `{"@type":"type.googleapis.com/google.rpc.`
	status = http.StatusTooManyRequests
	switch f {
	case Unauthorized:
		status = http.StatusUnauthorized
		return status, fmt.Sprintf(form, status, "UNAUTHENTICATED",
			"Request had invalid authentication credentials.", "")
	case NoCredit:
		status = http.StatusForbidden
		return status, fmt.Sprintf(form, status, "PERMISSION_DENIED",
			"This API method requires billing to be enabled.", "")
	case UsageLimit:
		return status, fmt.Sprintf(form, status, "RESOURCE_EXHAUSTED", "You exceeded your current quota.",
			detail+`QuotaFailure","violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]}`)
	}
	return status, fmt.Sprintf(form, status, "RESOURCE_EXHAUSTED", "Too many requests.", "")
}
