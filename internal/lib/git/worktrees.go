package git

import (
	"os"
	"path/filepath"
	"strings"
)

// LinkedTrees maps the git directory of each linked worktree to where its files should be. It starts no process.
func LinkedTrees(commonDir string) map[string]string {
	tops := map[string]string{}
	entries, _ := os.ReadDir(filepath.Join(commonDir, "worktrees")) // a clone need not have any
	for _, entry := range entries {
		gitDir := filepath.Join(commonDir, "worktrees", entry.Name())
		pointer, err := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		if err != nil {
			continue
		}
		top := filepath.Dir(strings.TrimRight(string(pointer), "\r\n"))
		if !filepath.IsAbs(top) {
			top = filepath.Join(gitDir, top)
		}
		tops[gitDir] = top
	}
	return tops
}
