package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/creack/pty"
)

// onTerminal is the program "terminal" of the scripts. It runs its arguments on a terminal of 80 columns, types
// its own input there, and prints all that the terminal showed. testscript's ttyout will not do: it closes the
// terminal before it has read to the end.
func onTerminal() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(125)
	}
	go func() {
		_, _ = io.Copy(terminal, os.Stdin)
		_, _ = terminal.WriteString("\x04") // the end of the input
	}()
	shown, _ := io.ReadAll(terminal) // which fails once the program has gone, and all has been read
	os.Stdout.Write(bytes.ReplaceAll(shown, []byte("\r\n"), []byte("\n")))
	if exit, failed := errors.AsType[*exec.ExitError](cmd.Wait()); failed {
		os.Exit(exit.ExitCode())
	}
}
