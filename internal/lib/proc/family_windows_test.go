package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestABatchFileIsNotGivenACommandAsAnArgument(t *testing.T) {
	shim := filepath.Join(t.TempDir(), "client.cmd")
	if err := os.WriteFile(shim, []byte("@echo off\r\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(exec.Command(shim, "a&&b")); err == nil || !strings.Contains(err.Error(), "is a batch file") {
		t.Errorf("got %v", err)
	}
}
