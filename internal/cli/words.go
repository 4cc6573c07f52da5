package cli

import (
	"github.com/stint/stint/internal/command"
)

// editTarget is the command that the word edit stands for when it has flags. Without any, it opens an editor.
const editTarget = "task update"

// A shortWord is a name of one word for a command that is used every day.
type shortWord struct{ word, path, summary string }

func shortWords() []shortWord {
	return []shortWord{
		{"add", "task create", "Add a task"},
		{"list", "task list", "List tasks"},
		{"show", "task show", "Show a task"},
		{"edit", editTarget, "Change a task, by flags or in your editor"},
		{"close", "task done", "Finish a task"},
		{"comment", "note add", "Comment on a task"},
	}
}

// commandCalled returns the command that a word runs although it is not its name, or nil.
// A guess never runs a command that destroys something or starts programs: [explainGuess] names those.
func commandCalled(table []*command.Command, group, word string) *command.Command {
	if group == "" {
		for _, short := range shortWords() {
			if short.word == word {
				return command.Find(table, short.path)
			}
		}
		return nil
	}
	cmd := commandMeant(table, group, word)
	if cmd == nil || cmd.Destructive || cmd.Effect == command.Execute {
		return nil
	}
	return cmd
}

// commandMeant returns the command of a group that a verb means, or nil.
func commandMeant(table []*command.Command, group, verb string) *command.Command {
	for _, name := range append([]string{verb}, verbsFor(verb)...) {
		if cmd := command.Find(table, group+" "+name); cmd != nil {
			return cmd
		}
	}
	if group == "issue" { // an issue is a note
		return commandMeant(table, "note", verb)
	}
	return nil
}

// verbsFor lists stint's verbs for one that people guess. A group has at most one of them.
func verbsFor(guess string) []string {
	switch guess {
	case "add", "new", "create":
		return []string{"create", "add", "open", "register", "setup"}
	case "ls":
		return []string{"list"}
	case "view", "get", "show", "info":
		return []string{"show", "get"}
	case "edit", "modify", "change":
		return []string{"update"}
	case "close", "finish", "complete", "done", "resolve":
		return []string{"done", "resolve", "close"}
	case "rm", "remove", "del", "delete":
		return []string{"delete", "remove", "cleanup"}
	case "start", "take":
		return []string{"claim"}
	case "log", "history":
		return []string{"events"}
	}
	return nil
}
