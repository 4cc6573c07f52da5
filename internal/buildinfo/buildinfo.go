// Package buildinfo holds what the linker stamps into the binary.
package buildinfo

// Set with -ldflags "-X".
var (
	Version = "dev" // a release's tag, such as v1.2.3
	Commit  = "unknown"
	// Source is the URL of the folder that holds the latest release's archives
	// and checksums.txt. Without one, stint cannot upgrade itself.
	Source = ""
)
