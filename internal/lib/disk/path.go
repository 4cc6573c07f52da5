package disk

import "path/filepath"

// RealPath returns the one name by which an existing path can be compared with others. It follows symlinks, such as
// /tmp on a Mac, and spells directories as the disk does: there, "cd proj" also enters Proj.
func RealPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return respell(resolved), nil
}
