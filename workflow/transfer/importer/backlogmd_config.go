package importer

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/stint/stint/workflow/record"
)

// A BacklogConfig is what a Backlog.md project's settings say about its tasks.
type BacklogConfig struct {
	// Directory is the backlog folder, with slashes and from the project's root, if it was moved.
	Directory     string `yaml:"backlog_directory"`
	DefaultStatus string `yaml:"default_status"`
	Statuses      list   `yaml:"statuses"`
}

// ReadBacklogConfig reads the first of the files that exists. It returns nil if none does.
func ReadBacklogConfig(folder fs.FS, files ...string) (*BacklogConfig, error) {
	for _, file := range files {
		content, err := readLines(folder, file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var config BacklogConfig
		if err == nil {
			err = yaml.Unmarshal([]byte(wantedSettings(content)), &config)
		}
		if err != nil {
			return nil, record.Invalid.Errorf("cannot read %s: %w", file, err)
		}
		if config.Directory != "" {
			config.Directory = path.Clean(strings.ReplaceAll(config.Directory, `\`, "/"))
		}
		return &config, nil
	}
	return nil, nil
}

// wantedSettings blanks the lines of all other settings. Backlog.md writes those without
// escapes, as in default_editor: "C:\bin\vi", so the whole file may not be YAML.
func wantedSettings(content string) string {
	lines, wanted := strings.Split(content, "\n"), false
	for i, line := range lines {
		if name, value, ok := strings.Cut(line, ":"); ok && name != "" && unicode.IsLetter(rune(name[0])) {
			known := []string{"backlog_directory", "default_status", "statuses"}
			at := slices.IndexFunc(known, func(k string) bool { return squeeze(k) == squeeze(name) })
			wanted = at >= 0
			if wanted {
				lines[i] = known[at] + ": " + value
			}
		}
		if !wanted {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// finishes reports whether a status is the project's last, which Backlog.md takes as done.
func (c BacklogConfig) finishes(status string) bool {
	return len(c.Statuses) > 1 && squeeze(status) == squeeze(c.Statuses[len(c.Statuses)-1])
}

// starts reports whether a status is the project's first, or the one that new tasks get.
func (c BacklogConfig) starts(status string) bool {
	word := squeeze(status)
	return word == squeeze(c.DefaultStatus) || len(c.Statuses) > 0 && word == squeeze(c.Statuses[0])
}
