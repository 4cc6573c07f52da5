package run

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/workflow/record"
)

func readFile(t testing.TB, content string) (File, error) {
	t.Helper()
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, ".stint"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, SettingsFile), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadFile(root)
}

const twoVendors = `client = "claude"
model = "large"
timeout = "2h"
allow = ["make"]

[reviewer]
client = "codex"
timeout = "10m"
`

func TestRoleOverridesFlagsWhichOverrideTheFile(t *testing.T) {
	for _, row := range []struct {
		name, file          string
		flags               AgentChoices
		developer, reviewer string
		untrusted           int
	}{
		{"the file alone", twoVendors, AgentChoices{}, "claude large  2h0m0s [make]", "codex   10m0s [make]", 1},
		{"a flag's model", twoVendors, AgentChoices{Model: "small"}, "claude small  2h0m0s [make]", "codex   10m0s [make]", 1},
		{"a flag's client", twoVendors, AgentChoices{Client: client.Gemini}, "gemini   2h0m0s [make]", "codex   10m0s [make]", 1},
		{"a flag's command", `command = "theirs"`, AgentChoices{Command: "mine"}, "command  mine 1h0m0s []", "command  mine 1h0m0s []", 0},
		{"a flag's client drops the file's command", `command = "theirs"`, AgentChoices{Client: client.Codex}, "codex   1h0m0s []", "codex   1h0m0s []", 0},
		{"a command for acp", `client = "acp"`, AgentChoices{Command: "goose"}, "acp  goose 1h0m0s []", "acp  goose 1h0m0s []", 0},
		{"a file from Windows", "\ufeffclient = \"codex\"\r\n", AgentChoices{}, "codex   1h0m0s []", "codex   1h0m0s []", 0},
	} {
		t.Run(row.name, func(t *testing.T) {
			file, err := readFile(t, row.file)
			if err != nil {
				t.Fatal(err)
			}
			s, err := Resolve(file, Choices{AgentChoices: row.flags})
			if err != nil {
				t.Fatal(err)
			}
			for role, want := range map[record.AgentRole]string{record.DeveloperAgent: row.developer, record.ReviewerAgent: row.reviewer} {
				a := s.agent(role)
				got := fmt.Sprintf("%s %s %s %v %v", a.Client.Name, a.Client.Model, a.Client.Command, a.Timeout, a.Client.Allow)
				if got != want {
					t.Errorf("the %s has %q, want %q", role, got, want)
				}
			}
			if len(s.commands) != row.untrusted {
				t.Errorf("these need trust: %v", s.commands)
			}
		})
	}
}

func FuzzSettingsFile(f *testing.F) {
	f.Add(twoVendors)
	f.Add("jobs = 0\nbudget = nan\n[tester]\nstall = 5")
	f.Fuzz(func(t *testing.T, content string) {
		file, err := readFile(t, content)
		if err != nil {
			if code := record.CodeOf(err); code != record.Invalid {
				t.Fatalf("the code is %s: %v", code, err)
			}
			return
		}
		if s, err := Resolve(file, Choices{}); err != nil || s.Jobs < 1 || s.Attempts < 1 || !(s.Budget >= 0) {
			t.Fatalf("the settings are %+v: %v", s, err)
		}
	})
}
