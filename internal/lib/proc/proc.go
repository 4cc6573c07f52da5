// Package proc starts a process so that all its descendants can be found, and ends them.
package proc

import (
	"crypto/rand"
	"os/exec"
	"strconv"
	"time"
)

// A Mark is inherited, through the environment, by every descendant of a process.
type Mark string

// NewMark returns a mark that no process has yet.
func NewMark() Mark {
	// Digits only: random letters could spell KEY, and some programs drop such a variable.
	digits := []byte(rand.Text())
	for i, c := range digits {
		digits[i] = '0' + c%10
	}
	return Mark(string(digits) + "_" + strconv.FormatInt(clock(), 10))
}

// Env returns the mark as NAME=value. The name holds the mark, so that nested marks add up.
func (m Mark) Env() string { return "PROC_MARK_" + string(m) + "=1" }

// End ends every process that carries the mark and all their descendants, but never the caller.
// They get SIGTERM, and SIGKILL after grace. It returns as soon as none is left.
//
// On Windows it does nothing: there a [Family] ends with the process that started it.
func (m Mark) End(grace time.Duration) { (&Family{mark: m}).End(grace) }

// A Family is a process and its descendants. It is for one goroutine at a time.
type Family struct {
	mark Mark
	members
}

// A Process is a living member of a [Family].
type Process struct {
	Args []string
	// CPU includes the time of the children that it has waited for.
	CPU time.Duration
}

// Start starts a command with a new mark, and detached. The caller must wait for the command, and end the family.
func Start(cmd *exec.Cmd) (*Family, error) {
	if err := checkArguments(cmd); err != nil {
		return nil, err
	}
	f := &Family{mark: NewMark()}
	cmd.Env = append(cmd.Environ(), f.mark.Env())
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	f.add(cmd.Process.Pid)
	return f, nil
}
