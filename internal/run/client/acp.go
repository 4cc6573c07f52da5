package client

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"github.com/stint/stint/workflow/record"
)

// mostNudges is how often an agent that stops at a refused tool call is told to go on.
const mostNudges = 10

// acpClient drives an agent that speaks the Agent Client Protocol. It takes the SDK's types and not its
// connection, which holds a megabyte for each agent, and closes if a thousand updates come at once.
type acpClient struct {
	events
	// notice, if set, reports whether a piece of a message is the client's and not the model's.
	notice func(piece string) bool
	// lastError is an error that came as such a notice, with nothing from the model after it.
	lastError string

	// outbox has the lines to write, and is closed when there will be no more.
	outbox chan []byte
	hungUp bool
	// asked is the id of our last request, and answered takes its result.
	asked    int
	answered func(result []byte)

	// prompted is unset while the agent replays a conversation that it loads.
	prompted bool
	// announced has the tool calls in flight, since a request for permission need not repeat their details.
	announced map[acp.ToolCallId]acpCall
	// balked is set while a refusal is the last that happened.
	balked bool
	nudges int
}

// An rpcMessage is a request, a notification or a response of JSON-RPC.
type rpcMessage struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  json.RawMessage   `json:"params,omitempty"`
	Result  json.RawMessage   `json:"result,omitempty"`
	Error   *acp.RequestError `json:"error,omitempty"`
}

func (a *acpClient) prepare() (*exec.Cmd, error) {
	a.open()
	return a.shell(), nil
}

// open starts the exchange. Each answer leads to the next request.
func (a *acpClient) open() {
	a.event = a.take
	a.outbox = make(chan []byte, mostCalls)
	a.announced = map[acp.ToolCallId]acpCall{}
	a.ask(acp.AgentMethodInitialize, encode(acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber}), a.begin)
}

func (a *acpClient) talk(stdin io.Writer) {
	for line := range a.outbox {
		_, _ = stdin.Write(line) // if the agent has gone, its exit says so
	}
}

func (a *acpClient) send(m rpcMessage) {
	if a.hungUp {
		return
	}
	m.Version = "2.0"
	select {
	case a.outbox <- append(encode(m), '\n'):
	default:
		a.hangUp(&problem{message: "it asks, and does not read the answers"})
	}
}

func (a *acpClient) ask(method string, params []byte, answered func(result []byte)) {
	a.asked++
	a.answered = answered
	a.send(rpcMessage{ID: encode(a.asked), Method: method, Params: params})
}

// hangUp ends the turn. Agents exit when their input closes.
func (a *acpClient) hangUp(failed *problem) {
	if !a.hungUp {
		a.hungUp = true
		close(a.outbox)
		a.final(failed)
	}
}

func (a *acpClient) take(line []byte) {
	m, _ := decode[rpcMessage](line)
	switch {
	case a.hungUp:
	case m.Method == acp.ClientMethodSessionUpdate:
		if n, ok := decode[acp.SessionNotification](m.Params); ok && a.prompted {
			a.update(n.Update)
		}
	case m.ID == nil:
	case m.Method == acp.ClientMethodSessionRequestPermission:
		request, _ := decode[acp.RequestPermissionRequest](m.Params)
		a.send(rpcMessage{ID: m.ID, Result: encode(acp.RequestPermissionResponse{Outcome: a.permit(request)})})
	case m.Method != "":
		a.send(rpcMessage{ID: m.ID, Error: acp.NewMethodNotFound(m.Method)})
	case string(m.ID) != strconv.Itoa(a.asked):
	case m.Error != nil:
		a.hangUp(problemOf(m.Error))
	default:
		a.answered(m.Result)
	}
}

// problemOf reads an error. The protocol has a code only for a missing login; some agents give HTTP's.
func problemOf(err *acp.RequestError) *problem {
	p := &problem{status: err.Code, message: strings.TrimSpace(err.Message + " " + string(err.Data))}
	if err.Code == acp.NewAuthRequired(nil).Code && p.ending() == "" {
		p.status = http.StatusUnauthorized
	}
	return p
}

