package cli

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

// respell gives each flag that was typed under a synonym the name that its command declares. So a
// command, and the guards on what agents may give it, only ever see that name. After an error the
// arguments are still fit to be read for their global flags.
func respell(cmd *command.Command, params []command.Param, argv []string) ([]string, error) {
	argv = slices.Clone(argv)
	typedAs := map[string]string{}
	for i := 0; i < len(argv) && argv[i] != "--"; i++ {
		if taken := globalFlagLength(argv[i]); taken > 0 {
			i += taken - 1
			continue
		}
		if isNegatedTerm(params, argv[i]) {
			argv[i] = " " + argv[i] // so that it is not read as flags of one letter
			continue
		}
		typed, value, inline := strings.Cut(argv[i], "=")
		p, name, err := flagMeant(cmd, params, typed)
		if err != nil {
			return argv, err
		}
		if name == "" {
			continue
		}
		if first := typedAs[p.Name]; first != "" && first != typed && !p.List {
			return argv, record.Usage.Errorf("%s was given more than once, as %s and as %s", p.Label(), first, typed)
		}
		typedAs[p.Name] = typed
		argv[i] = "--" + name
		if inline {
			argv[i] += "=" + value
		} else if p.Type != command.Boolean {
			i++ // its value is no flag, whatever it looks like
		}
	}
	return argv, nil
}

// isNegatedTerm reports whether an argument is such as -label:wontfix, for a command that takes a query as words.
func isNegatedTerm(params []command.Param, arg string) bool {
	key, _, isTerm := strings.Cut(arg, ":")
	isWord := len(key) > 2 && key[0] == '-' && strings.TrimFunc(key[1:], unicode.IsLetter) == ""
	return isTerm && isWord && slices.ContainsFunc(params, func(p command.Param) bool { return p.Name == "terms" })
}

// flagMeant returns the parameter that an argument sets, and the name of its flag or of that flag's twin
// for a file. The name is empty if the argument is no flag of the command.
func flagMeant(cmd *command.Command, params []command.Param, typed string) (p command.Param, name string, err error) {
	word, isLong := strings.CutPrefix(typed, "--")
	if !isLong {
		word = longName(params, typed)
	}
	word = strings.ReplaceAll(word, "_", "-")
	if at := slices.IndexFunc(params, func(p command.Param) bool { return p.Flag && p.Name == word }); at >= 0 {
		return params[at], word, nil
	}
	word, fromFile := strings.CutSuffix(word, command.FileSuffix)
	fitting := paramsCalled(cmd, params, word)
	switch {
	case len(fitting) > 1:
		return p, "", record.Usage.Errorf("%s could mean %s or %s here; give one of those",
			typed, fitting[0].Label(), fitting[1].Label())
	case len(fitting) == 0 || fromFile && !fitting[0].HasFile:
		return p, "", nil
	case fromFile:
		return fitting[0], fitting[0].Name + command.FileSuffix, nil
	}
	return fitting[0], fitting[0].Name, nil
}

// paramsCalled returns the flag of that name, or else those that the word can stand for.
func paramsCalled(cmd *command.Command, params []command.Param, word string) (fitting []command.Param) {
	if cmd.Path == editTarget && word == "label" { // --labels would drop the others
		word = "add-label"
	}
	synonyms := synonymsOf(word)
	// An update replaces a record's text, which is not what someone who explains the update wants.
	explains := strings.HasSuffix(cmd.Path, " update") && (word == "reason" || word == "message" || word == "comment")
	for _, p := range params {
		switch {
		case !p.Flag:
		case p.Name == word:
			return []command.Param{p}
		case explains && p.Name != "reason":
		case slices.Contains(synonyms, p.Name):
			fitting = append(fitting, p)
		}
	}
	return fitting
}

// synonymsOf returns the names that stand for each other, of which the word is one.
func synonymsOf(word string) []string {
	for _, names := range [][]string{
		{"body", "description", "reason", "message", "comment"},
		{"label", "labels"},
		{"add-label", "add-labels"},
		{"remove-label", "remove-labels"},
		{"related", "add-related"},
		{"deps", "dep", "depends-on", "blocked-by", "on"},
		{"assignee", "assign"},
		{"status", "state"},
		{"query", "search"},
		{"phase", "sprint", "milestone"},
	} {
		if slices.Contains(names, word) {
			return names
		}
	}
	return nil
}

// longName returns what a flag of one letter stands for: the command's own, or else gh's or git's.
func longName(params []command.Param, typed string) string {
	for _, p := range params {
		if p.Short != "" && typed == "-"+p.Short {
			return p.Name
		}
	}
	switch typed {
	case "-a":
		return "assignee"
	case "-b":
		return "body"
	case "-c":
		return "comment"
	case "-d":
		return "description"
	case "-F":
		return "body-file"
	case "-l":
		return "label"
	case "-L":
		return "limit"
	case "-m":
		return "message"
	case "-q", "-S":
		return "query"
	case "-r":
		return "reason"
	case "-s":
		return "status"
	case "-t":
		return "title"
	}
	return ""
}

// insteadOf returns what to type for a flag that people guess, and that stint says another way.
func insteadOf(flag string) string {
	switch flag {
	case "json":
		return "--format json"
	case "csv":
		return "--format csv"
	case "mine":
		return "--query assignee:@me"
	case "overdue", "open", "closed", "blocked":
		return "--query is:" + flag
	case "sort":
		return "--query sort:FIELD"
	case "author", "creator":
		return "--query creator:NAME"
	}
	return ""
}
