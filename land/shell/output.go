package shell

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/disk"
)

const (
	// margin is kept before the end that is asked for, so that masking sees a secret
	// that the cut would split, and so that enough is left without the colour codes.
	margin = 64 << 10

	mostLogBytes = 100 << 20
	mostLogs     = 200
)

// An output takes all that a command prints: it keeps the end, and passes the whole on.
type output struct {
	limit int
	total int64
	kept  []byte
	echo  io.Writer
	log   *os.File
	id    string // of the log
}

// Write implements [io.Writer]. It never fails.
func (o *output) Write(p []byte) (int, error) {
	if o.echo != nil {
		_, _ = o.echo.Write(p) // a closed terminal must not fail the command
	}
	if o.log != nil && o.total < mostLogBytes {
		_, _ = o.log.Write(p) // nor must a full disk
	}
	o.total += int64(len(p))
	o.kept = append(o.kept, p...)
	if room := o.limit + margin; len(o.kept) > 2*room {
		o.kept = append(o.kept[:0], o.kept[len(o.kept)-room:]...)
	}
	return len(p), nil
}

// end returns the last bytes, cleaned, and whether there were more.
func (o *output) end(m mask) (text string, truncated bool) {
	text = m.clean(string(o.kept))
	truncated = len(text) > o.limit || o.total > int64(len(o.kept))
	return strings.ToValidUTF8(text[max(0, len(text)-o.limit):], "?"), truncated
}

// openLog makes a log that only this account can read, and removes the oldest
// ones. It returns nil if it cannot, since a run is worth more than its log.
func openLog(dir disk.Dir, id string) *os.File {
	if dir.Path == "" || os.MkdirAll(dir.Path, 0o777) != nil {
		return nil
	}
	old, _ := os.ReadDir(dir.Path) // in the order of their names, and so of their times
	old = slices.DeleteFunc(old, func(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), copySuffix) })
	for _, entry := range old[:max(0, len(old)-mostLogs+1)] {
		_ = os.Remove(dir.Join(entry.Name()))
		_ = os.Remove(copyOf(dir.Join(entry.Name())))
	}
	name := fmt.Sprintf("%s-%s%s", time.Now().UTC().Format("20060102-150405"), id, logSuffix)
	log, _ := os.OpenFile(dir.Join(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	return log
}
