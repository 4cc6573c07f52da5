package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/disk"
)

// A tree is the root of a work tree. Paths in it are relative, with slashes.
type tree string

var errOutside = errors.New("a symbolic link leads out of the work tree")

func (t tree) abs(name string) string { return filepath.Join(string(t), filepath.FromSlash(name)) }

// resolve returns the path that a write to name would change. The git directory counts as outside.
func (t tree) resolve(name string) (string, error) {
	root, rootErr := followLinks(string(t))
	target, err := followLinks(t.abs(name))
	if err := errors.Join(rootErr, err); err != nil {
		return "", err
	}
	inside, err := filepath.Rel(root, target)
	if err != nil || !filepath.IsLocal(inside) {
		return "", errOutside
	}
	if slices.Contains(strings.Split(strings.ToLower(inside), string(filepath.Separator)), ".git") {
		return "", errOutside
	}
	return filepath.ToSlash(inside), nil
}

// followLinks is [disk.RealPath] for a path that may not exist yet.
func followLinks(name string) (string, error) {
	resolved, err := disk.RealPath(name)
	if !errors.Is(err, fs.ErrNotExist) || name == filepath.Dir(name) {
		return resolved, err
	}
	dir, err := followLinks(filepath.Dir(name))
	if err != nil {
		return "", err
	}
	name = filepath.Join(dir, filepath.Base(name))
	target, err := os.Readlink(name)
	switch {
	case err != nil:
		return name, nil
	case filepath.IsAbs(target):
		return followLinks(target)
	default:
		return followLinks(filepath.Join(dir, target))
	}
}

func (t tree) has(name string) bool {
	_, err := os.Lstat(t.abs(name))
	return err == nil
}

// A state is a file's content and permissions. The zero state is no file.
type state struct {
	exists bool
	text   string
	mode   fs.FileMode
}

func (t tree) read(name string) (state, error) {
	info, err := os.Stat(t.abs(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return state{}, nil
	case err != nil:
		return state{}, err
	case !info.Mode().IsRegular():
		return state{}, errors.New("it is not a regular file")
	}
	data, err := os.ReadFile(t.abs(name))
	return state{exists: true, text: string(data), mode: info.Mode().Perm()}, err
}

// write replaces or removes a file atomically. A state that has permissions
// comes from a file that was there, so it is also made durable.
func (t tree) write(name string, s state) error {
	if !s.exists {
		return os.Remove(t.abs(name))
	}
	return disk.Dir{Path: t.abs(path.Dir(name))}.Publish(path.Base(name), func(f *os.File) error {
		if _, err := f.WriteString(s.text); err != nil || s.mode == 0 {
			return err
		}
		return errors.Join(f.Chmod(s.mode), f.Sync())
	})
}

// backupFor returns a name that is free, or that already holds this text.
func (t tree) backupFor(name, text string) string {
	backup := name + ".bak"
	for n := 1; t.has(backup); n++ {
		if held, err := t.read(backup); err == nil && held.text == text {
			break
		}
		backup = fmt.Sprintf("%s.bak.%d", name, n)
	}
	return backup
}

// missingDir returns the outermost directory that writing a file would make, or "".
func (t tree) missingDir(name string) (missing string) {
	for dir := path.Dir(name); dir != "." && !t.has(dir); dir = path.Dir(dir) {
		missing = dir
	}
	return missing
}

// prune removes the empty directories above a file, as far up as the outermost that stint made.
func (t tree) prune(name string, ours []string) {
	isOurs := func(dir string) bool {
		return slices.ContainsFunc(ours, func(top string) bool { return within(dir, top) })
	}
	for dir := path.Dir(name); isOurs(dir); dir = path.Dir(dir) {
		info, err := os.Lstat(t.abs(dir))
		if err != nil {
			continue
		}
		if !info.IsDir() {
			return
		}
		if err := os.Remove(t.abs(dir)); err != nil {
			return // it is not empty
		}
	}
}

func within(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }
