package scaffold

import "github.com/stint/stint/internal/lib/jsonx"

type hookOutput struct {
	Gemini  *hookContext `json:"hookSpecificOutput,omitempty"`
	Cursor  string       `json:"additional_context,omitempty"`
	Copilot string       `json:"additionalContext,omitempty"`
}

type hookContext struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// HookOutput returns what a start hook must print for the client to give a text to its model.
func (t Target) HookOutput(text string) string {
	var out hookOutput
	switch t {
	case Gemini:
		out.Gemini = &hookContext{"SessionStart", text}
	case Cursor:
		out.Cursor = text
	case Copilot:
		out.Copilot = text
	default:
		return text
	}
	data, _ := jsonx.Marshal(out) // strings always encode
	return string(data) + "\n"
}
