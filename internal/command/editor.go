package command

import (
	"cmp"
	"os"
	"os/signal"
	"runtime"
	"strings"

	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/workflow/record"
)

// An Editor is the program in which the caller edits text.
type Editor struct {
	call *Call
	// line is for the shell, as git takes it, so it may have arguments and quotes.
	line string
}

// Editor returns $VISUAL, else $EDITOR, else at a terminal the system's usual one.
func (c *Call) Editor() (Editor, error) {
	line := cmp.Or(strings.TrimSpace(c.Env("VISUAL")), strings.TrimSpace(c.Env("EDITOR")))
	switch {
	case line != "":
	case c.Asker() == nil:
		return Editor{}, record.Usage.Errorf("there is no terminal, and neither VISUAL nor EDITOR names an editor").
			WithHint("set EDITOR, or give the change as flags, such as --title")
	case runtime.GOOS == "windows":
		line = "notepad"
	default:
		line = "vi"
	}
	return Editor{c, line}, nil
}

// Open runs the editor on a file, and waits until it ends.
func (e Editor) Open(path string) error {
	editor := proc.Shell(e.line + " " + proc.Quote(path))
	editor.Stdin = e.call.Stdin
	editor.Stdout = e.call.Stderr // standard output is for the reply
	editor.Stderr = e.call.Stderr
	// An interrupt that is typed now is for the editor.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	if err := editor.Run(); err != nil {
		return record.Unavailable.Errorf("the editor %q failed: %w", e.line, err)
	}
	return nil
}
