package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

// These tests start only their own binary, so they run on every system.

const roleVariable = "PROC_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "parent":
		_, _ = io.ReadAll(os.Stdin) // until its family is known
		child := as("child")
		child.Stdout = os.Stdout
		_ = child.Start()
	case "child":
		fmt.Println("at work")
		for start := time.Now(); time.Since(start) < time.Minute; { //nolint:revive // it uses CPU time
		}
	case "echo":
		fmt.Printf("%q", os.Args[1:])
	default:
		os.Exit(m.Run())
	}
}

func as(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

func TestAnOrphanIsSeenAtWorkAndEndsWithItsFamily(t *testing.T) {
	t.Parallel()
	output, theirs, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	parent := as("parent")
	parent.Stdout = theirs
	input, err := parent.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	family, err := Start(parent)
	if err != nil {
		t.Fatal(err)
	}
	defer family.End(0)
	theirs.Close()
	input.Close()
	_ = parent.Wait()
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	for busy := false; !busy; time.Sleep(5 * time.Millisecond) {
		found := family.Processes()
		if len(found) == 0 {
			t.Fatal("the orphan was not seen to use CPU time")
		}
		busy = slices.ContainsFunc(found, func(p Process) bool { return p.CPU > 0 })
	}
	family.End(time.Second)
	closed := make(chan struct{})
	go func() {
		_, _ = io.ReadAll(output)
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(30 * time.Second):
		t.Error("the orphan still has the pipe")
	}
}

func TestQuotedWordsPassTheShellAsTheyAre(t *testing.T) {
	t.Parallel()
	words := []string{"plain", "two words", `C:\dir\file`, "a&b", "it's", `say "hi"`, ""}
	cmd := Shell(Quote(append([]string{os.Args[0]}, words...)...))
	cmd.Env = as("echo").Env
	if got, err := cmd.Output(); err != nil || string(got) != fmt.Sprintf("%q", words) {
		t.Errorf("got %s, %v", got, err)
	}
}
