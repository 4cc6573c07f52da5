package doctest

import (
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/yuin/goldmark/v2/ast"
)

// A Step is one thing that the reader of a guide does, or waits for.
type Step struct {
	// Command is shell text, and Shown is what the page says that it prints.
	Command, Shown string
	// Meanwhile is set instead for what happens away from the reader's shell, such as a merge on the host.
	Meanwhile string
}

// Steps returns the steps of a guide, in order. They come from three kinds of block:
//
//	```console                  each line after "$ " is a command, and the lines below it are its output
//	```LANGUAGE title=FILE      the reader saves the block as that file
//	<!-- meanwhile: WHAT -->    the test does something that it knows by that name
func Steps(page string) (steps []Step) {
	source := []byte(page)
	for node := range Nodes(source) {
		switch node := node.(type) {
		case *ast.CodeBlock:
			info, text := node.Info.Value(source), node.Value.Str(source)
			if info == "console" {
				steps = append(steps, inConsole(text)...)
			} else if _, file, named := strings.Cut(info, " title="); named {
				steps = append(steps, Step{Command: shellquote.Join("printf", "%s", text) + " >" + shellquote.Join(file)})
			}
		case *ast.HTMLBlock:
			if what, found := strings.CutPrefix(node.Value.Str(source), "<!-- meanwhile: "); found {
				what, _, _ = strings.Cut(what, " -->")
				steps = append(steps, Step{Meanwhile: what})
			}
		}
	}
	return steps
}

func inConsole(block string) (steps []Step) {
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", "")) {
		if command, prompted := strings.CutPrefix(line, "$ "); prompted || steps == nil {
			steps = append(steps, Step{Command: strings.TrimSpace(command)})
		} else {
			steps[len(steps)-1].Shown += line
		}
	}
	return steps
}

// Fails reports whether the page shows the command failing.
func (s Step) Fails() bool {
	return regexp.MustCompile(`(?m)^(error:|Failed:|A person is needed:|\{"ok":false)`).MatchString(s.Shown)
}

// Shows reports whether the page's output is the real one. In the page, … stands for any text in a line, or
// alone on its line for any lines. Spacing, hashes, dates, times of day and seconds may differ.
func (s Step) Shows(output string) bool {
	pattern := regexp.QuoteMeta(steady(s.Shown))
	pattern = regexp.MustCompile(`(?m)^…\n`).ReplaceAllLiteralString(pattern, `(?:.*\n)*`)
	pattern = strings.ReplaceAll(pattern, "…", ".*")
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(steady(output))
}

// steady removes from an output what differs between two runs.
func steady(output string) string {
	varying := regexp.MustCompile(`\b([0-9a-f]{6,64}|\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?|[\d.]+m?s)\b`)
	var lines strings.Builder
	for line := range strings.Lines(varying.ReplaceAllString(output, "_")) {
		if words := strings.Fields(line); len(words) > 0 {
			lines.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return lines.String()
}
