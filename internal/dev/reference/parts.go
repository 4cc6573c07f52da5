package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/mcpserver"
)

// commands lists the global flags, the commands of one word, and then the others under their first word.
func commands(table []*command.Command) string {
	var out strings.Builder
	out.WriteString("## Global flags\n\n")
	for _, p := range command.GlobalParams() {
		fmt.Fprintf(&out, "- `%s`: %s\n", p.Label(), p.Description())
	}
	groups := map[string][]*command.Command{}
	for _, cmd := range table {
		heading, _, grouped := strings.Cut(cmd.Path, " ")
		if !grouped {
			heading = "Commands of one word" // the capital sorts first
		}
		groups[heading] = append(groups[heading], cmd)
	}
	for _, heading := range slices.Sorted(maps.Keys(groups)) {
		fmt.Fprintf(&out, "\n## %s\n\n", heading)
		slices.SortFunc(groups[heading], func(a, b *command.Command) int { return strings.Compare(a.Path, b.Path) })
		for _, cmd := range groups[heading] {
			out.WriteString(entry(cmd))
		}
	}
	return out.String()
}

// entry is a command's synopsis and summary, with its flags on a second line.
func entry(cmd *command.Command) string {
	text := fmt.Sprintf("- **`%s`** %s.", cmd.Usage(), cmd.Summary)
	var flags []string
	for _, p := range cmd.Params() {
		if !p.Flag {
			continue
		}
		flag := code(p.Label())
		if p.Required && !p.Positional {
			flag = "**" + flag + "**"
		}
		if p.HasFile {
			flag += "†"
		}
		flags = append(flags, flag)
	}
	if flags != nil {
		text += "\\\n  " + strings.Join(flags, " ")
	}
	return text + "\n"
}

// settings returns the list that is the help of config get.
func settings(table []*command.Command) string {
	_, list, _ := strings.Cut(command.Find(table, "config get").Help, "\n")
	return list
}

func tools(table []*command.Command) string {
	var out strings.Builder
	out.WriteString("| Tool | Hints | Commands |\n|---|---|---|\n")
	for _, tool := range mcpserver.Summaries(table) {
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", tool.Name, tool.Hints, strings.Join(lists.Map(tool.Commands, code), ", "))
	}
	return out.String()
}

func code(text string) string { return "`" + text + "`" }
