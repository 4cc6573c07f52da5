package buildinfo

import (
	"runtime/debug"
	"testing"
)

func TestABuildWithoutAStampHasWhatGoRecorded(t *testing.T) {
	const (
		path   = "example.com/stint/cmd/stint"
		pseudo = "v1.2.4-0.20270102150405-0123456789ab"
	)
	checkout := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "0123456789abcdef"}}
	for _, c := range []struct {
		name     string
		main     debug.Module
		settings []debug.BuildSetting
		want     Build
	}{
		{"a downloaded tag", debug.Module{Version: "v1.2.3", Sum: "h1:x"}, nil, Build{"v1.2.3", "unknown", path}},
		{"a downloaded commit", debug.Module{Version: pseudo, Sum: "h1:x"}, nil, Build{pseudo, "0123456", path}},
		{"a tagged checkout", debug.Module{Version: "v1.2.3"}, checkout, Build{"v1.2.3", "0123456", ""}},
		{"with edits", debug.Module{Version: pseudo + "+dirty"}, checkout, Build{pseudo + "+dirty", "0123456", ""}},
		{"files without git", debug.Module{Version: "(devel)"}, nil, Build{"dev", "unknown", ""}},
	} {
		if got := recorded(&debug.BuildInfo{Path: path, Main: c.main, Settings: c.settings}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
