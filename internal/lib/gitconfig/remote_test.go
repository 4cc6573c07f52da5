package gitconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stint/stint/internal/lib/git"
)

func TestRemotesResolveAsGitDoes(t *testing.T) {
	dir := t.TempDir()
	run := git.Runner{Dir: dir}
	if _, err := run.Run("init", "--quiet", "--bare"); err != nil {
		t.Fatal(err)
	}
	text := `[core]
	bare = true
[url "https://example.com/"]
	insteadOf = short:
[url "https://example.com/team/"]
	insteadOf = short:t/
[url "ssh://example.com/"]
	pushInsteadOf = https://example.com/
[remote "plain"]
	url = ../other.git
[remote "a.b"]
	url = short:t/app
[remote "by-ssh"]
	url = https://example.com/app
[remote "two"]
	url = https://example.com/app
	pushurl = short:one
	pushurl = https://example.com/two
`
	if err := os.WriteFile(filepath.Join(dir, "config"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	config, err := ReadFile(filepath.Join(dir, "config"))
	if got := strings.Join(config.RemoteNames(), " "); err != nil || got != "plain a.b by-ssh two" {
		t.Fatalf("the remotes are %q, %v", got, err)
	}
	for _, name := range config.RemoteNames() {
		fetch, _ := run.Run("remote", "get-url", name)
		push, _ := run.Run("remote", "get-url", "--push", "--all", name)
		if r := config.Remote(name); r.Fetch != fetch || strings.Join(r.Push, "\n") != push {
			t.Errorf("%s is %+v, and git has %q and %q", name, r, fetch, push)
		}
	}
}
