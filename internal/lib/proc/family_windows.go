package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/stint/stint/internal/lib/lists"
)

// Detach gives a command a hidden console of its own, so that Ctrl-C does not reach it.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
}

// Shell prepares a command line for the system's shell.
func Shell(command string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	return cmd
}

// Quote makes each of some words one word of the system's shell. cmd.exe still expands %NAME% in it.
func Quote(words ...string) string {
	return strings.Join(lists.Map(words, func(word string) string {
		if escaped := syscall.EscapeArg(word); strings.HasPrefix(escaped, `"`) || !strings.ContainsAny(word, "&|<>^()") {
			return escaped
		}
		return `"` + word + `"`
	}), " ")
}

// checkArguments refuses to give a batch file, such as npm installs, what cmd.exe would run or expand. Windows
// starts one through that shell, and Go's quoting is not the shell's.
func checkArguments(cmd *exec.Cmd) error {
	if !slices.Contains([]string{".cmd", ".bat"}, strings.ToLower(filepath.Ext(cmd.Path))) {
		return nil
	}
	for _, arg := range cmd.Args[1:] {
		if strings.ContainsAny(arg, "%&|<>^\r\n") {
			return fmt.Errorf("%s is a batch file, which would misread %.80q; install an .exe, or use WSL", cmd.Path, arg)
		}
	}
	return nil
}

func clock() int64 { return 0 }

// members is a job object, whose processes the system ends when its handle closes.
type members struct {
	job windows.Handle
	// first is kept open, so that its pid is not reused.
	first windows.Handle
	pid   int
}

func (m *members) add(pid int) {
	first, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return
	}
	m.first = first
	m.pid = pid
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil || windows.AssignProcessToJobObject(job, first) != nil {
		_ = windows.CloseHandle(job)
		return
	}
	m.job = job
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Its times are in units of 100 ns.
type accounting struct {
	user, kernel int64
	_            [2]int64
	_            [4]uint32
}

// Processes returns the whole family as one process, without arguments.
func (f *Family) Processes() []Process {
	var used accounting
	err := windows.QueryInformationJobObject(f.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&used)), uint32(unsafe.Sizeof(used)), nil)
	if err != nil {
		return nil
	}
	return []Process{{CPU: time.Duration(used.user+used.kernel) * 100}}
}

// End ends the members at once, since Windows has no way to ask them.
func (f *Family) End(time.Duration) {
	if f.first == 0 {
		return
	}
	if f.job == 0 {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(f.pid)).Run() // it may have gone
	} else {
		_ = windows.TerminateJobObject(f.job, 1)
		_ = windows.CloseHandle(f.job)
	}
	_ = windows.CloseHandle(f.first)
	f.members = members{}
}
