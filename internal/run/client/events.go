package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/workflow/record"
)

const (
	// retryPatience is how long a client may retry a limit by itself, and loginRetries how often a refused login.
	retryPatience = 20 * time.Second
	loginRetries  = 3
	// mostCalls bounds the tool calls that are remembered, in case a client reports no results.
	mostCalls = 256
)

// events is what the drivers of clients that print one JSON object a line have in common.
type events struct {
	*turn
	// event takes a line of the standard output, and warning, if set, one of the standard error.
	event   func(line []byte)
	warning func(line string)
	// errorLine is the current line of the standard error.
	errorLine []byte

	// began is set once the model has done anything.
	began bool
	// speech is a message that is coming in pieces.
	speech strings.Builder
	// calls describes the tool calls in flight, by their ids.
	calls map[string]string
	// finalAt is when the client said that its turn was over, and problem is why it failed, if it did.
	finalAt time.Time
	problem *problem
	// retries is what the client has been retrying since the model last did anything.
	retries retries
}

// A problem is a client's account of a failure. The status is HTTP's, or zero.
type problem struct {
	status  int
	message string
}

type retries struct {
	problem
	count int
	since time.Time
}

// program prepares the client's own program, with the user's arguments after ours.
func (e *events) program(args ...string) *exec.Cmd {
	return exec.Command(string(e.config.Name), slices.Concat(args, e.config.Args)...)
}

// option returns a flag with its value, or nothing if that is empty.
func option(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

// repeated returns a flag for each value.
func repeated(flag string, values []string) (args []string) {
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

func encode[T any](value T) []byte {
	data, _ := json.Marshal(value) // our own values always can be
	return data
}

// decode reads what it can of an event: a member of an unexpected type does not spoil the others.
func decode[T any](data []byte) (value T, ok bool) {
	err := json.Unmarshal(data, &value)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return value, err == nil || mistyped
}

func (e *events) read(p []byte) {
	e.stdout.lines(p, func(line []byte) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("{")) {
			e.event(line)
		} else if len(line) > 0 {
			e.log(gist(string(line[:min(len(line), 1024)])))
		}
	})
}

func (e *events) readError(p []byte) {
	if e.warning == nil {
		return
	}
	for piece := range bytes.Lines(p) {
		e.errorLine = append(e.errorLine, piece[:min(len(piece), 2048-len(e.errorLine))]...)
		if piece[len(piece)-1] == '\n' {
			e.warning(string(e.errorLine))
			e.errorLine = e.errorLine[:0]
		}
	}
}

// working records that the model is being served.
func (e *events) working() {
	e.began = true
	e.finalAt = time.Time{}
	e.retries = retries{}
}

// said takes a whole message.
func (e *events) said(message string) {
	e.working()
	e.show(message)
}

func (e *events) show(message string) {
	if strings.TrimSpace(message) == "" {
		return
	}
	e.outcome.Message = message
	e.log(message)
	e.report(message)
}

// saying takes a piece of a message. A tool call ends the message.
func (e *events) saying(piece string) {
	e.working()
	if e.speech.Len()+len(piece) <= mostKept {
		e.speech.WriteString(piece)
	}
}

// pause ends the message that came in pieces.
func (e *events) pause() {
	message := e.speech.String()
	e.speech.Reset()
	e.show(message)
}

// called records the start of a tool call.
func (e *events) called(id, description string) {
	e.pause()
	e.working()
	if e.calls == nil || len(e.calls) == mostCalls {
		e.calls = map[string]string{}
	}
	e.calls[id] = gist(description)
	e.log("> " + e.calls[id])
	e.report(description)
}

// returned records the end of a tool call.
func (e *events) returned(id, result string, refused bool) {
	if refused {
		e.refuse(e.calls[id])
		result = "refused"
	}
	delete(e.calls, id)
	if result = gist(result); result != "" {
		e.log("  " + result)
	}
}

// A toolInput has the arguments that say most about a tool call, by the names that the clients give them.
type toolInput struct {
	Command   string `json:"command"`
	SnakePath string `json:"file_path"`
	CamelPath string `json:"filePath"`
	Pattern   string `json:"pattern"`
	URL       string `json:"url"`
}

// describe returns the command of a call, or else its tool and what it acts on.
func (in toolInput) describe(tool string) string {
	if in.Command != "" {
		return in.Command
	}
	return tool + " " + in.SnakePath + in.CamelPath + in.Pattern + in.URL
}

