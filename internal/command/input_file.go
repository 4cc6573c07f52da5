package command

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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

// readVerbatim reads the value of a text field. Its final newline is part of it.
func (c *Call) readVerbatim(name string) (string, error) {
	data, err := c.ReadFile(name, record.MaxText)
	return string(data), err
}
