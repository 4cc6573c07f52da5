package checkout

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// Provided returns a test for the files that stint put in the worktree, and that are
// nobody's work: those that it placed, and those that are still as the setup command made them.
func (s *Session) Provided() func(file string) bool {
	m := s.ReadMemo()
	return func(file string) bool {
		return m.Exclude.Cover(file) || m.Made[file] != "" && m.Made[file] == s.DigestOf(file)
	}
}

// Disown makes some files count as provided for as long as they stay as they are, such as a gate's reports.
func (s *Session) Disown(files []string) {
	if len(files) == 0 {
		return
	}
	_, err := s.UpdateMemo(func(m *Memo) {
		if m.Made == nil {
			m.Made = map[string]string{}
		}
		for _, file := range files {
			m.Made[file] = s.DigestOf(file)
		}
	})
	s.Fail(err)
}

// DigestOf is [Digest] for a file of the worktree. It returns "" for one that cannot be read.
func (c *Checkout) DigestOf(file string) string {
	tree, err := os.OpenRoot(c.Root())
	if err != nil {
		return ""
	}
	defer tree.Close()
	digest, err := Digest(tree, file)
	if err != nil {
		return ""
	}
	return digest
}

// Digest identifies a file by its content, and a symlink by its target.
func Digest(tree *os.Root, name string) (string, error) {
	if target, err := tree.Readlink(name); err == nil {
		return "link:" + target, nil
	}
	file, err := tree.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return "sha256:" + hex.EncodeToString(hash.Sum(nil)), err
}
