// Command reference prints the command reference, docs/commands.md, from the command table.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/internal/command"
)

const preface = `# Commands

<!-- Generated from the command table by "make docs". -->

Every command replies with the [envelope](concepts.md#replies), unless it says that it prints text.
A list flag takes commas, or can be repeated. A text marked † has a twin, such as ` + "`--body-file`" + `,
that reads a file, and ` + "`-`" + ` for either reads standard input. A task is named by its id or its key.
[Day to day](daily.md) has the short words and the synonyms of flags.
` + "`stint completion bash|zsh|fish|powershell`" + ` prints a completion script.

## Global flags

They may stand anywhere before a ` + "`--`" + `.
`

func main() { _, _ = os.Stdout.WriteString(render(app.Table())) }

func render(table []*command.Command) string {
	var out strings.Builder
	out.WriteString(preface)
	writeParams(&out, command.GlobalParams())
	table = slices.SortedFunc(slices.Values(table), func(a, b *command.Command) int {
		return strings.Compare(a.Path, b.Path)
	})
	out.WriteString("\n## Index\n\n| Command | Effect | |\n|---|---|---|\n")
	for _, cmd := range table {
		anchor := strings.ReplaceAll(cmd.Path, " ", "-")
		fmt.Fprintf(&out, "| [`%s`](#stint-%s) | %s | %s |\n", cmd.Path, anchor, cmd.Effect, cell(cmd.Summary))
	}
	for _, cmd := range table {
		fmt.Fprintf(&out, "\n## stint %s\n\n%s\n", cmd.Path, strings.TrimSpace(cmd.Summary+". "+cmd.Help))
		writeParams(&out, cmd.Params())
		fmt.Fprintf(&out, "\n```sh\n%s\n```\n", cmd.Example)
	}
	return out.String()
}

func writeParams(out *strings.Builder, params []command.Param) {
	if len(params) > 0 {
		out.WriteString("\n| Input | Takes | |\n|---|---|---|\n")
	}
	for _, p := range params {
		name := "`" + p.Label() + "`"
		kind := p.Kind()
		if p.Positional && p.Flag {
			name = "`" + strings.ToUpper(p.Name) + "` or " + name
		}
		if p.HasFile {
			kind += " †"
		}
		fmt.Fprintf(out, "| %s | %s | %s |\n", name, kind, cell(p.Description()))
	}
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`).Replace(text)
}
