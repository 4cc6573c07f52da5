package scaffold

import (
	"slices"
)

// A Target is an agent client.
type Target string

// The targets.
const (
	Claude  Target = "claude"
	Codex   Target = "codex"
	Gemini  Target = "gemini"
	Cursor  Target = "cursor"
	Copilot Target = "copilot"
)

// Targets lists every target.
func Targets() []Target { return []Target{Claude, Codex, Gemini, Cursor, Copilot} }

// Choices lists the values.
func (Target) Choices() (names []string) {
	for _, t := range Targets() {
		names = append(names, string(t))
	}
	return names
}

// sharedSkills is where every client but Claude Code looks for skills.
const sharedSkills = ".agents/skills"

// A client is what one target reads, and the words that it knows things by.
type client struct {
	guide, skills, agents string // paths
	agentSuffix           string
	// prefix comes before a touchpoint's name when a person types it.
	prefix string
	// dispatch says how to start an agent, and agentFormat how to define one.
	dispatch, agentFormat string
	// caveat is what else its agents must know to call stint.
	caveat string

	agent func(prompt) string
	// commands is set if touchpoints are not skills here.
	commands func(vocabulary) []piece
	settings func() []piece
}

func (t Target) client() client {
	switch t {
	case Codex:
		return codex()
	case Gemini:
		return gemini()
	case Cursor:
		return cursor()
	case Copilot:
		return copilot()
	}
	return claude()
}

func (c client) agentPath(name string) string { return c.agents + "/" + name + c.agentSuffix }

// A piece is what stint wants in one slot of one file.
type piece struct {
	path    string
	slot    slotName
	content string
}

// render returns the pieces for some targets. One that they share is repeated.
func render(targets []Target) (pieces []piece) {
	for _, t := range targets {
		c := t.client()
		own := vocabularyOf(c)
		shared := vocabularyOf(readersOf(c.skills, targets)...)
		pieces = append(pieces, piece{path: c.guide, slot: blockSlot, content: asset("guide.md")})
		pieces = slices.Concat(pieces, c.renderAgents(own), c.renderSkills(shared, own), c.settings())
	}
	return pieces
}

func readersOf(skills string, targets []Target) (readers []client) {
	for _, t := range targets {
		if c := t.client(); c.skills == skills {
			readers = append(readers, c)
		}
	}
	return readers
}

func (c client) renderAgents(v vocabulary) (pieces []piece) {
	for _, p := range v.prompts("agents") {
		pieces = append(pieces, piece{path: c.agentPath(p.Name), content: c.agent(p)})
	}
	return pieces
}

// renderSkills renders skills and touchpoints. Other clients may read the same
// folder of skills, so those get the shared words. Commands get the client's own.
func (c client) renderSkills(shared, own vocabulary) (pieces []piece) {
	add := func(p prompt, more ...string) {
		pieces = append(pieces, piece{path: c.skills + "/" + p.Name + "/" + skillFile, content: p.markdown(more...)})
	}
	for _, p := range shared.prompts("skills") {
		add(p)
	}
	if c.commands != nil {
		return append(pieces, c.commands(own)...)
	}
	for _, p := range shared.prompts("touchpoints") {
		add(p, "argument-hint: "+quote(p.Hint), "disable-model-invocation: true")
	}
	return pieces
}
