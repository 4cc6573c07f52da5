//go:build unix

package client

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	acp "github.com/coder/acp-go-sdk"
	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/workflow/record"
)

// A testAgent does what each line of its prompt says, over the SDK's own connection.
type testAgent struct {
	acp.Agent
	client chan *acp.AgentSideConnection
	model  string
	spent  float64
}

// TestBeAnAgent is the other process of the tests below.
func TestBeAnAgent(*testing.T) {
	if os.Getenv("BE_AN_AGENT") == "" {
		return
	}
	agent := &testAgent{client: make(chan *acp.AgentSideConnection, 1)}
	connection := acp.NewAgentSideConnection(agent, os.Stdout, os.Stdin)
	agent.client <- connection
	<-connection.Done()
}

func (a *testAgent) connection() *acp.AgentSideConnection {
	c := <-a.client
	a.client <- c
	return c
}

func (a *testAgent) update(ctx context.Context, u acp.SessionUpdate) {
	_ = a.connection().SessionUpdate(ctx, acp.SessionNotification{SessionId: "known", Update: u})
}

func (*testAgent) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	return acp.InitializeResponse{ProtocolVersion: 1, AgentCapabilities: acp.AgentCapabilities{LoadSession: true}}, nil
}

func (*testAgent) NewSession(context.Context, acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	models := acp.NewSessionConfigOptionSelect("small",
		acp.SessionConfigSelectOptions{Ungrouped: &acp.SessionConfigSelectOptionsUngrouped{}})
	models.Select.Id = "m"
	models.Select.Category = acp.Ptr[acp.SessionConfigOptionCategory]("model")
	return acp.NewSessionResponse{SessionId: "known", ConfigOptions: []acp.SessionConfigOption{models}}, nil
}

func (a *testAgent) SetSessionConfigOption(_ context.Context, r acp.SetSessionConfigOptionRequest,
) (acp.SetSessionConfigOptionResponse, error) {
	a.model = string(r.ValueId.Value)
	return acp.SetSessionConfigOptionResponse{}, nil
}

func (a *testAgent) LoadSession(ctx context.Context, r acp.LoadSessionRequest) (acp.LoadSessionResponse, error) {
	if r.SessionId != "known" {
		return acp.LoadSessionResponse{}, acp.NewInvalidParams("no such session")
	}
	a.spent = 0.25
	for range 3000 {
		a.update(ctx, acp.UpdateAgentMessageText("history "))
	}
	return acp.LoadSessionResponse{}, nil
}

func (a *testAgent) Prompt(ctx context.Context, r acp.PromptRequest) (acp.PromptResponse, error) {
	var answers []string
	for line := range strings.SplitSeq(r.Prompt[0].Text.Text, "\n") {
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "execute", "edit", "fetch", "other":
			answers = append(answers, a.ask(ctx, acp.ToolKind(verb), rest))
		case "say":
			answers = append(answers, rest+a.model)
		case "That":
			answers = append(answers, "nudged")
		case "stop":
			return acp.PromptResponse{StopReason: acp.StopReason(rest)}, nil
		case "fail":
			failure, _ := decode[acp.RequestError]([]byte(rest))
			return acp.PromptResponse{}, &failure
		case "die":
			os.Exit(3)
		case "wait":
			time.Sleep(time.Hour)
		}
	}
	for _, answer := range answers {
		a.update(ctx, acp.UpdateAgentMessageText(answer+";"))
	}
	cost := &acp.Cost{Amount: a.spent + 0.25, Currency: "USD"}
	a.update(ctx, acp.SessionUpdate{UsageUpdate: &acp.SessionUsageUpdate{Cost: cost}})
	usage := &acp.Usage{InputTokens: 60, CachedReadTokens: acp.Ptr[int64](40), OutputTokens: 20, TotalTokens: 120}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn, Usage: usage}, nil
}

