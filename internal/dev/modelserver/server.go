// Package modelserver is a scripted model on loopback, for tests that run the real agent clients.
package modelserver

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// A Step is one reply of the model. One of Say, Run, Write, Tool and Fail is set.
type Step struct {
	Say string
	// Run is a shell command. Dir, which only Codex takes, is where it runs.
	Run, Dir string
	// Write is the path of a file that gets Content.
	Write, Content string
	// Tool is a tool of stint's MCP server, and Input its arguments in JSON.
	Tool, Input string
	Fail        Failure
}

// A Failure is a way in which a vendor does not serve a request.
type Failure string

// The failures.
const (
	UsageLimit   Failure = "usage limit" // a 429 that lasts for two hours
	RateLimit    Failure = "rate limit"  // a 429 that invites a retry, and never ends
	Unauthorized Failure = "unauthorized"
	NoCredit     Failure = "no credit"
	Refusal      Failure = "refusal"
)

// Every reply counts these tokens.
const (
	InputTokens  = 100
	OutputTokens = 20
)

// A Server speaks the wire formats of Anthropic, OpenAI and Google.
type Server struct {
	*httptest.Server

	mu      sync.Mutex
	scripts map[string][]Step
	heard   strings.Builder
}

// Start starts a server with no script. The caller closes it.
func Start() *Server {
	s := &Server{scripts: map[string][]Step{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// On gives the steps that answer a prompt with the cue in it. The cue is plain words, which JSON does not escape.
// In a conversation with several cues the last one counts. The last step repeats.
func (s *Server) On(cue string, steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[cue] = steps
}

// Heard reports whether a client has sent the model some plain words, as it does those of a tool's result.
func (s *Server) Heard(words string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Contains(s.heard.String(), words)
}

// next chooses a step by the number of tool results since the cue, so a retry gets the same one.
func (s *Server) next(body, toolResult string) Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard.WriteString(body)
	step, last := Step{Say: "No script has a cue in this prompt."}, -1
	for cue, steps := range s.scripts {
		if at := strings.LastIndex(body, cue); at > last {
			last = at
			step = steps[min(strings.Count(body[at:], toolResult), len(steps)-1)]
		}
	}
	return step
}

// A format is one vendor's wire format.
type format interface {
	// toolResult is the text by which a request shows the result of a tool call.
	toolResult() string
	// reply streams a step that is no failure, or a refusal.
	reply(out stream, r request, step Step)
	// failure returns the status and the body of any other failure.
	failure(f Failure) (status int, body string)
}

// A request has what the formats have in common.
type request struct {
	Model string            `json:"model"`
	Tools []json.RawMessage `json:"tools"`
	body  string
}

func formatOf(path string) format {
	switch {
	case strings.HasSuffix(path, "/v1/messages"):
		return messages{}
	case strings.HasSuffix(path, "/responses"):
		return responses{}
	case strings.HasSuffix(path, "/chat/completions"):
		return chat{}
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return generate{}
	}
	return nil
}

func (s *Server) serve(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body)
	r := request{body: string(body)}
	f := formatOf(in.URL.Path)
	if f == nil || json.Unmarshal(body, &r) != nil {
		http.NotFound(w, in)
		return
	}
	step := Step{Say: "A title"} // what clients ask for without offering tools
	if len(r.Tools) > 0 {
		step = s.next(r.body, f.toolResult())
	}
	if step.Fail == "" || step.Fail == Refusal {
		w.Header().Set("Content-Type", "text/event-stream")
		f.reply(stream{w}, r, step)
		return
	}
	status, text := f.failure(step.Fail)
	w.Header().Set("Content-Type", "application/json")
	if step.Fail == UsageLimit {
		w.Header().Set("Retry-After", "7200")
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text)
}