func (a *acpClient) begin(result []byte) {
	agent, _ := decode[acp.InitializeResponse](result)
	loads := agent.AgentCapabilities.LoadSession
	opened := func(result []byte) {
		session, _ := decode[acpSession](result)
		id := cmp.Or(session.ID, acp.SessionId(a.session()))
		if loads {
			a.outcome.Session = string(id)
		}
		a.chooseModel(id, session.Options)
	}
	if !loads {
		a.Resume = nil
	}
	none := []acp.McpServer{}
	if a.Resume == nil {
		a.ask(acp.AgentMethodSessionNew, encode(acp.NewSessionRequest{Cwd: a.Dir, McpServers: none}), opened)
		return
	}
	load := acp.LoadSessionRequest{Cwd: a.Dir, McpServers: none, SessionId: acp.SessionId(a.session())}
	a.ask(acp.AgentMethodSessionLoad, encode(load), opened)
}

// An acpSession is the answer to both a new and a loaded session. The latter has no id.
type acpSession struct {
	ID      acp.SessionId             `json:"sessionId"`
	Options []acp.SessionConfigOption `json:"configOptions"`
}

// chooseModel sets the model if the agent offers a choice, and then prompts it.
func (a *acpClient) chooseModel(id acp.SessionId, options []acp.SessionConfigOption) {
	start := func([]byte) { a.tell(id, a.prompt()) }
	for _, option := range options {
		choice := option.Select
		if choice == nil || choice.Category == nil || *choice.Category != "model" {
			continue
		}
		a.outcome.Model = cmp.Or(a.config.Model, string(choice.CurrentValue))
		if model := acp.SessionConfigValueId(a.outcome.Model); model != choice.CurrentValue {
			set := acp.SetSessionConfigOptionValueId{SessionId: id, ConfigId: choice.Id, Value: model}
			a.ask(acp.AgentMethodSessionSetConfigOption, encode(set), start)
			return
		}
	}
	start(nil)
}

func (a *acpClient) tell(id acp.SessionId, prompt string) {
	a.prompted = true
	request := acp.PromptRequest{SessionId: id, Prompt: []acp.ContentBlock{acp.TextBlock(prompt)}}
	a.ask(acp.AgentMethodSessionPrompt, encode(request), func(result []byte) {
		response, _ := decode[acp.PromptResponse](result)
		a.outcome.Cost = a.outcome.Cost.Plus(tokensOf(response.Usage))
		a.report("")
		switch {
		case a.lastError != "":
			a.hangUp(&problem{message: a.lastError})
		case response.StopReason == acp.StopReasonRefusal:
			a.fail(record.Refused, a.speech.String())
			a.hangUp(nil)
		case a.balked && a.nudges < mostNudges: // some agents take a refusal for the user's wish to stop
			a.nudges++
			a.balked = false
			a.tell(id, a.nudge())
		case response.StopReason == acp.StopReasonEndTurn:
			a.hangUp(nil)
		default:
			a.hangUp(&problem{message: "it stopped for " + string(response.StopReason)})
		}
	})
}

func (a *acpClient) nudge() string {
	return "That call is not allowed here. Go on without it. You may edit the files in " + a.Dir +
		", and run these commands:\n" + strings.Join(append(a.gates(), strings.Join(a.prefixes(), " …\n")+" …"), "\n")
}

// tokensOf goes by the total, since agents differ in whether the input includes what was cached.
func tokensOf(u *acp.Usage) record.Cost {
	if u == nil {
		return record.Cost{}
	}
	withCache := u.InputTokens
	for _, cached := range []*int64{u.CachedReadTokens, u.CachedWriteTokens} {
		if cached != nil {
			withCache += *cached
		}
	}
	input := u.InputTokens
	if withCache+u.OutputTokens <= u.TotalTokens {
		input = withCache
	}
	return record.Cost{InputTokens: input, OutputTokens: max(u.OutputTokens, u.TotalTokens-input)}
}

func (a *acpClient) conclude(state *os.ProcessState) {
	a.events.conclude(state)
	a.hangUp(nil)
}
