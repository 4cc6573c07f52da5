package checkout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
)

// A Status is what git status says of a work tree.
type Status struct {
	// Lines are those of --porcelain=v2. A submodule has one only if it is at another commit.
	Lines []string
	// Edited lists the submodules that have uncommitted edits or untracked files.
	Edited []string
}

// ReadStatus reads the work tree at top, of the clone at commonDir.
//
// Left alone, git status would start itself in each submodule, and there run the programs that its settings
// name. Whoever can write the work tree can write those, so git is given only the settings inside commonDir.
func ReadStatus(commonDir, gitDir, top string, flags ...string) (Status, error) {
	return readStatus(commonDir, pinned(gitDir, top), flags...)
}

// pinned runs git on a work tree, whatever the .git in it says.
func pinned(gitDir, top string) git.Runner {
	return git.Runner{Dir: top}.WithEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+top)
}

func readStatus(commonDir string, run git.Runner, flags ...string) (status Status, _ error) {
	out, err := run.Run(append([]string{
		"--no-optional-locks", "status", "--porcelain=v2", "-z",
		"--untracked-files=all", "--ignore-submodules=dirty", "--no-renames",
	}, flags...)...)
	if err != nil {
		return status, err
	}
	status.Lines = Fields(out)
	out, err = run.Run("ls-files", "-z", "--stage")
	for line := range strings.SplitSeq(out, "\x00") {
		entry, path, _ := strings.Cut(line, "\t")
		if !IsSubmodule(entry) || slices.Contains(status.Edited, path) {
			continue
		}
		edited, err := hasEdits(commonDir, filepath.Join(run.Dir, path))
		if err != nil {
			return status, err
		}
		if edited {
			status.Edited = append(status.Edited, path)
		}
	}
	return status, err
}

// hasEdits reports whether a submodule's files differ from its own HEAD.
func hasEdits(commonDir, dir string) (bool, error) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !populated(dir) {
		return false, nil
	}
	repo, err := gitstore.RepoAt(dir)
	if err != nil {
		return false, err
	}
	run := pinned(repo.GitDir, dir)
	if inside, err := filepath.Rel(commonDir, repo.GitDir); err != nil || !filepath.IsLocal(inside) {
		scratch, err := os.MkdirTemp("", "stint-submodule")
		if err != nil {
			return false, err
		}
		defer os.RemoveAll(scratch)
		if run, err = withoutSettings(repo, dir, disk.Dir{Path: scratch}); err != nil {
			return false, err
		}
	}
	status, err := readStatus(commonDir, run)
	return len(status.Edited)+len(status.Lines) > 0, err
}

// withoutSettings fills a git directory that has a repository's HEAD, index and objects, and of its settings
// only those that say how to compare files. It returns a runner of that on the files in top.
func withoutSettings(repo *gitstore.Repo, top string, gitDir disk.Dir) (git.Runner, error) {
	config, err := repo.Config()
	if err != nil {
		return git.Runner{}, err
	}
	format := "--object-format=sha1"
	if config.Get("extensions.objectformat") == "sha256" {
		format = "--object-format=sha256"
	}
	run := pinned(gitDir.Path, top)
	if _, err := run.Run("init", "--quiet", "--template=", format); err != nil {
		return run, err
	}
	for _, key := range []string{"core.filemode", "core.symlinks", "core.ignorecase", "core.autocrlf", "core.eol"} {
		if value, set := config.Lookup(key); set {
			if _, err := run.Run("config", "--", key, value); err != nil {
				return run, err
			}
		}
	}
	if head, err := inRepository(top, "rev-parse", "--verify", "--quiet", "HEAD"); err == nil { // it may have no commit
		if err := gitDir.Replace("HEAD", []byte(head+"\n")); err != nil {
			return run, err
		}
	}
	if excluded, err := os.ReadFile(filepath.Join(repo.CommonDir, "info", "exclude")); err == nil {
		if err := gitDir.Sub("info").Replace("exclude", excluded); err != nil {
			return run, err
		}
	}
	return run.WithEnv("GIT_INDEX_FILE="+filepath.Join(repo.GitDir, "index"),
		"GIT_OBJECT_DIRECTORY="+filepath.Join(repo.CommonDir, "objects")), nil
}
