//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"
)

// killWait is how long a killed process may take to go. One that hangs in the kernel never does.
const killWait = 5 * time.Second

// Detach gives a command a session of its own: it has no terminal, and Ctrl-C does not reach it.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	cmd.SysProcAttr.Setpgid = false // a session is a group too, and asking for both fails
}

// Shell prepares a command line for the system's shell.
func Shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", "--", command) }

// Quote makes each of some words one word of the system's shell.
func Quote(words ...string) string { return shellquote.Join(words...) }

// checkArguments accepts all, since they reach a program as they are.
func checkArguments(*exec.Cmd) error { return nil }

// made returns the [clock] at which the mark was made. No older process can carry it.
func (m Mark) made() int64 {
	_, digits, _ := strings.Cut(string(m), "_")
	at, _ := strconv.ParseInt(digits, 10, 64)
	return at
}

// An identity tells a process from a later one with the same pid.
type identity struct {
	pid     int
	started int64 // by [clock]
}

// An entry is a row of the system's process table.
type entry struct {
	identity
	parent, group, session int
	cpu                    time.Duration
}

// members is what earlier searches found. It finds those that have cleared their
// environment, even after their parent has gone.
type members struct {
	known map[identity]bool
	// leaders has the pids of members. A session or a group with such an id is the family's.
	// The system does not reuse the pid while either has a process.
	leaders map[int]bool
}

func (m *members) add(pid int) { m.leaders = map[int]bool{pid: true} }

// find returns the living members.
func (f *Family) find() []entry {
	return f.among(processesSince(f.mark.made(), func(e entry) marking {
		if f.known[e.identity] {
			return marked
		}
		return markingOf(e, f.mark)
	}))
}

// among picks the members from a process table, and remembers them.
func (m *members) among(table []candidate) []entry {
	self := os.Getpid()
	known, pids, groups, leaders := map[identity]bool{}, map[int]bool{}, map[int]bool{}, map[int]bool{}
	ours := func(id int) bool { return pids[id] || m.leaders[id] }
	belongs := func(c candidate) bool {
		return c.marking == marked || pids[c.parent] || ours(c.group) || ours(c.session) ||
			c.marking == hidden && groups[c.group]
	}
	var found []entry
	for before := -1; before < len(found); {
		before = len(found)
		for _, e := range table {
			if pids[e.pid] || e.pid == self || !belongs(e) {
				continue
			}
			found = append(found, e.entry)
			known[e.identity] = true
			pids[e.pid] = true
			groups[e.group] = true
		}
	}
	for _, e := range found {
		leaders[e.group] = ours(e.group)
		leaders[e.session] = ours(e.session)
	}
	m.known = known
	m.leaders = leaders
	return found
}

// A candidate is a process that is young enough to be a member.
type candidate struct {
	entry
	marking marking
}

// A marking is what a process's environment says of a mark.
type marking int

const (
	unmarked marking = iota
	marked
	// hidden is for Apple's own programs, such as /bin/sh, whose environment macOS shows to nobody. One is
	// a member if it shares its process group with a member, as a shell does with the command that it runs.
	hidden
)

// Processes returns the living members.
func (f *Family) Processes() []Process {
	var all []Process
	for _, e := range withCPU(f.find()) {
		all = append(all, Process{Args: arguments(e.pid), CPU: e.cpu})
	}
	return all
}

// End ends the members as [Mark.End] does, and also whatever is left in the first one's session.
func (f *Family) End(grace time.Duration) {
	start := time.Now()
	asked, foreign := map[identity]bool{}, map[identity]bool{}
	for pause := time.Millisecond; time.Since(start) < grace+killWait; pause = min(2*pause, 50*time.Millisecond) {
		left := false
		for _, e := range f.find() {
			var err error
			switch {
			case foreign[e.identity]:
				continue
			case time.Since(start) >= grace:
				err = e.signal(syscall.SIGKILL)
			case !asked[e.identity]:
				err = e.signal(syscall.SIGTERM)
			}
			asked[e.identity] = true
			foreign[e.identity] = errors.Is(err, syscall.EPERM)
			left = true
		}
		if !left {
			return
		}
		time.Sleep(pause)
	}
}

// signal signals a process, unless its pid has gone to another.
func (id identity) signal(signal syscall.Signal) error {
	process, err := os.FindProcess(id.pid) // on Linux a pidfd, so the check below cannot go stale
	if err != nil {
		return err
	}
	defer func() { _ = process.Release() }()
	if now, alive := lookUp(id.pid); !alive || now.identity != id {
		return os.ErrProcessDone
	}
	return process.Signal(signal)
}
