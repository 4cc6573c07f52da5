package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/term"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/sheet"
	"github.com/stint/stint/internal/render/table"
	"github.com/stint/stint/internal/run"
	"github.com/stint/stint/internal/run/display"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// output writes replies in the form that the caller wants.
type output struct {
	Process
	format command.Format // from the environment, or else the default
	chosen command.Format // from --format
	screen screen
	// asked is what the command line says about the reply, before there is one.
	asked table.Reply
	sheet sheet.Sheet
}

// defaultFormat chooses tables for a person: someone at a terminal who has named neither a format nor an actor.
// It reports whether it did.
func (o *output) defaultFormat(actorNamed bool) bool {
	if _, watched := terminalWidth(o.Stdout); !watched || o.format != "" || actorNamed {
		return false
	}
	o.format = command.Tabular
	return true
}

// expect notes what was asked for, which decides how the reply is worded.
func (o *output) expect(cmd *command.Command, args command.Args, fields []string) {
	o.asked = table.Reply{
		Command:    cmd.Path,
		Changes:    cmd.Effect.Changes(),
		SetsStatus: len(args["status"]) > 0,
		Picked:     len(fields) > 0,
		Full:       slices.Contains(args["full"], "true"),
	}
	_, watched := terminalWidth(o.Stdout)
	o.sheet = sheet.Sheet{Out: o.Stdout, Columns: fields, Terminal: watched}
}

func (o *output) csv() bool { return cmp.Or(o.chosen, o.format) == command.CSV }

func (o *output) tabular() bool { return cmp.Or(o.chosen, o.format) == command.Tabular }

// reply prints an envelope and returns the exit code.
func (o *output) reply(e command.Envelope) int {
	o.restoreScreen()
	if err := o.checkRows(e.Data); err != nil {
		e = command.Failure(err, nil)
	}
	if err := o.print(e); err != nil {
		fmt.Fprintln(o.Stderr, "stint: writing the reply:", err)
		return 1
	}
	switch e.Code {
	case "":
		return 0
	case record.Usage:
		if !o.tabular() && !o.csv() {
			fmt.Fprintf(o.Stderr, "stint: %s (next: %s)\n", text.Line(e.Error), e.Hint)
		}
		return 2
	default:
		return 1
	}
}

// checkRows refuses --format csv for a document or a board. The reply to a change is never refused, since
// the change has been made.
func (o *output) checkRows(data any) error {
	switch data.(type) {
	case command.Text, insight.Board:
		if o.chosen == command.CSV && !o.asked.Changes {
			return record.Usage.Errorf("%s has no rows for --format csv", o.asked.Command).
				WithHint("drop --format, or use a list such as stint task list")
		}
	}
	return nil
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
	case !e.OK && (o.tabular() || o.csv()):
		return o.printFailure(e)
	case o.tabular() || o.csv():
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

// printFailure shows an error on standard error.
func (o *output) printFailure(e command.Envelope) error {
	aside := o.printer(o.Stderr)
	if err := aside.Remarks(o.remarks(e.Meta)); err != nil {
		return err
	}
	result, isRun := e.Data.(*run.Result)
	if !isRun {
		return aside.Failure(e.Error, e.Hint, e.Data)
	}
	// The run's last screen says why it ended, and gives each need with its command.
	if _, err := io.WriteString(o.Stderr, display.Result(result, aside.Width)); err != nil || len(result.Needs) > 0 {
		return err
	}
	return aside.Hint(e.Hint)
}

func (o *output) printTable(e command.Envelope) error {
	// The remarks go to standard error, which may work when standard output does not.
	dataErr := o.printData(e)
	remarksErr := o.printer(o.Stderr).Remarks(o.remarks(e.Meta))
	if dataErr != nil {
		return dataErr
	}
	return remarksErr
}

func (o *output) remarks(meta command.Meta) table.Remarks {
	remarks := table.Remarks{
		Truncated:   meta.Truncated != nil && *meta.Truncated,
		Unpublished: meta.Unpublished,
		Waiting:     meta.Waiting,
		Stale:       meta.Stale,
		Notices:     meta.Notices,
	}
	if !o.asked.Changes {
		remarks.Plan = meta.Plan
	}
	return remarks
}

func (o *output) printData(e command.Envelope) (err error) {
	if o.csv() {
		return o.sheet.Write(e.Data)
	}
	printer := o.printer(o.Stdout)
	switch data := e.Data.(type) {
	case *run.Result:
		_, err = io.WriteString(o.Stdout, display.Result(data, printer.Width))
	case steps.Decision:
		_, err = io.WriteString(o.Stdout, display.Decision(data, printer.Width))
	default:
		reply := o.asked
		reply.Data = data
		reply.DryRun = e.Meta.DryRun
		reply.LeftOut = e.Meta.LeftOut
		err = printer.Reply(reply)
	}
	return err
}

// emit prints one item of a stream.
func (o *output) emit(item any) error {
	if err := o.checkRows(item); err != nil {
		return err
	}
	switch item := item.(type) {
	case command.Text:
		return o.printText(item)
	case insight.Board:
		return o.showBoard(item)
	}
	if o.csv() {
		return o.sheet.Write(item)
	}
	if o.tabular() {
		return o.printer(o.Stdout).Line(item)
	}
	return o.printJSON(item)
}

func (o *output) printer(w io.Writer) table.Printer {
	width, height, watched := terminalSize(w)
	if columns, err := strconv.Atoi(o.Getenv("COLUMNS")); err == nil {
		width = columns
	}
	color := watched && o.Getenv("NO_COLOR") == "" && o.Getenv("TERM") != "dumb"
	return table.Printer{Out: w, Width: width, Height: height, Color: color, Now: time.Now()}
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
