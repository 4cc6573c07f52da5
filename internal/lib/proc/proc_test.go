//go:build linux

package proc

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// launch runs a script that prints some pids, one a line, and returns them. The test's end kills what is left.
func launch(t *testing.T, script string, count int, start func(*exec.Cmd) error) (*exec.Cmd, []identity) {
	t.Helper()
	cmd := Shell(script)
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	cmd.Stdout = w
	if err := start(cmd); err != nil {
		t.Fatal(err)
	}
	w.Close()
	var started []identity
	for lines := bufio.NewScanner(r); len(started) < count && lines.Scan(); {
		pid, _ := strconv.Atoi(lines.Text())
		if e, alive := lookUp(pid); alive {
			started = append(started, e.identity)
		}
	}
	t.Cleanup(func() {
		for _, id := range started {
			_ = id.signal(syscall.SIGKILL)
		}
		_ = cmd.Wait()
	})
	if len(started) != count {
		t.Fatalf("%d of %d processes started", len(started), count)
	}
	return cmd, started
}

func with(marks ...Mark) func(*exec.Cmd) error {
	return func(cmd *exec.Cmd) error {
		for _, m := range marks {
			cmd.Env = append(cmd.Environ(), m.Env())
		}
		Detach(cmd)
		return cmd.Start()
	}
}

func living(id identity) bool {
	e, alive := lookUp(id.pid)
	return alive && e.identity == id
}

const sleeper = `sh -c 'echo $$; exec sleep 600'`

func TestEndFindsEveryDescendantAndNoStranger(t *testing.T) {
	t.Parallel()
	run, attempt, other := NewMark(), NewMark(), NewMark()
	_, ours := launch(t, `(setsid `+sleeper+` &); (env -i `+sleeper+` &); env -i setsid `+sleeper+` &
		env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' & echo $$; wait`, 5, with(run, attempt))
	_, strangers := launch(t, sleeper, 1, with(other))
	run.End(50 * time.Millisecond)
	if at := slices.IndexFunc(ours, living); at >= 0 {
		t.Errorf("process %d of %v is left", at, ours)
	}
	if !living(strangers[0]) {
		t.Error("a stranger was ended")
	}
}

func TestEndAsksFirstAndDoesNotWaitOutTheGrace(t *testing.T) {
	t.Parallel()
	m := NewMark()
	cmd, _ := launch(t, `trap 'exit 7' TERM; `+sleeper+` & wait`, 1, with(m))
	m.End(time.Hour)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 7 {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
}

func TestAFamilyHasWhatIsLeftInItsSession(t *testing.T) {
	t.Parallel()
	var family *Family
	cmd, ours := launch(t, `env -i `+sleeper+` &`, 1, func(cmd *exec.Cmd) (err error) {
		family, err = Start(cmd)
		return err
	})
	_ = cmd.Wait()
	if found := family.Processes(); len(found) != 1 {
		t.Errorf("found %v", found)
	}
	if family.End(time.Second); living(ours[0]) {
		t.Error("it is left")
	}
}

// The child is still forking and executing when its parent has gone.
func TestEndFindsADaemonThatIsJustStarting(t *testing.T) {
	t.Parallel()
	for range 100 {
		m := NewMark()
		cmd := Shell(`setsid sh -c 'setsid sleep 600 &' &`)
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd.Stdout = w
		if err := with(m)(cmd); err != nil {
			t.Fatal(err)
		}
		w.Close()
		_ = cmd.Wait()
		m.End(time.Second)
		_ = r.SetReadDeadline(time.Now().Add(10 * time.Second))
		_, err = r.Read(make([]byte, 1))
		r.Close()
		if os.IsTimeout(err) {
			m.End(0)
			t.Fatal("a process still has the pipe")
		}
	}
}

func TestASignalSparesAProcessThatReusedThePid(t *testing.T) {
	t.Parallel()
	_, started := launch(t, sleeper, 1, with())
	earlier := identity{pid: started[0].pid, started: started[0].started - 1}
	if err := earlier.signal(syscall.SIGKILL); err == nil {
		t.Error("the signal was sent")
	}
}

func TestEndSparesItsCaller(t *testing.T) {
	if m := os.Getenv("MARK_TO_END"); m != "" {
		Mark(m).End(0)
		return
	}
	m := NewMark()
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), m.Env(), "MARK_TO_END="+string(m))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func BenchmarkEndWithNothingLeft(b *testing.B) {
	m := NewMark()
	for b.Loop() {
		m.End(time.Second)
	}
}
