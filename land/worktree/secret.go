package worktree

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stint/stint/land/checkout"
)

// mostSecretBytes is as much of a secret file as is read.
const mostSecretBytes = 64 << 10

// LooksSecret reports whether a file of the work tree at root should stay out of a
// commit unless someone asks for it by name.
func (p Policy) LooksSecret(root, file string) bool {
	name := strings.ToLower(path.Base(file))
	keyFiles := []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", ".pgpass", ".git-credentials"}
	switch {
	case p.marksSecret(file) || isEnvFile(name):
		return true
	case slices.Contains(keyFiles, name):
		return true
	case slices.Contains([]string{".p12", ".pfx", ".jks", ".ppk"}, path.Ext(name)):
		return true
	}
	start := readStart(filepath.Join(root, file), 4<<10)
	private := strings.Contains(start, "PRIVATE KEY")
	switch path.Ext(name) {
	case ".pem", ".key": // unless it is a certificate or a public key
		return private || !strings.Contains(start, "-----BEGIN ")
	case ".json": // as for a cloud's service account
		return private && strings.Contains(start, `"-----BEGIN `)
	}
	return private && strings.HasPrefix(start, "-----BEGIN ")
}

// ignoredSecrets lists a tree's ignored files that look like secrets. It does not look inside an ignored
// directory, which is the place of packages and build output.
func (p Policy) ignoredSecrets(s *checkout.Session) (files []string) {
	status, err := checkout.ReadStatus(s.Repo.CommonDir, s.Repo.GitDir, s.Root(), "--ignored=matching")
	s.Fail(err)
	for _, line := range status.Lines {
		file, ignored := strings.CutPrefix(line, "! ")
		if ignored && !strings.HasSuffix(file, "/") && p.LooksSecret(s.Root(), file) {
			files = append(files, file)
		}
	}
	return files
}

// hasCopyOf reports whether the main worktree has the same file as another tree.
func (p Policy) hasCopyOf(s *checkout.Session, file string) bool {
	source, err := os.OpenRoot(p.source)
	if err != nil {
		return false
	}
	defer source.Close()
	digest, err := checkout.Digest(source, file)
	return err == nil && digest == s.DigestOf(file)
}

func isEnvFile(name string) bool {
	example := func(word string) bool { return strings.Contains(name, word) }
	exampleWords := []string{"example", "sample", "template", "tmpl", "dist", "defaults"}
	return strings.HasPrefix(name, ".env") && !slices.ContainsFunc(exampleWords, example)
}

// SecretFiles returns the contents of the files that the policy marks as secrets,
// and of the .env files at the top of the clone and of the work trees at roots.
func (p Policy) SecretFiles(roots ...string) (contents []string) {
	var files []string
	for _, root := range slices.Compact(append(roots, p.source)) {
		entries, _ := os.ReadDir(root) // a bare repository has none
		for _, entry := range entries {
			if isEnvFile(strings.ToLower(entry.Name())) {
				files = append(files, filepath.Join(root, entry.Name()))
			}
		}
	}
	for _, e := range p.Entries {
		if !e.Secret {
			continue
		}
		for _, pattern := range []string{e.Path, e.Path + "/**"} {
			// A directory that cannot be read holds nothing that a command could print.
			_ = doublestar.GlobWalk(os.DirFS(p.source), pattern, func(name string, _ fs.DirEntry) error {
				files = append(files, filepath.Join(p.source, name))
				return nil
			}, doublestar.WithNoFollow())
		}
	}
	for _, file := range files {
		contents = append(contents, readStart(file, mostSecretBytes))
	}
	return contents
}

// readStart returns the first bytes of a regular file, or "" for anything else.
func readStart(name string, limit int64) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, limit))
	return string(data)
}
