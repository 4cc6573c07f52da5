// Package buildinfo tells which build of stint is running.
package buildinfo

import (
	"regexp"
	"runtime/debug"
)

// The values of a build that knows no better.
const (
	noVersion = "dev"
	noCommit  = "unknown"
)

// Set with -ldflags "-X", which go install does not do. Use [Read] for the first two.
var (
	Version = noVersion // a release's tag, such as v1.2.3
	Commit  = noCommit
	// Source is the URL of the folder that holds the latest release's archives
	// and checksums.txt. Without one, stint cannot upgrade itself.
	Source = ""
)

// A Build describes a binary.
type Build struct {
	Version, Commit string
	// Package is the path that "go install PATH@VERSION" was given, if that made the binary.
	Package string
}

// Read returns what the linker stamped into the running binary, or else what the go command recorded there.
func Read() Build {
	if info, ok := debug.ReadBuildInfo(); ok && Version == noVersion {
		return recorded(info)
	}
	return Build{Version: Version, Commit: Commit}
}

func recorded(info *debug.BuildInfo) Build {
	const shortHash = 7
	build := Build{Version: noVersion, Commit: noCommit}
	if version := info.Main.Version; version != "" && version != "(devel)" {
		build.Version = version
	}
	if info.Main.Sum != "" { // only a downloaded module has a checksum
		build.Package = info.Path
	}
	// A downloaded module has no repository, but a pseudo-version ends with its commit.
	commit := CommitIn(build.Version)
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		}
	}
	if len(commit) >= shortHash {
		build.Commit = commit[:shortHash]
	}
	return build
}

// CommitIn returns the commit that a pseudo-version names, or "" for any other version. Go gives such a version
// to a commit without a tag: v1.2.4-0.20270102150405-0123456789ab.
func CommitIn(version string) string {
	if match := regexp.MustCompile(`[-.]\d{14}-([0-9a-f]{12})(\+|$)`).FindStringSubmatch(version); match != nil {
		return match[1]
	}
	return ""
}
