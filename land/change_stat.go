package land

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/workflow"
)

// CommitNamed returns the full name of the commit that a revision names in the
// repository's worktree, or "" if it names none.
func CommitNamed(repo *gitstore.Repo, revision string) string {
	name, _ := gitIn(repo).Run("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return name
}

// gitIn runs git at the root of a work tree, or in the git directory of a repository that has none.
func gitIn(repo *gitstore.Repo) git.Runner {
	if repo.WorkTree == "" {
		return repo.Git()
	}
	return git.Runner{Dir: repo.WorkTree, Env: []string{"GIT_DIR=" + repo.GitDir, "GIT_WORK_TREE=" + repo.WorkTree, "GIT_OPTIONAL_LOCKS=0"}}
}

// ChangesSince lists how a work tree differs from a commit: what was committed
// since, what is staged or not, and the new files that git does not ignore. An
// empty base is a repository with no files.
func ChangesSince(repo *gitstore.Repo, base string) (changes []workflow.FileChange, err error) {
	run := gitIn(repo)
	if base == "" {
		if base, err = run.Run("hash-object", "-t", "tree", "--stdin"); err != nil {
			return nil, workflow.Unavailable.Wrap(err)
		}
	}
	tracked, err := run.Run("diff-index", "--numstat", "-z", "--find-renames", base, "--")
	if err != nil {
		return nil, workflow.Unavailable.Wrap(err)
	}
	untracked, err := run.Run("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, workflow.Unavailable.Wrap(err)
	}
	changes = parseNumstat(tracked)[""]
	for path := range strings.FieldsFuncSeq(untracked, func(r rune) bool { return r == 0 }) {
		change, err := measureNewFile(repo.WorkTree, path)
		if err != nil {
			return nil, workflow.Unavailable.Wrap(err)
		}
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b workflow.FileChange) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

// measureNewFile counts lines as git will once the file is added.
func measureNewFile(root, path string) (workflow.FileChange, error) {
	change, name := workflow.FileChange{Path: strings.TrimSuffix(path, "/")}, filepath.Join(root, path)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		change.Additions = 1 // a link, or a repository of its own
		return change, err
	}
	f, err := os.Open(name)
	if err != nil {
		return change, err
	}
	defer f.Close()
	chunk, lastByte := make([]byte, 8000), byte('\n')
	for first := true; ; first = false {
		n, err := f.Read(chunk)
		if change.Binary = first && bytes.IndexByte(chunk[:n], 0) >= 0; change.Binary || err == io.EOF {
			break
		}
		if err != nil {
			return change, err
		}
		change.Additions, lastByte = change.Additions+bytes.Count(chunk[:n], []byte("\n")), chunk[n-1]
	}
	if lastByte != '\n' {
		change.Additions++
	}
	return change, nil
}

// parseNumstat reads the output of --numstat -z, by the commit that heads each
// part. What comes before any commit is under "".
func parseNumstat(out string) map[string][]workflow.FileChange {
	changes, commit := map[string][]workflow.FileChange{}, ""
	for fields := strings.Split(out, "\x00"); len(fields) > 0; fields = fields[1:] {
		parts := strings.SplitN(fields[0], "\t", 3)
		if len(parts) < 3 {
			commit = fields[0]
			continue
		}
		change := workflow.FileChange{Path: parts[2], Binary: parts[0] == "-"}
		change.Additions, _ = strconv.Atoi(parts[0]) // a binary file has no lines
		change.Deletions, _ = strconv.Atoi(parts[1])
		if change.Path == "" && len(fields) > 2 {
			change.From, change.Path, fields = fields[1], fields[2], fields[2:]
		}
		changes[commit] = append(changes[commit], change)
	}
	return changes
}
