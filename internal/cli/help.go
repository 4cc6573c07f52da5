package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stint/stint/internal/render/table"
)

// helpWidth is the width that lists of flags are wrapped to.
const helpWidth = 80

// A section is a heading of the help, and the commands under it.
type section struct {
	title string
	names []string
}

// rootSections orders the top screen. A command that none of them names comes last, under "More".
func rootSections() []section {
	return []section{
		{"Every day", strings.Fields("add list show edit start close comment board report run search")},
		{"Records", strings.Fields("task plan phase note issue artifact agent")},
		{"Where things stand", strings.Fields("todo status ready query graph events diff changelog serve")},
		{"For agents", strings.Fields("prime context orchestrate verify quick worktree docs mcp")},
		{"Sharing and recovery", strings.Fields("sync check trust import export undo doctor history")},
		{"Setting up", strings.Fields("init config completion upgrade uninstall root version")},
	}
}

// printHelp prints a node's description, wrapped, and then its usage.
func printHelp(node *cobra.Command, _ []string) {
	description := table.Wrap(cmp.Or(node.Long, node.Short), helpWidth)
	fmt.Fprintf(node.OutOrStdout(), "%s\n\n%s", strings.Join(description, "\n"), node.UsageString())
}

// printUsage prints the part of a node's help that follows its description.
func printUsage(node *cobra.Command) error {
	var out strings.Builder
	out.WriteString("Usage:\n")
	if node.HasExample() {
		fmt.Fprintf(&out, "  %s\n", node.UseLine())
	}
	if node.HasAvailableSubCommands() {
		fmt.Fprintf(&out, "  %s COMMAND\n", node.CommandPath())
	}
	if !node.HasExample() && !node.HasAvailableSubCommands() {
		fmt.Fprintf(&out, "  %s\n", node.CommandPath())
	}
	if node.HasExample() {
		fmt.Fprintf(&out, "\nExamples:\n%s\n", node.Example)
	}
	writeCommands(&out, node)
	if node.HasAvailableLocalFlags() {
		fmt.Fprintf(&out, "\nFlags:\n%s", node.LocalFlags().FlagUsagesWrapped(helpWidth))
	}
	if node.HasAvailableInheritedFlags() {
		fmt.Fprintf(&out, "\nGlobal Flags:\n%s", node.InheritedFlags().FlagUsagesWrapped(helpWidth))
	}
	if node.HasAvailableSubCommands() {
		fmt.Fprintf(&out, "\nFor a command's flags and examples: %s COMMAND --help\n", node.CommandPath())
	}
	_, err := io.WriteString(node.OutOrStderr(), out.String())
	return err
}

// writeCommands lists a node's commands, which for the root are in sections.
func writeCommands(out *strings.Builder, node *cobra.Command) {
	left := slices.DeleteFunc(slices.Clone(node.Commands()), func(c *cobra.Command) bool { return !c.IsAvailableCommand() })
	if node.HasParent() {
		writeSection(out, "Commands", left)
		return
	}
	for _, s := range rootSections() {
		var members []*cobra.Command
		for _, name := range s.names {
			if at := slices.IndexFunc(left, func(c *cobra.Command) bool { return c.Name() == name }); at >= 0 {
				members = append(members, left[at])
				left = slices.Delete(left, at, at+1)
			}
		}
		writeSection(out, s.title, members)
	}
	writeSection(out, "More", left)
}

func writeSection(out *strings.Builder, title string, commands []*cobra.Command) {
	if len(commands) > 0 {
		fmt.Fprintf(out, "\n%s:\n", title)
	}
	for _, c := range commands {
		fmt.Fprintf(out, "  %-*s %s\n", c.NamePadding(), c.Name(), c.Short)
	}
}
