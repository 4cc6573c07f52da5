package cli

import (
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// explainGuess refuses a word that is no command but has a plain meaning. The hint is the line
// that does what was meant. It returns nil for any other line.
func explainGuess(table []*command.Command, line commandLine) error {
	if line.command != nil || line.word == "" {
		return nil
	}
	words := lineMeant(table, line.group, line.word, line.rest)
	if words == nil {
		return nil
	}
	for i, word := range words {
		words[i] = gitstore.WithoutPassword(word)
	}
	refusal := record.Usage.Errorf("unknown command %q", line.word)
	if strings.HasPrefix(line.word, "sprint") {
		refusal = record.Usage.Errorf("unknown command %q; a sprint is a phase that has a start and an end", line.word)
	}
	return refusal.WithHint("stint %s", text.Safe(shellquote.Join(words...)))
}

// lineMeant returns the words of the right command line, or nil if the guess means nothing.
func lineMeant(table []*command.Command, group, word string, rest []string) []string {
	if group == "" {
		if noun := nounFor(word); noun != "" {
			return lineAbout(table, noun, rest)
		}
		group = "task"
	}
	if cmd := commandMeant(table, group, word); cmd != nil {
		return append(strings.Fields(cmd.Path), rest...)
	}
	if pattern := patternFor(group, word); pattern != "" {
		return fillPattern(pattern, rest)
	}
	return nil
}

// lineAbout is [lineMeant] for the arguments that follow a guessed noun. With no verb it lists.
func lineAbout(table []*command.Command, noun string, args []string) []string {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return append([]string{noun, "list"}, args...)
	}
	if words := lineMeant(table, noun, args[0], args[1:]); words != nil {
		return words
	}
	return []string{noun, "--help"}
}

func nounFor(guess string) string {
	switch guess {
	case "tasks", "ticket", "tickets", "backlog":
		return "task"
	case "phases", "sprint", "sprints", "milestone", "milestones", "cycle":
		return "phase"
	case "plans", "project", "projects":
		return "plan"
	case "agents", "people", "users", "team":
		return "agent"
	case "issues", "notes", "artifacts", "worktrees":
		return strings.TrimSuffix(guess, "s")
	}
	return ""
}

// patternFor returns the line for a verb that is a flag or another group's command.
// The words in capitals stand for the arguments, in their order.
func patternFor(group, verb string) string {
	switch group + " " + verb {
	case "task assign", "task reassign":
		return "task update ID --assignee NAME"
	case "task unassign":
		return "task update ID --assignee="
	case "task label", "task tag":
		return "task update ID --add-label LABELS"
	case "task unlabel", "task untag":
		return "task update ID --remove-label LABELS"
	case "task move", "task mv":
		return "task update ID --phase PHASE"
	case "task block":
		return "task update ID --status blocked --reason TEXT"
	case "task unblock":
		return "task update ID --status todo"
	case "task rename", "phase rename":
		return group + " update ID --title TEXT"
	case "plan rename":
		return "plan update PLAN --title TEXT"
	case "task priority", "task prioritize":
		return "task update ID --priority PRIORITY"
	case "task due":
		return "task update ID --due DAY"
	case "task estimate":
		return "task update ID --estimate SIZE"
	case "task defer", "task snooze":
		return "task update ID --defer-until DAY"
	case "task cancel", "task drop", "task wontfix":
		return "task abandon ID --reason TEXT"
	case "task stop", "task unclaim":
		return "task release ID"
	case "task depend", "task depends":
		return "task dep add ID --on OTHER"
	case "task comment", "task note", "issue comment":
		return "comment TASK TEXT"
	case "task comments", "task notes":
		return "note list TASK"
	case "task find", "task search", "task grep":
		return "search TEXT"
	case "plan start":
		return "run --plan PLAN"
	case "plan cancel", "plan abandon":
		return "plan archive PLAN --reason TEXT"
	case "phase start":
		return "phase update ID --status in_progress"
	case "phase close", "phase finish", "phase done", "phase complete":
		return "phase end ID"
	case "phase carry":
		return "phase end ID --carry"
	case "task duplicate", "task dup":
		return "task abandon ID --duplicate-of OTHER"
	case "note close", "note finish":
		return "issue resolve ID"
	}
	return ""
}

// fillPattern puts the arguments in the places of a pattern, and adds the flags that were typed after them.
// TEXT and LABELS take all the arguments that are left.
func fillPattern(pattern string, args []string) (words []string) {
	var flags []string
	if at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); at >= 0 {
		flags = args[at:]
		args = args[:at]
	}
	for word := range strings.FieldsSeq(pattern) {
		switch {
		case word != strings.ToUpper(word):
			words = append(words, word)
		case len(args) == 0 && slices.Contains(flags, words[len(words)-1]): // the flag was typed with its value
			words = words[:len(words)-1]
		case len(args) == 0:
			words = append(words, word)
		case word == "TEXT":
			words = append(words, strings.Join(args, " "))
		case word == "LABELS":
			words = append(words, strings.Join(args, ","))
		default:
			words = append(words, args[0])
			args = args[1:]
		}
	}
	return append(words, flags...)
}