// ask announces a call, and then asks for permission with only its id.
func (a *testAgent) ask(ctx context.Context, kind acp.ToolKind, subject string) string {
	input := acpInput{Path: subject, Command: json.RawMessage("null")}
	if kind == acp.ToolKindExecute {
		input = acpInput{Command: encode([]string{"bash", "-lc", subject})}
	}
	id := acp.ToolCallId(subject)
	a.update(ctx, acp.StartToolCall(id, "stint", acp.WithStartKind(kind), acp.WithStartRawInput(input)))
	answer, err := a.connection().RequestPermission(ctx, acp.RequestPermissionRequest{
		SessionId: "known", ToolCall: acp.ToolCallUpdate{ToolCallId: id},
		Options: []acp.PermissionOption{
			{OptionId: "always", Kind: acp.PermissionOptionKindAllowAlways},
			{OptionId: "yes", Kind: acp.PermissionOptionKindAllowOnce},
			{OptionId: "no", Kind: acp.PermissionOptionKindRejectOnce},
		},
	})
	if err != nil {
		return err.Error()
	}
	return string(answer.Outcome.Selected.OptionId)
}

func runACP(t *testing.T, model, after string, r Request) Outcome {
	r.Dir = t.TempDir()
	r.Env = []string{"BE_AN_AGENT=1"}
	r.Gates = []string{"make test"}
	if r.Timeout == 0 {
		r.Timeout = time.Minute
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := shellquote.Join(self, "-test.run=^TestBeAnAgent$") + after
	return Run(t.Context(), Config{Name: ACP, Command: command, Model: model}, r)
}

func TestHowAnACPAgentEnds(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		prompt          string
		want            record.Ending
		message, detail string
	}{
		{"execute make test\nedit a.go", record.Exited, "yes;yes;", ""},
		{"execute make all\nedit /etc/a\nfetch x\nother y", record.Exited, "no;no;no;no;",
			"refused: make all; edit /etc/a"},
		{"execute make all\nstop cancelled", record.Exited, "nudged;", "refused: make all"},
		{"stop refusal", record.Refused, "", ""},
		{"edit a.go\nstop max_tokens", record.Crashed, "", "max_tokens"},
		{"edit a.go\ndie", record.Crashed, "", "exit status 3"},
		{"die", record.Unstarted, "", "exit status 3"},
		{`fail {"code":-32603,"message":"Internal error","data":{"errorKind":"rate_limit"}}`, record.Limited, "", ""},
		{`fail {"code":-32000,"message":"Who are you?"}`, record.LoggedOut, "", "log in"},
	} {
		t.Run(c.prompt, func(t *testing.T) {
			t.Parallel()
			got := runACP(t, "", "", Request{Prompt: c.prompt})
			if got.Ending != c.want || got.Message != c.message || !strings.Contains(got.Detail, c.detail) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAnACPAgentResumesOrStartsAfresh(t *testing.T) {
	t.Parallel()
	for session, want := range map[string]string{"known": "news;", "lost": "all big;"} {
		resume := &Resume{Session: session, Prompt: "say news", Earlier: record.Cost{USD: 0.25}}
		got := runACP(t, "big", "", Request{Prompt: "say all ", Resume: resume})
		got.Cost.DurationMS = 0
		cost := record.Cost{InputTokens: 100, OutputTokens: 20, USD: 0.25}
		if got.Message != want || got.Session != "known" || got.Cost != cost {
			t.Errorf("%s: got %+v", session, got)
		}
	}
}

func TestAnAgentThatStaysAfterItsAnswerHasExited(t *testing.T) {
	t.Parallel()
	got := runACP(t, "", "; sleep 600", Request{Prompt: "say done"})
	if got.Ending != record.Exited || got.Model != "small" {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyACallInFlightExcusesSilence(t *testing.T) {
	t.Parallel()
	for prompt, want := range map[string]record.Ending{
		"wait": record.Stalled, "execute make test\nwait": record.TimedOut,
	} {
		t.Run(prompt, func(t *testing.T) {
			t.Parallel()
			got := runACP(t, "", "", Request{Prompt: prompt, Stall: 2 * time.Second, Timeout: 4 * time.Second})
			if got.Ending != want {
				t.Errorf("got %+v", got)
			}
		})
	}
}
