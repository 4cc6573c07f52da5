package state

import (
	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/record"
)

// SignsCommits reports whether the project has its commits signed.
func (s *Store) SignsCommits() bool {
	head, err := s.files.Head()
	return err == nil && asksForSignatures(head.Read)
}

// signs decides for one commit, by the project as that commit leaves it.
func signs(files *gitstore.Tx) bool { return asksForSignatures(files.Read) }

// asksForSignatures reports false for a project that cannot be read, which must not keep it from being repaired.
func asksForSignatures(read func(path string) ([]byte, error)) bool {
	data, err := read(record.ProjectPath)
	if err != nil {
		return false
	}
	var project record.Project
	_, err = record.Decode(record.ProjectPath, data, &project)
	return err == nil && project.SignCommits
}
