package worktree

// The flags that give consent.
const (
	UseExisting = "--use-existing"
	Track       = "--track"
	CopySecrets = "--copy-secrets"
	Force       = "--force"
)

// Consent is what the caller has agreed to, and how to ask about the rest.
type Consent struct {
	Flags map[string]bool
	// All agrees to everything.
	All bool
	// Ask puts a question to a person. It is nil where there is none.
	Ask func(question string) bool
}

// A Gate is a step that needs consent, with the answer that it got.
type Gate struct {
	Question string `json:"question"`
	Flag     string `json:"flag"`
	Granted  bool   `json:"granted"`
}

func (c Consent) gate(flag, question string) Gate {
	granted := c.All || c.Flags[flag] || c.Ask != nil && c.Ask(question)
	return Gate{Question: question, Flag: flag, Granted: granted}
}
