package state

import (
	"github.com/stint/stint/gitstore"
)

// SignsCommits reports whether the project has its commits signed.
func (s *Store) SignsCommits() bool { return s.peekProject().SignCommits }

// signs decides for one commit, by the project as that commit leaves it.
func signs(files *gitstore.Tx) bool { return projectIn(files.Read).SignCommits }
