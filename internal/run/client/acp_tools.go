package client

import (
	"cmp"
	"encoding/json"
	"slices"

	acp "github.com/coder/acp-go-sdk"

	"github.com/stint/stint/workflow/record"
)

// An acpCall is what an agent has said of a tool call.
type acpCall struct {
	kind           acp.ToolKind
	title, command string
	paths          []string
}

// An acpInput has the raw arguments that bear on a permission. The protocol leaves their names to the agent.
type acpInput struct {
	// Command is a line or a list of words.
	Command json.RawMessage `json:"command"`
	Cwd     string          `json:"cwd"`
	Workdir string          `json:"workdir"`
	Path    string          `json:"path"`
	File    string          `json:"file_path"`
}

// with adds an update to what is known of a call.
func (c acpCall) with(u acp.ToolCallUpdate) acpCall {
	kind, _ := u.Kind.Value()
	title, _ := u.Title.Value()
	raw, _ := u.RawInput.Value()
	input, _ := decode[acpInput](raw)
	line, _ := decode[string](input.Command)
	words, _ := decode[[]string](input.Command)
	c.kind = cmp.Or(kind, c.kind)
	c.title = cmp.Or(title, c.title)
	c.command = cmp.Or(line, commandIn(words), c.command)

	paths := []string{input.Cwd, input.Workdir, input.Path, input.File}
	locations, _ := u.Locations.Value()
	for _, location := range locations {
		paths = append(paths, location.Path)
	}
	content, _ := u.Content.Value()
	for _, item := range content {
		if item.Diff != nil {
			paths = append(paths, item.Diff.Path)
		}
	}
	for _, path := range paths {
		if path != "" && !slices.Contains(c.paths, path) {
			c.paths = append(c.paths, path)
		}
	}
	return c
}

func (c acpCall) describe() string {
	if c.command == "" && len(c.paths) > 0 {
		return string(c.kind) + " " + c.paths[0]
	}
	return cmp.Or(c.command, c.title)
}

func (a *acpClient) update(u acp.SessionUpdate) {
	switch {
	case u.AgentMessageChunk != nil && u.AgentMessageChunk.Content.Text != nil:
		piece := u.AgentMessageChunk.Content.Text.Text
		if a.notice != nil && a.notice(piece) {
			a.log(piece)
			return
		}
		a.goesOn()
		a.saying(piece)
	case u.AgentThoughtChunk != nil:
		a.working()
	case u.ToolCall != nil:
		a.goesOn()
		c := u.ToolCall
		a.toolCall(acp.ToolCallUpdate{
			ToolCallId: c.ToolCallId, Kind: acp.PatchSet(c.Kind), Title: acp.PatchSet(c.Title),
			Status: acp.PatchSet(c.Status), RawInput: acp.PatchSet(c.RawInput),
			Locations: acp.PatchSet(c.Locations), Content: acp.PatchSet(c.Content),
		})
	case u.ToolCallUpdate != nil:
		c := u.ToolCallUpdate
		if _, known := a.announced[c.ToolCallId]; known {
			a.toolCall(acp.ToolCallUpdate{
				ToolCallId: c.ToolCallId, Kind: c.Kind, Title: c.Title, Status: c.Status,
				RawInput: c.RawInput, Locations: c.Locations, Content: c.Content,
			})
		}
	case u.UsageUpdate != nil && u.UsageUpdate.Cost != nil && u.UsageUpdate.Cost.Currency == "USD":
		a.outcome.Cost.USD = a.thisAttempt(record.Cost{USD: u.UsageUpdate.Cost.Amount}).USD
		a.report("")
	}
}

// goesOn records that neither an error nor a refusal has stopped the model.
func (a *acpClient) goesOn() {
	a.lastError = ""
	a.balked = false
}

// toolCall takes news of a call, and returns all that is known of it.
func (a *acpClient) toolCall(u acp.ToolCallUpdate) acpCall {
	earlier, known := a.announced[u.ToolCallId]
	call := earlier.with(u)
	if len(a.announced) == mostCalls {
		clear(a.announced)
	}
	a.announced[u.ToolCallId] = call
	if !known {
		a.called(string(u.ToolCallId), call.describe())
	}
	if status, _ := u.Status.Value(); status == acp.ToolCallStatusCompleted || status == acp.ToolCallStatusFailed {
		delete(a.announced, u.ToolCallId)
		content, _ := u.Content.Value()
		a.returned(string(u.ToolCallId), textOf(content), false)
	}
	return call
}

func textOf(content []acp.ToolCallContent) string {
	for _, item := range content {
		if item.Content != nil && item.Content.Content.Text != nil {
			return item.Content.Content.Text.Text
		}
	}
	return ""
}

// permit answers a request for permission. It never answers "always", which the agent might save.
func (a *acpClient) permit(request acp.RequestPermissionRequest) acp.RequestPermissionOutcome {
	id := request.ToolCall.ToolCallId
	call := a.toolCall(request.ToolCall)
	choose := func(kind acp.PermissionOptionKind) int {
		return slices.IndexFunc(request.Options, func(o acp.PermissionOption) bool { return o.Kind == kind })
	}
	if at := choose(acp.PermissionOptionKindAllowOnce); at >= 0 && a.allows(call) {
		return acp.NewRequestPermissionOutcomeSelected(request.Options[at].OptionId)
	}
	a.balked = true
	delete(a.announced, id)
	a.calls[string(id)] = call.describe()
	a.returned(string(id), "", true)
	if at := choose(acp.PermissionOptionKindRejectOnce); at >= 0 {
		return acp.NewRequestPermissionOutcomeSelected(request.Options[at].OptionId)
	}
	return acp.NewRequestPermissionOutcomeCancelled()
}

func (a *acpClient) allows(call acpCall) bool {
	inside := !slices.ContainsFunc(call.paths, func(path string) bool { return !a.mayTouch(path) })
	switch call.kind {
	case acp.ToolKindExecute: // Gemini CLI gives the command only as the title
		return inside && a.mayRun(cmp.Or(call.command, call.title))
	case acp.ToolKindEdit, acp.ToolKindDelete, acp.ToolKindMove, acp.ToolKindRead, acp.ToolKindSearch:
		return inside && len(call.paths) > 0
	case acp.ToolKindFetch:
		return a.config.Network
	}
	return call.kind == acp.ToolKindThink
}
