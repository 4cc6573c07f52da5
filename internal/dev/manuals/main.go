// Command manuals writes stint's manual pages and shell completions into a
// directory, for a release's archives. It is a program of its own so that stint
// need not link a Markdown renderer for them.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: manuals DIRECTORY")
	}
	completionsErr := writeCompletions(filepath.Join(os.Args[1], "completions"))
	pagesErr := writePages(filepath.Join(os.Args[1], "man"))
	if err := errors.Join(completionsErr, pagesErr); err != nil {
		log.Fatal("manuals: ", err)
	}
}

func writeCompletions(dir string) error {
	root := cli.Tree(app.Table())
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(dir, "stint.bash"), true),
		root.GenZshCompletionFile(filepath.Join(dir, "_stint")),
		root.GenFishCompletionFile(filepath.Join(dir, "stint.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(dir, "stint.ps1")),
	)
}

func writePages(dir string) error {
	root := cli.Tree(app.Table())
	root.DisableAutoGenTag = true
	keepLiteral(root)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "stint", Manual: "stint manual"}, dir)
}

// keepLiteral escapes the help, which cobra reads as Markdown, so that globs and <tags> survive.
func keepLiteral(node *cobra.Command) {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`).Replace
	node.Short = escape(node.Short)
	node.Long = escape(node.Long)
	node.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Usage = escape(flag.Usage) })
	for _, child := range node.Commands() {
		keepLiteral(child)
	}
}
