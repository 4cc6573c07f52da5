package gitstore

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
)

// ErrNoRepository reports that there is no git repository at a place.
var ErrNoRepository = errors.New("not a git repository")

// A Repo is a git repository as seen from one of its worktrees. Paths are absolute.
type Repo struct {
	WorkTree  string // empty in a bare repository
	GitDir    string // private to this worktree
	CommonDir string // shared by all worktrees

	config repoConfig
	// ours is set when this account owns the repository.
	ours bool
	// objectEnv is set by [Repo.WritingTo].
	objectEnv []string
}

// discoveryVariables change how git finds a repository.
var discoveryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM",
}

// Discover finds the repository that git would use when run in dir.
func Discover(dir string) (*Repo, error) {
	var env []string
	for _, name := range discoveryVariables {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	if env == nil {
		if repo := plainWorktreeAbove(dir); repo != nil {
			return repo, nil
		}
	}
	return askGit(git.Runner{Dir: dir, Env: env})
}

// RepoAt returns the repository whose work tree or git directory is exactly dir.
func RepoAt(dir string) (*Repo, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	top := dir
	if filepath.Base(dir) == ".git" {
		top = filepath.Dir(dir)
	}
	if repo := plainWorktree(top); repo != nil {
		return repo, nil
	}
	// safe.bareRepository guards against a repository that git comes upon, and this one is named.
	run := git.Runner{Dir: top, Env: []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(top)}}
	return askGit(run, "-c", "safe.bareRepository=all")
}

func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	resolved, err := disk.RealPath(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s does not exist: %w", dir, ErrNoRepository)
	}
	return resolved, err
}

// plainWorktreeAbove answers the usual case without starting git. It returns
// nil wherever git's rules might give another answer.
func plainWorktreeAbove(dir string) *Repo {
	start, err := os.Stat(dir)
	for here := start; err == nil && disk.SameDevice(start, here); here, err = os.Stat(dir) {
		if exists(dir, ".git") {
			return plainWorktree(dir)
		}
		if exists(dir, "HEAD") || dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return nil
}

func plainWorktree(top string) *Repo {
	repo := &Repo{WorkTree: top, GitDir: filepath.Join(top, ".git")}
	if info, err := os.Lstat(repo.GitDir); err != nil || !info.IsDir() {
		repo.GitDir = followPointer(top, ".git", "gitdir: ")
	}
	repo.CommonDir = repo.GitDir
	if exists(repo.GitDir, "commondir") {
		repo.CommonDir = followPointer(repo.GitDir, "commondir", "")
	}
	if !owned(top) || !owned(repo.GitDir) || !owned(repo.CommonDir) || !exists(repo.GitDir, "HEAD") {
		return nil
	}
	repo.config = repo.readConfig()
	repo.ours = true
	linked := repo.GitDir != repo.CommonDir
	if !repo.config.understood || repo.config.movesWorktree && !linked {
		return nil
	}
	return repo
}

// followPointer reads a file that holds a path, and returns "" if it cannot.
func followPointer(dir, name, prefix string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	path, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if err != nil || !ok {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	path, _ = disk.RealPath(path)
	return path
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

func owned(path string) bool {
	info, err := os.Stat(path)
	return err == nil && disk.Owned(info)
}

func askGit(run git.Runner, options ...string) (*Repo, error) {
	// Without a work tree git answers the first three questions and then fails.
	out, err := run.WithEnv("LC_ALL=C").Run(append(options, "rev-parse", "--path-format=absolute",
		"--git-dir", "--git-common-dir", "--show-object-format", "--show-toplevel")...)
	answers := append(strings.Split(out, "\n"), "")
	if len(answers) < 4 {
		noRepository := err == nil || strings.Contains(err.Error(), "not a git repository") ||
			errors.Is(err, fs.ErrNotExist) || !isDir(run.Dir)
		if noRepository {
			return nil, fmt.Errorf("%s: %w", run.Dir, ErrNoRepository)
		}
		return nil, err
	}
	repo := &Repo{
		GitDir:    filepath.FromSlash(answers[0]),
		CommonDir: filepath.FromSlash(answers[1]),
		WorkTree:  filepath.FromSlash(answers[3]),
	}
	repo.ours = owned(repo.CommonDir)
	repo.config = repo.readConfig()
	repo.config.sha256 = answers[2] == "sha256"
	return repo, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *Repo) hashSize() hashSize {
	if r.config.sha256 {
		return sha256.Size
	}
	return sha1.Size
}

// native reports whether the repository can be read and written without git.
func (r *Repo) native() bool {
	return r.ours && r.config.understood && !r.config.shared && r.objectEnv == nil &&
		!exists(r.CommonDir, "objects/info/alternates")
}

// Git returns a runner for the shared git directory: objects, refs and remotes.
func (r *Repo) Git() git.Runner {
	return git.Runner{Dir: r.CommonDir, Env: r.objectEnv}.WithEnv("GIT_DIR="+r.CommonDir, "GIT_NO_REPLACE_OBJECTS=1")
}

// WritingTo returns the repository with its new objects going to another directory. No ref may name those.
func (r *Repo) WritingTo(dir string) *Repo {
	other := *r
	own := strconv.Quote(filepath.Join(r.CommonDir, "objects")) // since the variable is a list
	other.objectEnv = []string{"GIT_OBJECT_DIRECTORY=" + dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + own}
	return &other
}

// ObjectEnv returns the NAME=value pairs by which another git sees what [Repo.WritingTo] has set.
func (r *Repo) ObjectEnv() []string { return r.objectEnv }

// worktreeGit returns a runner that sees this worktree's configuration, whose relative paths start at its top.
func (r *Repo) worktreeGit() git.Runner {
	return git.Runner{Dir: cmp.Or(r.WorkTree, r.GitDir), Env: []string{"GIT_DIR=" + r.GitDir, "GIT_NO_REPLACE_OBJECTS=1"}}
}

// LocalDir returns the directory for what belongs to this clone alone.
func (r *Repo) LocalDir() disk.Dir {
	dir := disk.Dir{Path: filepath.Join(r.CommonDir, "stint")}
	if r.config.shared {
		if info, err := os.Stat(filepath.Join(r.CommonDir, "objects")); err == nil {
			dir.Shared = info.Mode()
		}
	}
	return dir
}
