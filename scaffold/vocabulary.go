package scaffold

import (
	"maps"
	"slices"
	"strings"
)

// A vocabulary holds the words that fill the placeholders of the prompts, such as {{skills}}.
type vocabulary map[string]string

// vocabularyOf returns the words for a prompt that all of these clients read.
func vocabularyOf(readers ...client) vocabulary {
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
	v := vocabulary{
		"skills":       skills,
		"guide":        each(" and ", func(c client) string { return "`" + c.guide + "`" }),
		"dispatch":     each(" ", func(c client) string { return c.dispatch }),
		"agent-format": each("\n", func(c client) string { return "- `" + c.agentPath("NAME") + "`: " + c.agentFormat }),
		"caveat":       each(" ", func(c client) string { return c.caveat }),
		"/":            each("", func(c client) string { return c.prefix }),
		"load":         "Read it first, in `" + skills + "/NAME/" + skillFile + "`.",
		"request":      "the message that named this touchpoint",
	}
	if len(v["/"]) > 1 {
		v["/"] = "" // the readers disagree, and the bare name is right for each
	}
	if skills != sharedSkills {
		v["load"] = ""
		v["request"] = "$ARGUMENTS"
	}
	return v
}

// with returns a copy with other words for one placeholder.
func (v vocabulary) with(placeholder, words string) vocabulary {
	v = maps.Clone(v)
	v[placeholder] = words
	return v
}
