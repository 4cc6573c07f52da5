package command

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/workflow"
)

func initCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "init", Effect: Execute, Summary: "Start tracking work in this repository",
			Help:    "Outside a git repository it creates one. Running it again is safe.",
			Example: `stint init --name my-thing --description "what it is"`,
		}, initProject),
	}
}

type initInput struct {
	Name        string `in:"name" help:"the project's name; the default is the directory's"`
	Description string `in:"description,file" help:"what the project is"`
	Path        string `in:"path" help:"the project's directory; the default is the working directory"`
	NoScaffold  bool   `in:"no-scaffold" help:"create only the store"`
}

type initResult struct {
	*workflow.Project
	roots
	// Created is false if there already was a store.
	Created           bool `json:"created"`
	CreatedRepository bool `json:"created_repository"`
}

func initProject(c *Call, in *initInput) (result initResult, err error) {
	if c.db() != "" {
		c.DB = c.path(c.db()) // it is relative to where the caller is
	}
	c.Dir = c.path(in.Path)
	if result.CreatedRepository, err = c.ensureRepository(); err != nil {
		return result, err
	}
	if result.roots, err = c.roots(); err != nil {
		return result, err
	}
	result.Project, result.Created, err = c.createStore(cmp.Or(in.Name, filepath.Base(result.ProjectRoot)), in.Description)
	return result, err
}

// ensureRepository creates the store's repository if there is none.
func (c *Call) ensureRepository() (created bool, err error) {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return false, workflow.Invalid.Wrap(err)
	}
	if _, err := c.storeRepo(); !errors.Is(err, gitstore.ErrNoRepository) {
		return false, err
	}
	dir := cmp.Or(c.DB, c.Dir)
	if _, err := (git.Runner{}).Run("init", "--quiet", "--", dir); err != nil {
		return false, workflow.Unavailable.Wrap(err)
	}
	c.meta.Notices = append(c.meta.Notices, "there was no git repository, so stint created one")
	return true, nil
}
