package transport

import "os/exec"

// stopGently does nothing: Windows has no signal that would let git clean up.
func stopGently(*exec.Cmd, bool) {}
