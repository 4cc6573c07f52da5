//go:build unix

package shell_test

import (
	"math/rand/v2"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/workflow/record"
)

func TestEachScopeTokenReachesTheShellAsOneWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("a- \t\n'\"`$\\!#~*?[]{},()<>|&;=%+@é")
	scope := make([]string, 2000)
	for i := range scope {
		for range 1 + random.IntN(4) {
			scope[i] += string(alphabet[random.IntN(len(alphabet))])
		}
	}
	for _, template := range []string{`printf '%s\0' {scope}`, `printf '%s\0' "{scope}"`, `printf '%s\0' '{scope}'`} {
		command, err := shell.Expand(template, scope)
		if err != nil {
			t.Fatal(err)
		}
		shell := exec.Command("sh", "-c", command)
		shell.Dir = t.TempDir()
		out, err := shell.Output()
		words := strings.Split(string(out), "\x00")
		if err != nil || len(words) != len(scope)+1 {
			t.Fatalf("%s: %d words, %v", template, len(words), err)
		}
		for i, token := range scope {
			if path.Clean(words[i]) != token || words[i][0] == '-' {
				t.Errorf("%s: %q arrived as %q", template, token, words[i])
			}
		}
	}
}

func FuzzExpand(f *testing.F) {
	for _, seed := range []string{
		"src/db", "-rf", "a b", "$(echo a)", "'\"`", "#x", "~", "**/*.go", "{scope}", "a\nb", "./-x/", " ", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, token string) {
		for _, template := range []string{"run {scope} end", `run "{scope}" end`, "run '{scope}' end"} {
			command, err := shell.Expand(template, []string{token})
			if err != nil {
				t.Fatal(err)
			}
			words, err := shellquote.Split(command)
			if err != nil || len(words) != 3 || path.Clean(words[1]) != path.Clean(record.CleanScope(token)) ||
				strings.HasPrefix(words[1], "-") {
				t.Errorf("%q became %s: %q, %v", token, command, words, err)
			}
		}
	})
}
