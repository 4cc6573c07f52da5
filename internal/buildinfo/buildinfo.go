// Package buildinfo holds what the linker stamps into the binary.
package buildinfo

// Set with -ldflags "-X".
var (
	Version = "dev"
	Commit  = "unknown"
)
