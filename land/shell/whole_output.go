package shell

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/workflow/record"
)

const (
	// A log has what a command printed. Beside that of a long output is a copy that is fit to be shown.
	logSuffix  = ".log"
	copySuffix = ".masked"

	mostCopyBytes = 8 << 20

	// failureHeading comes before the failure that is repeated after the end of an output.
	failureHeading = "\n[The first failure, from earlier in the output:]\n"
)

// failureLine matches a line with which a test runner or a compiler reports a failure.
var failureLine = sync.OnceValue(func() *regexp.Regexp {
	const anywhere, first = `\b(FAIL|FAILED|ERROR)\b`, `(?i:not ok|fail|failed|failure|error|panic|fatal)\b|[✗✘✖✕×]`
	return regexp.MustCompile(`(?m)^(.*` + anywhere + `|[ \t]*(` + first + `))`)
})

// keepWhole makes up for what the end of a long output lacks. It saves a masked copy of the log,
// and repeats a failure that came too early to be shown. It does nothing without a log.
func (o *output) keepWhole(run *record.Run, m mask) {
	shown := min(o.limit, record.ShownOutput)
	if o.log == nil || o.total <= int64(shown) {
		return
	}
	raw, _ := io.ReadAll(io.NewSectionReader(o.log, 0, mostCopyBytes)) // a run is worth more than its log
	if int64(len(raw)) < o.total {
		raw = raw[:bytes.LastIndexByte(raw, '\n')+1] // a cut within a line might split a secret
		raw = append(raw, "[The rest is only in the log.]\n"...)
	}
	whole := strings.ToValidUTF8(m.clean(string(raw)), "?")
	if os.WriteFile(copyOf(o.log.Name()), []byte(whole), 0o600) == nil {
		run.LogID = o.id
	}
	if run.Passed() {
		return
	}
	if failure := earlyFailure(whole, shown); failure != "" {
		*run = *run.Tail(o.limit - len(failureHeading+failure))
		run.Output += failureHeading + failure
	}
}

// earlyFailure returns the lines from the first failure on, unless that is in the last bytes that are shown.
// They take at most a quarter of those.
func earlyFailure(whole string, shown int) string {
	room := shown/4 - len(failureHeading)
	at := failureLine().FindStringIndex(whole)
	if room <= 0 || at == nil || at[0] >= len(whole)-shown {
		return ""
	}
	failure := whole[at[0] : at[0]+room]
	if end := strings.LastIndexByte(failure, '\n'); end > 0 {
		return failure[:end+1]
	}
	return strings.ToValidUTF8(failure, "")
}

func copyOf(log string) string { return strings.TrimSuffix(log, logSuffix) + copySuffix }

// WholeOutput returns all that a run printed, as it was masked then. The run's id only
// picks among the copies that are there, and never becomes part of a path.
func WholeOutput(logs disk.Dir, run *record.Run) (string, error) {
	entries, _ := os.ReadDir(logs.Path) // there are none before the first run
	for _, entry := range entries {
		if run.LogID != "" && strings.HasSuffix(entry.Name(), "-"+run.LogID+copySuffix) {
			whole, err := logs.Read(entry.Name())
			return string(whole), record.Unavailable.Wrap(err)
		}
	}
	return "", record.NotFound.Errorf("the whole output is kept only in the clone that ran it, for its last %d runs",
		mostLogs)
}
