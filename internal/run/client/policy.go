package client

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/disk"
)

// prefixes returns the starts of the commands that the agent may run.
func (t *turn) prefixes() []string {
	all := []string{"stint"}
	for _, prefix := range t.config.Allow {
		if isPrefix(prefix) {
			all = append(all, strings.TrimSpace(prefix))
		}
	}
	return all
}

// isPrefix reports whether a text is the start of one command, with no wildcard.
func isPrefix(prefix string) bool {
	parts, shape := splitCommands(prefix)
	return shape == plain && len(parts) == 1 && parts[0].text == strings.TrimSpace(prefix) &&
		!strings.ContainsAny(prefix, "*?")
}

// gates returns the gates without surrounding space.
func (t *turn) gates() (all []string) {
	for _, gate := range t.Gates {
		if gate = strings.TrimSpace(gate); gate != "" {
			all = append(all, gate)
		}
	}
	return all
}

// withParts returns a gate and the commands that it is made of, for a client that asks about each.
func withParts(gate string) []string {
	all := []string{gate}
	if parts, shape := splitCommands(gate); shape != nested {
		for _, part := range parts {
			all = append(all, part.text, part.bare)
		}
	}
	return slices.DeleteFunc(slices.Compact(all), func(command string) bool { return command == "" })
}

func (t *turn) gatesAndParts() (all []string) {
	for _, gate := range t.gates() {
		all = append(all, withParts(gate)...)
	}
	return all
}

// mayRun reports whether a command line is a gate, or only joins gates and commands with an allowed prefix.
func (t *turn) mayRun(line string) bool {
	gates := t.gates()
	line = strings.TrimSpace(line)
	if slices.Contains(gates, strings.TrimSuffix(line, " 2>&1")) || slices.Contains(gates, line) {
		return true
	}
	parts, shape := splitCommands(line)
	refused := func(part simpleCommand) bool {
		starts := func(prefix string) bool { return strings.HasPrefix(part.text+" ", prefix+" ") }
		return !slices.Contains(gates, part.bare) && !slices.ContainsFunc(t.prefixes(), starts) &&
			!slices.Equal(part.words, []string{"cd", t.Dir})
	}
	return shape == plain && len(parts) > 0 && !slices.ContainsFunc(parts, refused)
}

// mayTouch reports whether a path leads into the tree or an added directory, and not to git's own files.
func (t *turn) mayTouch(path string) bool {
	if strings.HasPrefix(path, "~") {
		return false
	}
	target, ok := resolve(t.Dir, path)
	return ok && slices.ContainsFunc(append([]string{t.Dir}, t.config.AddDirs...), func(dir string) bool {
		root, ok := resolve(t.Dir, dir)
		below, err := filepath.Rel(root, target)
		names := strings.Split(strings.ToLower(filepath.ToSlash(below)), "/")
		return ok && err == nil && filepath.IsLocal(below) && !slices.Contains(names, ".git")
	})
}

// resolve follows the symlinks in a path, whose end need not exist. It refuses a link that leads
// nowhere, and "..", which programs read differently after a link.
func resolve(dir, path string) (resolved string, ok bool) {
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	for missing := ""; ; path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil || path == filepath.Dir(path) {
			existing, err := disk.RealPath(path)
			return filepath.Join(existing, missing), err == nil
		}
		missing = filepath.Join(filepath.Base(path), missing)
	}
}
