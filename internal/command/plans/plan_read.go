package plans

import (
	"path/filepath"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer/planfile"
)

// ReadFile reads a plan from a file, or from standard input for "-", ready to be imported.
func ReadFile(c *command.Call, name string) (file *planfile.File, size int, err error) {
	data, err := c.ReadFile(name, record.MaxImportBytes)
	if err != nil {
		return nil, 0, err
	}
	if name == "-" {
		file, err = parse(c, "", data)
		return file, len(data), err
	}
	path, err := filepath.Abs(c.Path(name))
	if err != nil {
		return nil, 0, record.Invalid.Wrap(err)
	}
	file, err = parse(c, path, data)
	if err != nil {
		return nil, 0, err
	}
	file.Spec.File = nameOf(c, path)
	return file, len(data), nil
}

func parse(c *command.Call, path string, data []byte) (*planfile.File, error) {
	file, err := planfile.Parse(path, data, func() []string { return projectFiles(c) })
	if err == nil {
		pinStamp(c, file.Spec)
	}
	return file, err
}

// projectFiles returns none if they cannot be listed, since a plan is read well enough without them.
func projectFiles(c *command.Call) []string {
	ws, err := c.Workspace()
	if err != nil {
		return nil
	}
	files, _ := ws.CommittedFiles()
	return files
}

// nameOf names a file the same from any folder, worktree or clone. A pipe has no name.
func nameOf(c *command.Call, path string) string {
	path, err := disk.RealPath(path)
	if err != nil {
		return ""
	}
	if repo, err := c.CodeRepo(); err == nil {
		root, _ := disk.RealPath(repo.WorkTree) // without one, no file is inside
		if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) {
			path = inside
		}
	}
	return filepath.ToSlash(path)
}
