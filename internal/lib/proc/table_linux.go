package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of the times in /proc.
const tick = 10 * time.Millisecond

// The fields of /proc/PID/stat, numbered as in proc(5).
const (
	statState     = 3
	statParent    = 4
	statGroup     = 5
	statSession   = 6
	statUserTime  = 14 // then the system's time, and the children's two
	statThreads   = 20
	statStarted   = 22
	statSize      = 23
	statCodeStart = 26
	statEnvStart  = 50
	statEnvEnd    = 51
)

// clock returns the ticks since boot.
func clock() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &now) // zero only makes the search longer
	return now.Nano() / int64(tick)
}

// processesSince returns the living processes that started at or after a [clock].
func processesSince(since int64, examine func(entry) marking) []candidate {
	var table []candidate
	seen := map[int]bool{}
	// A process that went while the table was read may have left a child that the listing missed.
	for again, rounds := true, 0; again && rounds < 5; rounds++ {
		again = false
		for _, pid := range pids() {
			if seen[pid] {
				continue
			}
			seen[pid] = true
			e, alive := lookUp(pid)
			if e.pid != 0 && e.started < since {
				continue
			}
			if alive {
				c := candidate{entry: e, marking: examine(e)}
				table = append(table, c)
				alive = c.marking == marked || readStat(pid).number(statSize) != 0
			}
			again = again || !alive
		}
	}
	return table
}

func pids() []int {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	all := make([]int, 0, len(names))
	for _, name := range names {
		if name[0] <= '9' {
			pid, _ := strconv.Atoi(name)
			all = append(all, pid)
		}
	}
	return all
}

// A stat holds the fields of /proc/PID/stat by their numbers. All are empty if the process has gone.
type stat [statEnvEnd + 1]string

func readStat(pid int) (s stat) {
	var buffer [1024]byte
	line := read(pid, "stat", buffer[:])
	at := statState
	for field := range strings.FieldsSeq(string(line[bytes.LastIndexByte(line, ')')+1:])) { // after the name
		if at < len(s) {
			s[at] = field
		}
		at++
	}
	return s
}

func (s stat) number(field int) int64 {
	n, _ := strconv.ParseInt(s[field], 10, 64)
	return n
}

func lookUp(pid int) (e entry, alive bool) {
	s := readStat(pid)
	if s[statStarted] == "" {
		return entry{}, false
	}
	e = entry{
		identity: identity{pid: pid, started: s.number(statStarted)},
		parent:   int(s.number(statParent)),
		group:    int(s.number(statGroup)),
		session:  int(s.number(statSession)),
	}
	for i := range 4 {
		e.cpu += time.Duration(s.number(statUserTime+i)) * tick
	}
	return e, s[statState] != "Z" && s[statState] != "X" || s.number(statThreads) > 1
}

// withCPU has nothing to add, since [lookUp] reads the times.
func withCPU(entries []entry) []entry { return entries }

func markingOf(e entry, m Mark) marking {
	if carries(e, m) {
		return marked
	}
	return unmarked
}

func carries(e entry, m Mark) bool {
	var buffer [16 << 10]byte
	for range 500 {
		if env := read(e.pid, "environ", buffer[:]); env == nil || len(env) > 0 {
			return bytes.Contains(env, []byte(m.Env()+"\x00"))
		}
		// The environment also reads as empty in the middle of an exec.
		s := readStat(e.pid)
		if s.number(statSize) == 0 || s.number(statCodeStart) != 0 && s[statEnvStart] == s[statEnvEnd] {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return false
}

func arguments(pid int) []string {
	return strings.Split(strings.TrimRight(string(read(pid, "cmdline", make([]byte, 1024))), "\x00"), "\x00")
}

// read returns a file of a process, in the buffer if it fits, or nil. It takes a third of
// the system calls of [os.ReadFile].
func read(pid int, name string, buffer []byte) []byte {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	for {
		n, err := unix.Pread(fd, buffer, 0)
		if err != nil {
			return nil
		}
		if n < len(buffer) {
			return buffer[:n]
		}
		buffer = make([]byte, 4*len(buffer))
	}
}
