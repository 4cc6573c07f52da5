package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/tasks"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const about = `stint is a project manager for fleets of coding agents, and for the people who
lead them. Plans hold phases, and phases hold tasks. All of it lives in git.`

// groupSummary describes a word that only leads to commands.
func groupSummary(path string) string {
	return map[string]string{
		"agent":     "Keep a roster of agents and people",
		"artifact":  "Attach documents to plans, phases and tasks",
		"config":    "Show and change settings",
		"docs":      "List the skills, agents and documents of the project",
		"export":    "Write records out",
		"history":   "Manage the store's history",
		"import":    "Bring in work from another tracker",
		"issue":     "Report and resolve findings",
		"note":      "Keep the log of a task, and lasting decisions",
		"phase":     "Group tasks, review them together and land them",
		"plan":      "Draft, review and finish plans",
		"query":     "Save queries by name",
		"quick":     "Keep small changes small",
		"task":      "Create, claim, hand off and review tasks",
		"task dep":  "Say what waits for what",
		"task link": "Tie tasks to files, commits and pages",
		"worktree":  "Give each agent a tree of its own",
	}[path]
}

// Tree returns the table as cobra commands, for help, completion and manual
// pages. Running a command does not need it, and does not pay for it.
func Tree(table []*command.Command) *cobra.Command {
	root := &cobra.Command{
		Use:           "stint",
		Short:         "A project manager for fleets of coding agents",
		Long:          about,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	asGroup(root)
	root.SetUsageFunc(printUsage)
	root.SetHelpFunc(printHelp)
	complete := completer{globals: command.Args{}}
	declare(root.PersistentFlags(), command.GlobalParams(), complete.globals)
	complete.flags(root, command.GlobalParams())
	nodes := map[string]*cobra.Command{"": root}
	for _, cmd := range table {
		parent, path := root, ""
		for word := range strings.FieldsSeq(cmd.Path) {
			path = joinPath(path, word)
			if nodes[path] == nil {
				nodes[path] = asGroup(&cobra.Command{Use: word, Short: groupSummary(path)})
				parent.AddCommand(nodes[path])
			}
			parent = nodes[path]
		}
		describe(parent, cmd, complete)
	}
	for _, short := range shortWords() {
		if cmd := command.Find(table, short.path); cmd != nil {
			node := asGroup(&cobra.Command{Use: short.word})
			describe(node, cmd, complete)
			node.Short = short.summary + " (" + short.path + ")"
			root.AddCommand(node)
		}
	}
	return root
}

// asGroup makes it a usage error to stop at a node.
func asGroup(node *cobra.Command) *cobra.Command {
	node.Args = cobra.ArbitraryArgs
	node.FParseErrWhitelist.UnknownFlags = true
	node.RunE = func(node *cobra.Command, args []string) error {
		return refuseGroup(node, args).WithHint("%s --help", node.CommandPath())
	}
	return node
}

func refuseGroup(node *cobra.Command, args []string) *record.Error {
	var names []string
	for _, child := range node.Commands() {
		names = append(names, child.Name())
	}
	switch {
	case len(names) == 0:
		return record.Usage.Errorf("the flags of %s go after its name", node.CommandPath())
	case len(args) == 0:
		return record.Usage.Errorf("%s needs a command: %s", node.CommandPath(), strings.Join(names, ", "))
	}
	word := text.Cut(gitstore.WithoutPassword(args[0]), 80)
	if near := spelledLike(node, word); near != "" {
		return record.Usage.Errorf("unknown command %q; the nearest is \"%s %s\"", word, node.CommandPath(), near)
	}
	if node.HasParent() {
		return record.Usage.Errorf("unknown command %q; %s has %s", word, node.CommandPath(), strings.Join(names, ", "))
	}
	return record.Usage.Errorf("unknown command %q", word)
}

// spelledLike returns the command under a node of which a word is a slip of the finger, or "".
func spelledLike(node *cobra.Command, word string) string {
	if word == "" {
		return ""
	}
	node.SuggestionsMinimumDistance = min(len(word)/2, 2)
	// People seldom miss the first letter: lsit is list, and not edit.
	near := slices.DeleteFunc(node.SuggestionsFor(word), func(name string) bool {
		return !strings.EqualFold(name[:1], word[:1])
	})
	if len(near) == 0 {
		return ""
	}
	return text.Nearest(word, near)
}

func describe(node *cobra.Command, cmd *command.Command, complete completer) {
	node.Use += strings.TrimPrefix(cmd.Usage(), cmd.Path)
	node.Short = cmd.Summary
	node.Long = strings.TrimSpace(cmd.Summary + ".\n\n" + cmd.Help)
	example := cmd.Example
	if cmd.Path == editTarget {
		editor := tasks.EditorCommand()
		node.Long += "\n\n" + editor.Help
		example += "\n" + editor.Example
	}
	node.Example = "  " + strings.ReplaceAll(example, "\n", "\n  ")
	declare(node.Flags(), cmd.Params(), command.Args{})
	complete.flags(node, cmd.Params())
	node.ValidArgsFunction = complete.arguments(cmd.Params())
}

// browse handles arguments that name no command, or that ask for help or completion.
func (o *output) browse(table []*command.Command) int {
	if len(o.Args) == 1 && o.Args[0] == "--version" {
		o.Args = []string{"version"}
		return Run(table, o.Process)
	}
	if err := explainGuess(table, readLine(table, o.Args)); err != nil {
		return o.reply(command.Failure(err, nil))
	}
	root := Tree(table)
	root.SetArgs(append([]string{}, respellCompletion(table, o.Args)...))
	root.SetOut(o.Stdout)
	root.SetErr(o.Stderr)
	root.InitDefaultCompletionCmd()
	if shells, _, err := root.Find([]string{"completion"}); err == nil && shells != root {
		asGroup(shells) // otherwise an unknown shell would get the help text as its completion script
	}
	if err := root.Execute(); err != nil {
		return o.reply(command.Failure(record.Usage.Wrap(err), nil))
	}
	return 0
}
