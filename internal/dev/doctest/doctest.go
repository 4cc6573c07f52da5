// Package doctest finds the calls of stint in documents and prompts, and the steps of a guide, for tests to
// check and run.
package doctest

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
)

// A Call is one run of stint.
type Call struct {
	Text string
	Args []string // without the program's name
	// Mention is set for one inside a sentence, which may leave out what is required.
	Mention bool
}

// InMarkdown returns the calls in a page's code spans and shell blocks, in order.
func InMarkdown(page string) (calls []Call) {
	source := []byte(page)
	for node := range Nodes(source) {
		calls = append(calls, inNode(node, source)...)
	}
	return calls
}

// Nodes parses a page of Markdown, and yields its nodes in order.
func Nodes(source []byte) iter.Seq[ast.Node] {
	root := parser.New(parser.WithExtensions(extension.NewTableParser())).Parse(source)
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && !yield(node) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

func inNode(node ast.Node, source []byte) (calls []Call) {
	switch node := node.(type) {
	case *ast.CodeSpan:
		for _, call := range InScript(strings.ReplaceAll(node.Value.Value(source), "\n", " ")) {
			call.Mention = true
			calls = append(calls, call)
		}
	case *ast.CodeBlock:
		if language, _ := node.Language(source); slices.Contains([]string{"", "sh", "bash", "console", "powershell"}, language) {
			return InScript(node.Value.Str(source))
		}
	}
	return calls
}

// InScript returns the calls in lines of shell. If any line has a prompt, the others are output.
func InScript(script string) (calls []Call) {
	const (
		commandStart = `(?:^\s*(?:\$ )?|\$\(|[|;&] )(?:\w+=\S* +)*`
		word         = `(?:"(?:\\.|[^"\\])*"|'[^']*'|<\w[^<>\s]*>|\$\([^()]*\)|\w\|\w|[^\s"'|;&<>()#])+`
	)
	call := regexp.MustCompile(commandStart + `(stint(?: +` + word + `)+)`)
	prompted := regexp.MustCompile(`(?m)^\$ `).MatchString(script)
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		if prompted && !strings.HasPrefix(line, "$ ") {
			continue
		}
		for _, match := range call.FindAllStringSubmatch(line, -1) {
			words, _ := shellquote.Split(match[1]) // the pattern takes only whole quotes
			calls = append(calls, Call{Text: match[1], Args: words[1:]})
		}
	}
	return calls
}
