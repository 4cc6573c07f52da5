package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"golang.org/x/term"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/table"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/undo"
)

// output writes replies in the form that the caller wants.
type output struct {
	Process
	format command.Format // from the environment
	chosen command.Format // from --format
	screen screen
}

func (o *output) tabular() bool { return cmp.Or(o.chosen, o.format) == command.Tabular }

// reply prints an envelope and returns the exit code.
func (o *output) reply(e command.Envelope) int {
	o.restoreScreen()
	if err := o.print(e); err != nil {
		fmt.Fprintln(o.Stderr, "stint: writing the reply:", err)
		return 1
	}
	switch e.Code {
	case "":
		return 0
	case record.Usage:
		if !o.tabular() {
			fmt.Fprintf(o.Stderr, "stint: %s (next: %s)\n", text.Line(e.Error), e.Hint)
		}
		return 2
	default:
		return 1
	}
}

func (o *output) print(e command.Envelope) error {
	plain, isText := e.Data.(command.Text)
	board, isBoard := e.Data.(insight.Board)
	switch {
	case e.Data == command.Streamed{}:
		return nil
	case isText && e.OK && o.chosen != command.JSON:
		for _, notice := range e.Meta.Notices {
			fmt.Fprintln(o.Stderr, "stint:", text.Line(notice))
		}
		return o.printText(plain)
	case isBoard && o.chosen != command.JSON:
		_, err := io.WriteString(o.Stdout, o.printer(o.Stdout).Board(board, 0))
		return err
	case o.tabular():
		return o.printTable(e)
	}
	return o.printJSON(e)
}

func (o *output) printText(plain command.Text) error {
	if _, watched := terminalWidth(o.Stdout); watched {
		plain = command.Text(text.Safe(string(plain)))
	}
	_, err := io.WriteString(o.Stdout, string(plain))
	return err
}

func (o *output) printJSON(value any) error { return jsonx.WriteLine(o.Stdout, value) }

func (o *output) printTable(e command.Envelope) error {
	aside := o.printer(o.Stderr)
	if !e.OK {
		if err := aside.Aside(e.Meta); err != nil {
			return err
		}
		return aside.Failure(string(e.Code), e.Error, e.Hint, e.Data)
	}
	// The notices go to standard error, which may work when standard output does not.
	dataErr := o.printData(e.Data)
	asideErr := aside.Aside(e.Meta)
	if dataErr != nil {
		return dataErr
	}
	return asideErr
}

// printData knows the few replies that a grid would not show well.
func (o *output) printData(data any) error {
	printer := o.printer(o.Stdout)
	switch data := data.(type) {
	case []history.RecordChange:
		return printer.Changes(data)
	case undo.Result:
		return printer.Undo(data)
	case []insight.Hit:
		return printer.Hits(data)
	}
	return printer.Print(data)
}

// emit prints one item of a stream.
func (o *output) emit(item any) error {
	switch item := item.(type) {
	case command.Text:
		return o.printText(item)
	case insight.Board:
		return o.showBoard(item)
	}
	if o.tabular() {
		return o.printer(o.Stdout).Line(item)
	}
	return o.printJSON(item)
}

func (o *output) printer(w io.Writer) table.Printer {
	width, watched := terminalWidth(w)
	if columns, err := strconv.Atoi(o.Getenv("COLUMNS")); err == nil {
		width = columns
	}
	color := watched && o.Getenv("NO_COLOR") == "" && o.Getenv("TERM") != "dumb"
	return table.Printer{Out: w, Width: width, Color: color, Now: time.Now()}
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	width, _, isTerminal = terminalSize(w)
	return width, isTerminal
}

func terminalSize(w io.Writer) (width, height int, isTerminal bool) {
	f, ok := w.(*os.File)
	if !ok {
		return 0, 0, false
	}
	width, height, err := term.GetSize(int(f.Fd()))
	return max(width, 0), max(height, 0), err == nil
}
