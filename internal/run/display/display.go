// Package display shows a person how a run goes: as lines, and on a terminal also as a live view below them.
package display

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/run"
)

// Escape sequences. Wrapping is off while the view is drawn, so that each of its lines takes one row.
const (
	eraseBelow = "\r\x1b[J"
	wrapOff    = "\x1b[?7l"
	wrapOn     = "\x1b[?7h"
)

// A Display implements [run.Observer].
type Display struct {
	out io.Writer
	// size returns the terminal's size. It is nil elsewhere, and then there is no live view.
	size func() (width, height int)

	mutex sync.Mutex
	// view is what the terminal shows below the lines.
	view []string
}

// New returns a display that writes to out. size is nil unless that is a terminal.
func New(out io.Writer, size func() (width, height int)) *Display {
	return &Display{out: out, size: size}
}

// Notice writes a line, above the view.
func (d *Display) Notice(line string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.repaint(time.Now().Format(time.TimeOnly)+" "+text.Line(line)+"\n", d.view)
}

// Show replaces the view.
func (d *Display) Show(status run.Status) {
	if d.size == nil {
		return
	}
	width, height := d.size()
	view := draw(status, width, height-1, time.Now())
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !slices.Equal(view, d.view) {
		d.repaint("", view)
	}
}

// repaint erases the view, writes some lines and draws the next view, all in one write so that nothing flickers.
func (d *Display) repaint(lines string, view []string) {
	var out strings.Builder
	if len(d.view) > 0 {
		fmt.Fprintf(&out, "\x1b[%dA%s", len(d.view), eraseBelow)
	}
	out.WriteString(lines)
	if len(view) > 0 {
		out.WriteString(wrapOff + strings.Join(view, "\n") + "\n" + wrapOn)
	}
	d.view = view
	_, _ = io.WriteString(d.out, out.String()) // a run goes on when nobody watches
}
