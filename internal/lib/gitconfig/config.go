// Package gitconfig reads git's configuration as git does, from every scope and
// include. In a usual set-up it starts no process. It writes nothing.
package gitconfig

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/git"
)

// An Entry is one assignment.
type Entry struct {
	// Key is as "git config --list" prints it: in lower case, but for a subsection.
	Key string
	// Value is "true" for a key that stands alone.
	Value string
}

// A Config lists assignments in git's order, so the last of a key counts.
type Config []Entry

// Read returns the configuration of a worktree, given by its git directory and the repository's common one.
func Read(gitDir, commonDir string) (Config, error) {
	if config, err := readScopes(gitDir, commonDir); err == nil {
		return config, nil
	}
	return askGit(gitDir)
}

func askGit(gitDir string) (config Config, _ error) {
	out, err := git.Runner{Dir: gitDir}.WithEnv("GIT_DIR="+gitDir).Run("config", "--list", "--null")
	for entry := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		key, value, assigned := strings.Cut(entry, "\n")
		if !assigned {
			value = "true"
		}
		config = append(config, Entry{Key: key, Value: value})
	}
	return config, err
}

// Lookup returns the value of a key, and whether it has one.
func (c Config) Lookup(key string) (value string, found bool) {
	for _, e := range slices.Backward(c) {
		if e.Key == key {
			return e.Value, true
		}
	}
	return "", false
}

// Get returns the value of a key, or "".
func (c Config) Get(key string) string {
	value, _ := c.Lookup(key)
	return value
}

// Bool reports whether a key is set, and not to one of git's words for false.
func (c Config) Bool(key string) bool { return isTrue(c.Get(key)) }

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// Section returns the entries of a section and its subsections, without the section's name in their keys.
func (c Config) Section(name string) (section Config) {
	for _, e := range c {
		if key, inside := strings.CutPrefix(e.Key, name+"."); inside {
			section = append(section, Entry{Key: key, Value: e.Value})
		}
	}
	return section
}