// final records that the client's turn is over, and why it failed if it did.
func (e *events) final(failed *problem) {
	e.pause()
	e.finalAt = time.Now()
	e.problem = failed
}

// retrying records that the client will try again after a wait, and ends one that would go on for long.
func (e *events) retrying(p problem, wait time.Duration) {
	now := time.Now()
	if e.retries.count == 0 {
		e.retries.since = now
	}
	e.retries.problem = p
	e.retries.count++
	e.report("retrying: " + p.message)
	if stated := statedTime(p.message, now); !stated.IsZero() {
		wait = max(wait, stated.Sub(now))
	}
	switch ending := p.ending(); {
	case ending == record.Limited && now.Add(wait).Sub(e.retries.since) > retryPatience:
		if wait > retryPatience {
			e.outcome.RetryAt = now.Add(wait)
		}
		e.giveUp(p)
	case ending == record.LoggedOut && e.retries.count >= loginRetries:
		e.giveUp(p)
	}
}

// giveUp ends the agent for a limit or a lost login.
func (e *events) giveUp(p problem) {
	e.fail(p.ending(), p.message)
	select {
	case e.abort <- struct{}{}:
	default:
	}
}

// finished gives the ending at once, since a client may report being ended as one more failure.
func (e *events) finished(now time.Time) bool {
	if e.finalAt.IsZero() || now.Sub(e.finalAt) < exitGrace {
		return false
	}
	e.conclude(nil)
	return true
}

func (e *events) busy(family *proc.Family) bool {
	return len(e.calls) > 0 || e.gateAmong(family.Processes())
}

// thisAttempt takes the cost of a whole conversation, and returns this attempt's part of it.
func (e *events) thisAttempt(total record.Cost) record.Cost {
	if e.Resume == nil {
		return total
	}
	earlier := e.Resume.Earlier
	if total.InputTokens < earlier.InputTokens || total.OutputTokens < earlier.OutputTokens {
		earlier.InputTokens = 0 // so it was no total
		earlier.OutputTokens = 0
	}
	if total.USD < earlier.USD {
		earlier.USD = 0
	}
	return total.Plus(record.Cost{
		InputTokens: -earlier.InputTokens, OutputTokens: -earlier.OutputTokens, USD: -earlier.USD,
	})
}

// flush takes a last line that has no line break, and a message that was cut off.
func (e *events) flush() {
	e.read([]byte("\n"))
	e.pause()
}

func (e *events) conclude(state *os.ProcessState) {
	e.flush()
	retried := e.retries.problem
	if e.outcome.Ending == record.Stalled && retried.ending() != "" { // it was waiting to try again
		e.outcome.Ending = ""
		e.problem = &retried
	}
	if e.problem == nil && !e.finalAt.IsZero() {
		e.end(record.Exited, "")
	}
	if e.problem == nil {
		e.problem = &problem{message: complaintIn(e.stderr)}
	}
	e.judge(*e.problem, state)
	e.outcome.Session = cmp.Or(e.outcome.Session, e.session())
	if e.outcome.Ending == record.Refused || !e.began && e.Resume == nil {
		e.outcome.Session = "" // nothing in it is worth going on from
	}
}

// judge gives a turn that failed its ending, unless it has one.
func (e *events) judge(p problem, state *os.ProcessState) {
	how := ""
	if state != nil {
		how = " (" + state.String() + ")"
	}
	ending := p.ending()
	if e.began && e.finalAt.IsZero() && p.status == 0 { // only the standard error speaks, and it may quote the task
		ending = wellKnown(p.message)
	}
	switch {
	case ending != "":
		e.fail(ending, p.message)
	case e.began:
		e.end(record.Crashed, "%s", withCause(string(e.config.Name)+" failed"+how, p.message))
	default:
		e.end(record.Unstarted, "%s", withCause(string(e.config.Name)+" failed at its start"+how, p.message))
	}
}

// complaintIn returns the last line of a standard error that starts with "error", or else its last line.
func complaintIn(stderr []byte) string {
	for _, line := range slices.Backward(strings.Split(string(stderr), "\n")) {
		if line = strings.TrimSpace(line); strings.HasPrefix(strings.ToLower(line), "error") {
			return line
		}
	}
	return lastLine(stderr)
}
