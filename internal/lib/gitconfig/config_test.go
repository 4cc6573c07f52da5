package gitconfig

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stint/stint/internal/lib/git"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp makes a home directory with the given files and a repository, whose git directory it returns.
func setUp(t *testing.T, files map[string]string) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "0")
	t.Setenv("GIT_CONFIG_SYSTEM", filepath.Join(home, "system"))
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	must(t, os.Unsetenv("GIT_CONFIG_GLOBAL"))
	_, err = git.Runner{Dir: home}.Run("init", "--quiet", "--initial-branch=team/login", "Work/app")
	must(t, err)
	for name, text := range files {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(text), 0o666))
	}
	return filepath.Join(home, "Work/app/.git")
}

func TestReadsWhatGitReads(t *testing.T) {
	global := "\ufeff; comment\r\n[User] Name = \" A # B \" C  D ; why\r\n" +
		"[alias]\n\tlg = log --format=\\\"%h\\t%s\\\" \\\n  --all\n\talone\n\tempty =\n" +
		"[old.Style]\nk=v\n[sub \"Ca\\\"se.d\"]\nk = 1\n[include]\npath = missing\npath = ~/more/one\n"
	for _, condition := range []string{
		"gitdir:~/Work/", "gitdir:~/work/", "gitdir/i:~/work/", "gitdir:app/", "gitdir:./Work/*/.git", "gitdir:~/Work",
		"gitdir:~/Work/app/.git/", "gitdir:{Work,x}/", "onbranch:team/", "onbranch:team", "onbranch:*/login",
		"hasconfig:remote.*.url:https://example.com/**", "hasconfig:remote.*.url:https://example.com/*",
	} {
		global += "[includeIf \"" + condition + "\"]\npath = more/two\n"
	}
	gitDir := setUp(t, map[string]string{
		"system":             "[user]\nemail = system\n",
		".config/git/config": "[user]\nemail = xdg",
		".gitconfig":         global,
		"more/one":           "[include]\npath = two\n[user]\nemail = one\n",
		"more/two":           "[user]\nemail = two\n",
		"Work/app/.git/config": "[core]\nrepositoryformatversion = 1\n[extensions]\nworktreeConfig\n" +
			"[remote \"origin\"]\nurl = https://example.com/team/app\n",
		"Work/app/.git/config.worktree": "[user]\nemail = worktree\n",
	})
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "Url.Base.insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", "short:")
	want, err := askGit(gitDir)
	must(t, err)
	got, err := readScopes(gitDir, gitDir)
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" || got.Get("user.email") != "worktree" {
		t.Errorf("-git +ours:\n%s", diff)
	}
}

func TestLeavesTheUnusualToGit(t *testing.T) {
	gitDir := setUp(t, nil)
	t.Setenv("GIT_CONFIG_PARAMETERS", "'user.email'='given'")
	config, err := Read(gitDir, gitDir)
	must(t, err)
	if got := config.Get("user.email"); got != "given" {
		t.Errorf("user.email is %q", got)
	}
}

func TestRefusesWhatGitRefuses(t *testing.T) {
	for _, text := range []string{"[a", "[a \"b", "[a]\nk = \"v", "[a]\nk = \\q", "[a]\n= v", "[include]\npath = .gitconfig"} {
		gitDir := setUp(t, map[string]string{".gitconfig": text})
		if _, err := Read(gitDir, gitDir); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
