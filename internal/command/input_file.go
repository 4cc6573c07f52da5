package command

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// Path resolves a path that the caller gave.
func (c *Call) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.Dir, name)
}

// ReadFile reads a text file, or standard input for "-", of at most limit bytes.
func (c *Call) ReadFile(name string, limit int64) ([]byte, error) {
	var source io.Reader
	if name == "-" {
		if c.Stdin == nil {
			return nil, record.Usage.Errorf("there is no standard input left to read; name a file")
		}
		source = c.Stdin
		c.Stdin = nil // it can be read only once
		name = "standard input"
	} else {
		f, err := os.Open(c.Path(name))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, record.NotFound.Errorf("the file %s does not exist", name)
		}
		if err != nil {
			return nil, record.Invalid.Wrap(err)
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > limit {
			return nil, record.Invalid.Errorf("cannot read %s: %w of %d MB", name, text.ErrTooLarge, limit>>20)
		}
		source = f
	}
	data, err := text.Read(source, limit)
	if err != nil {
		return nil, record.Invalid.Errorf("cannot read %s: %w", name, err)
	}
	return data, nil
}

// readTexts returns the values of a text parameter: those given, and then the contents of the files that
// its twin names. On a command line "-" stands for standard input.
func (c *Call) readTexts(p Param, given, files []string) (texts []string, err error) {
	for _, value := range given {
		if value == "-" && c.Words != nil {
			value, err = c.readPiped(p)
			if err != nil {
				return nil, err
			}
		}
		texts = append(texts, value)
	}
	for _, name := range files {
		content, err := c.readVerbatim(name)
		if err != nil {
			return nil, err
		}
		texts = append(texts, content)
	}
	return texts, nil
}

// readPiped refuses an empty input, so that a pipe that failed does not erase the old text.
func (c *Call) readPiped(p Param) (string, error) {
	if c.Stdin == nil {
		return "", record.Usage.Errorf(`"-" for %s reads standard input, and there is none left to read`, p.Label()).
			WithHint("give the text itself")
	}
	content, err := c.readVerbatim("-")
	if err == nil && strings.TrimSpace(content) == "" {
		return "", record.Usage.Errorf(`"-" for %s reads standard input, which is empty`, p.Label()).
			WithHint("pipe the text in, or give the text itself")
	}
	return content, err
}

// readVerbatim reads the value of a text field. Its final newline is part of it.
func (c *Call) readVerbatim(name string) (string, error) {
	data, err := c.ReadFile(name, record.MaxText)
	return string(data), err
}
