package cli

import (
	"io"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow/insight"
)

// Escape sequences. Wrapping is off, so a line that the terminal measures wider than stint does is cut.
const (
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l" // the alternate screen, no cursor, no wrapping
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
	home        = "\x1b[H"
	eraseLine   = "\x1b[2K"
	eraseBelow  = "\x1b[J"
)

// A screen is what a stream of boards has shown so far.
type screen struct {
	frame         string
	width, height int
	entered       bool
}

// showBoard shows a board unless it looks like the last: in its place on a
// terminal, and elsewhere after it.
func (o *output) showBoard(board insight.Board) error {
	width, height, watched := terminalSize(o.Stdout)
	next := screen{entered: watched && o.Getenv("TERM") != "dumb" && o.chosen != command.JSON}
	switch printer := o.printer(o.Stdout); {
	case o.chosen == command.JSON:
		data, err := jsonx.Marshal(board)
		if err != nil {
			return err
		}
		next.frame = string(data) + "\n"
	case next.entered:
		printer.Width = width // COLUMNS does not follow a resize
		next.width = width
		next.height = height
		next.frame = repaint(printer.Board(board, max(height-1, 0)))
	default:
		next.frame = printer.Board(board, 0) + "\n"
	}
	if next == o.screen {
		return nil
	}
	frame := next.frame
	if next.entered && !o.screen.entered {
		frame = enterScreen + frame
	}
	o.screen = next
	_, err := io.WriteString(o.Stdout, frame)
	return err
}

// repaint writes over the last frame, since clearing the screen first would flicker.
func repaint(frame string) string {
	return home + eraseLine + strings.ReplaceAll(frame, "\n", "\n"+eraseLine) + eraseBelow
}

// restoreScreen gives the terminal back as it was.
func (o *output) restoreScreen() {
	if o.screen.entered {
		_, _ = io.WriteString(o.Stdout, leaveScreen) // the terminal may have gone
	}
	o.screen = screen{}
}
