package gitconfig

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// errUnusual reports a set-up that is left to git.
var errUnusual = errors.New("only git can read this configuration")

// maxIncludeDepth is git's own limit.
const maxIncludeDepth = 10

// A reader gathers the configuration of one worktree.
type reader struct {
	gitDir string
	config Config
	// remotes is the remote section as an earlier pass found it. needsRemotes is set once a condition asks for it.
	remotes      Config
	needsRemotes bool
}

func readScopes(gitDir, commonDir string) (Config, error) {
	if runtime.GOOS == "windows" || os.Getenv("GIT_CONFIG_PARAMETERS") != "" {
		return nil, errUnusual
	}
	first := reader{gitDir: gitDir}
	if err := first.readAll(commonDir); err != nil || !first.needsRemotes {
		return first.config, err
	}
	second := reader{gitDir: gitDir, remotes: first.config.Section("remote")}
	err := second.readAll(commonDir)
	return second.config, err
}

func (r *reader) readAll(commonDir string) error {
	for _, path := range append(append(systemFiles(), globalFiles()...), filepath.Join(commonDir, "config")) {
		if err := r.readFile(path, 0); err != nil {
			return err
		}
	}
	if r.config.Bool("extensions.worktreeconfig") {
		if err := r.readFile(filepath.Join(r.gitDir, "config.worktree"), 0); err != nil {
			return err
		}
	}
	return r.add(fromEnvironment(), "", 0)
}

func (r *reader) readFile(path string, depth int) error {
	entries, err := ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil
	case err != nil:
		return err
	case depth > maxIncludeDepth:
		return errUnusual
	}
	return r.add(entries, path, depth)
}

// add appends the entries of a file, with each file that they include in its place.
func (r *reader) add(entries Config, file string, depth int) error {
	for _, e := range entries {
		r.config = append(r.config, e)
		path, err := r.included(e, file)
		if err != nil {
			return err
		}
		if path == "" {
			continue
		}
		if err := r.readFile(path, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// systemFiles finds the file whose path is built into git: in the etc beside git's bin, or else in /etc.
func systemFiles() []string {
	if isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		return nil
	}
	if path, set := os.LookupEnv("GIT_CONFIG_SYSTEM"); set {
		return []string{path}
	}
	if program, err := exec.LookPath("git"); err == nil {
		path := filepath.Join(program, "../../etc/gitconfig")
		if _, err := os.Stat(path); err == nil {
			return []string{path}
		}
	}
	return []string{"/etc/gitconfig"}
}

func globalFiles() []string {
	if path, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		return []string{path}
	}
	home := os.Getenv("HOME")
	return []string{cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config") + "/git/config", home + "/.gitconfig"}
}

// fromEnvironment returns the entries that GIT_CONFIG_COUNT counts.
func fromEnvironment() (config Config) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // it is seldom set
	for i := range count {
		key := os.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
		if first < 0 {
			break
		}
		config = append(config, Entry{
			Key:   strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:]),
			Value: os.Getenv("GIT_CONFIG_VALUE_" + strconv.Itoa(i)),
		})
	}
	return config
}
