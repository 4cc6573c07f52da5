package proc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/stint/stint/internal/lib/lists"
)

// zombie is SZOMB of sys/proc.h.
const zombie = 5

// clock returns the microseconds since 1970, less a minute in case the time is set back.
func clock() int64 { return time.Now().Add(-time.Minute).UnixMicro() }

// processesSince returns the living processes that started at or after a [clock].
func processesSince(since int64, examine func(entry) marking) []candidate {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	var table []candidate
	for i := range all {
		if e, alive := entryOf(&all[i]); alive && e.started >= since {
			table = append(table, candidate{entry: e, marking: examine(e)})
		}
	}
	return table
}

func lookUp(pid int) (e entry, alive bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return entryOf(info)
}

// entryOf leaves out the CPU time, which sysctl does not give.
func entryOf(info *unix.KinfoProc) (e entry, alive bool) {
	pid := int(info.Proc.P_pid)
	session, err := unix.Getsid(pid)
	return entry{
		identity: identity{pid: pid, started: info.Proc.P_starttime.Nano() / 1000},
		parent:   int(info.Eproc.Ppid),
		group:    int(info.Eproc.Pgid),
		session:  session,
	}, err == nil && info.Proc.P_stat != zombie
}

// startOf returns the arguments of a process and its environment, in which a NUL ends each variable.
func startOf(pid int) (args []string, env string) {
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil, ""
	}
	count := int(binary.NativeEndian.Uint32(raw))
	_, rest, _ := bytes.Cut(raw[4:], []byte{0}) // after the program's path
	parts := strings.SplitN(strings.TrimLeft(string(rest), "\x00"), "\x00", count+1)
	return parts[:len(parts)-1], parts[len(parts)-1]
}

func markingOf(e entry, m Mark) marking {
	switch _, env := startOf(e.pid); {
	case strings.Contains(env, m.Env()+"\x00"):
		return marked
	case strings.Trim(env, "\x00") == "":
		return hidden
	}
	return unmarked
}

// withCPU asks ps for the CPU times. Without an answer they stay zero, and the processes look idle.
func withCPU(entries []entry) []entry {
	if len(entries) == 0 {
		return nil
	}
	pids := lists.Map(entries, func(e entry) string { return strconv.Itoa(e.pid) })
	listing, _ := exec.Command("/bin/ps", "-S", "-o", "pid=", "-o", "time=", "-p", strings.Join(pids, ",")).Output()
	times := parseTimes(string(listing))
	for i, e := range entries {
		entries[i].cpu = times[e.pid]
	}
	return entries
}

func arguments(pid int) []string {
	args, _ := startOf(pid)
	return args
}

// parseTimes reads lines of a pid and a time, such as "312 75:02.31", which is in minutes and seconds.
func parseTimes(listing string) map[int]time.Duration {
	times := map[int]time.Duration{}
	for line := range strings.Lines(listing) {
		var pid, minutes int
		var seconds float64
		if _, err := fmt.Sscanf(line, "%d %d:%f", &pid, &minutes, &seconds); err == nil {
			times[pid] = time.Duration(minutes)*time.Minute + time.Duration(seconds*float64(time.Second))
		}
	}
	return times
}
