package scaffold

import (
	"maps"
	"slices"
	"strings"
)

// A voice holds the words that fill the blanks of the prompts, such as {{skills}}.
type voice map[string]string

// voiceOf returns the words for a prompt that all of these clients read.
func voiceOf(readers ...client) voice {
	each := func(separator string, word func(client) string) string {
		var words []string
		for _, c := range readers {
			if w := word(c); w != "" && !slices.Contains(words, w) {
				words = append(words, w)
			}
		}
		return strings.Join(words, separator)
	}
	skills := readers[0].skills
	v := voice{
		"skills":       skills,
		"guide":        each(" and ", func(c client) string { return "`" + c.guide + "`" }),
		"dispatch":     each(" ", func(c client) string { return c.dispatch }),
		"agent-format": each("\n", func(c client) string { return "- `" + c.agentPath("NAME") + "`: " + c.agentFormat }),
		"caveat":       each(" ", func(c client) string { return c.caveat }),
		"/":            each("", func(c client) string { return c.sigil }),
		"load":         "Read them first: each is `" + skills + "/NAME/" + skillFile + "`.",
		"request":      "the message that named this touchpoint",
	}
	if len(v["/"]) > 1 {
		v["/"] = "" // the readers disagree, and the bare name is right for each
	}
	if skills != sharedSkills {
		v["load"], v["request"] = "They are already loaded.", "$ARGUMENTS"
	}
	return v
}

// with returns the voice with other words for one blank.
func (v voice) with(blank, words string) voice {
	v = maps.Clone(v)
	v[blank] = words
	return v
}
