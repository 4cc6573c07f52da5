package client

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/workflow/record"
)

// The exit codes that a command can give a meaning. The first two are those of sysexits.h, the others the shell's.
const (
	exitLimited       = 75
	exitLoggedOut     = 77
	exitNotExecutable = 126
	exitNotFound      = 127
	exitSignalled     = 128 // plus the signal
	lastSignal        = 64
)

// startTime is how soon a command must fail, with no output, for it not to have started.
const startTime = 2 * time.Second

// command drives any program that reads a prompt and exits.
type command struct {
	*turn
	// examined is the size of the output when it was last searched for an answer.
	examined int64
	answered bool
	// cpu is what its processes had used at sampled.
	cpu     time.Duration
	sampled time.Time
}

func (c *command) prepare() (*exec.Cmd, error) { return c.shell(), nil }

// shell prepares the user's command, which finds the model in its environment.
func (t *turn) shell() *exec.Cmd {
	line := t.config.Command
	if len(t.config.Args) > 0 {
		line = strings.TrimSpace(line) + " " + proc.Quote(t.config.Args...)
	}
	cmd := proc.Shell(line)
	if t.config.Model != "" {
		cmd.Env = []string{"STINT_MODEL=" + t.config.Model}
	}
	return cmd
}

func (c *command) read(p []byte) {
	c.copyOut(p)
	c.stdout.write(p)
	if c.Progress != nil {
		c.report(lastLine(c.stdout.memory[max(0, len(c.stdout.memory)-1024):]))
	}
}

func (*command) readError([]byte) {}

// finished does not count an output that closes with nothing printed, since `agent >log` does that at its start.
func (c *command) finished(now time.Time) bool {
	if now.Sub(c.heard) < exitGrace || c.stdout.total == 0 {
		return false
	}
	if c.examined != c.stdout.total {
		c.examined = c.stdout.total
		c.stdout.view(func(kept []byte) { c.answered = endsWithAnswer(kept, c.Prompt) })
	}
	return c.answered || c.closed
}

// An answer has the members by which an agent's final message is known.
type answer struct{ Verdict, Changelog, Question, Phases json.RawMessage }

// endsWithAnswer reports whether an output ends with an answer, other than by echoing the prompt.
func endsWithAnswer(output []byte, prompt string) bool {
	output = bytes.TrimSpace(output)
	if prompt = strings.TrimSpace(prompt); prompt != "" && bytes.HasSuffix(output, []byte(prompt)) {
		return false
	}
	output = bytes.TrimRight(output, "` \t\r\n")
	start, end := lastObject(output)
	var a answer
	return end == len(output) && json.Unmarshal(output[start:end], &a) == nil &&
		len(a.Verdict)+len(a.Changelog)+len(a.Question)+len(a.Phases) > 0
}

// busy reports whether a gate runs, or the processes use a twentieth of a core, which is more than waiting takes.
func (c *command) busy(family *proc.Family) bool {
	var cpu time.Duration
	processes := family.Processes()
	for _, p := range processes {
		cpu += p.CPU
	}
	working := !c.sampled.IsZero() && cpu-c.cpu > max(time.Since(c.sampled)/20, 10*time.Millisecond)
	c.cpu = cpu
	c.sampled = time.Now()
	return working || c.gateAmong(processes)
}

// gateAmong reports whether one of some processes runs a gate.
func (t *turn) gateAmong(processes []proc.Process) bool {
	return slices.ContainsFunc(processes, func(p proc.Process) bool {
		return slices.ContainsFunc(t.gates(), func(gate string) bool { return runsGate(p.Args, gate) })
	})
}

// runsGate reports whether a process is a shell that was given the gate, or is one of the gate's commands.
// An interpreter may stand before the command, as in `/bin/sh ./check.sh`.
func runsGate(args []string, gate string) bool {
	if len(args) > 1 && args[len(args)-1] == gate {
		return true
	}
	parts, _ := splitCommands(gate)
	return slices.ContainsFunc(parts, func(part simpleCommand) bool {
		words := part.words
		for len(words) > 0 && strings.Contains(words[0], "=") {
			words = words[1:]
		}
		at := len(args) - len(words)
		return len(words) > 0 && at >= 0 && filepath.Base(args[at]) == filepath.Base(words[0]) &&
			slices.Equal(args[at+1:], words[1:])
	})
}

func (c *command) conclude(state *os.ProcessState) {
	c.stdout.view(func(kept []byte) {
		from := max(0, len(kept)-mostInMemory)
		if from > 0 {
			if start, end := lastObject(kept); start < end {
				from = min(from, start)
			}
		}
		c.outcome.Message = string(kept[from:])
	})
	printed, complaint := lastLine(c.stdout.memory), lastLine(c.stderr)
	code := 0
	if state != nil {
		code = state.ExitCode()
	}
	if code != 0 || !endsWithAnswer([]byte(c.outcome.Message), "") {
		for _, line := range []string{printed, complaint} {
			if ending := wellKnown(line); ending != "" {
				c.fail(ending, line)
			}
		}
	}
	if complaint == "" {
		complaint = printed
	}
	signalled := code < 0 || code > exitSignalled && code <= exitSignalled+lastSignal
	switch {
	case code == 0:
		c.end(record.Exited, "")
	case code == exitLimited:
		c.fail(record.Limited, complaint)
	case code == exitLoggedOut:
		c.fail(record.LoggedOut, complaint)
	case code == exitNotExecutable || code == exitNotFound ||
		!signalled && c.stdout.total == 0 && time.Since(c.started) < startTime:
		c.end(record.Unstarted, "%s", withCause("the command failed at its start ("+state.String()+")", complaint))
	default:
		c.end(record.Crashed, "%s", withCause("the command failed ("+state.String()+")", complaint))
	}
}
