package gitconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stint/stint/internal/lib/disk"
)

// included returns the path that an entry of a file includes, or "" if it includes none.
func (r *reader) included(e Entry, file string) (string, error) {
	if !strings.HasSuffix(e.Key, ".path") {
		return "", nil
	}
	if condition, conditional := strings.CutPrefix(e.Key, "includeif."); conditional {
		holds, err := r.holds(strings.TrimSuffix(condition, ".path"), file)
		if err != nil || !holds {
			return "", err
		}
	} else if e.Key != "include.path" {
		return "", nil
	}
	switch path := e.Value; {
	case strings.HasPrefix(path, "~/"):
		return os.Getenv("HOME") + path[1:], nil
	case filepath.IsAbs(path):
		return path, nil
	case file == "" || strings.HasPrefix(path, "~") || strings.HasPrefix(path, "%(prefix)"):
		return "", errUnusual
	default:
		dir, _ := filepath.Split(file) // cleaning the path would undo a ".." after a symbolic link
		return dir + path, nil
	}
}

// holds decides the condition of an includeIf in a file.
func (r *reader) holds(condition, file string) (bool, error) {
	kind, pattern, _ := strings.Cut(condition, ":")
	urlPattern, aboutURL := strings.CutPrefix(condition, "hasconfig:remote.*.url:")
	switch {
	case kind == "gitdir" || kind == "gitdir/i":
		pattern, err := absolutePattern(pattern, file)
		return slices.ContainsFunc(r.gitDirNames(), func(dir string) bool {
			if kind == "gitdir/i" {
				return matches(strings.ToLower(pattern), strings.ToLower(dir))
			}
			return matches(pattern, dir)
		}), err
	case kind == "onbranch":
		head, err := os.ReadFile(filepath.Join(r.gitDir, "HEAD"))
		branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
		if branch == ".invalid" { // the real one is in a reftable
			return false, errUnusual
		}
		return onBranch && matches(withContents(pattern), branch), err
	case aboutURL:
		r.needsRemotes = true
		return slices.ContainsFunc(r.remotes, func(e Entry) bool {
			return strings.HasSuffix(e.Key, ".url") && matches(urlPattern, e.Value)
		}), nil
	}
	return false, errUnusual
}

// gitDirNames returns the git directory, and its path as the shell has it if that leads through a symbolic link.
func (r *reader) gitDirNames() []string {
	asTyped := filepath.Join(os.Getenv("PWD"), ".git")
	if resolved, _ := disk.RealPath(asTyped); resolved == r.gitDir {
		return []string{r.gitDir, asTyped}
	}
	return []string{r.gitDir}
}

// absolutePattern completes the pattern of a gitdir condition in a file.
func absolutePattern(pattern, file string) (string, error) {
	pattern = withContents(pattern)
	switch {
	case strings.HasPrefix(pattern, "~/"):
		home, err := filepath.EvalSymlinks(os.Getenv("HOME"))
		return home + pattern[1:], err
	case strings.HasPrefix(pattern, "./"):
		resolved, err := filepath.EvalSymlinks(file)
		return filepath.Dir(resolved) + pattern[1:], err
	case strings.HasPrefix(pattern, "~"), strings.HasPrefix(pattern, "%(prefix)"):
		return "", errUnusual
	case !filepath.IsAbs(pattern):
		return "/**/" + pattern, nil
	}
	return pattern, nil
}

// withContents makes a pattern that ends with a slash match all that is below.
func withContents(pattern string) string {
	if strings.HasSuffix(pattern, "/") {
		return pattern + "**"
	}
	return pattern
}

// matches applies one of git's globs, in which braces are plain text and "dir/**" does not match dir itself.
func matches(pattern, name string) bool {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "{", `\{`), "}", `\}`)
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*"
	}
	matched, _ := doublestar.Match(pattern, name) // as in git, a malformed pattern matches nothing
	return matched
}
