package worktree

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stint/stint/workflow/record"
)

func FuzzPolicy(f *testing.F) {
	for _, path := range []string{".env", "./config/**/*.key", "../up", "/etc", "a/.git/config", "[", "{..,a}/x", ""} {
		f.Add([]byte(`{"farm_dir":"../farm","entries":[{"path":"` + path + `","strategy":" Copy","secret":true}]}`))
	}
	f.Add([]byte("\xef\xbb\xbf{\"entries\":null}\r\n"))
	root := f.TempDir()
	file := filepath.Join(root, PolicyFile)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(file, data, 0o666); err != nil {
			t.Fatal(err)
		}
		p, err := readPolicy(root)
		if err != nil {
			if record.CodeOf(err) != record.Invalid || !strings.Contains(err.Error(), PolicyFile) {
				t.Errorf("the refusal does not name the file as invalid: %v", err)
			}
			return
		}
		for _, e := range p.Entries {
			if !filepath.IsLocal(e.Path) || inGitDir(e.Path) || e.Secret && !p.marksSecret(e.Path) {
				t.Errorf("%+v was accepted", e)
			}
		}
		if !p.marksSecret("deep/"+credentials) || !p.skips(".git/config") {
			t.Errorf("%s overrides what no policy may", data)
		}
	})
}
