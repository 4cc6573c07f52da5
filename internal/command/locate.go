package command

import (
	"cmp"
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// StorePath returns the path that --db or STINT_DB gives, or "".
func (c *Call) StorePath() string { return cmp.Or(c.DB, c.Env("STINT_DB")) }

// StoreRepo returns the repository that holds the store.
func (c *Call) StoreRepo() (*gitstore.Repo, error) {
	if c.StorePath() == "" {
		return c.CodeRepo()
	}
	repo, err := gitstore.RepoAt(c.Path(c.StorePath()))
	if err != nil {
		return nil, explainRepo(err, "point --db or STINT_DB at a git work tree or a git directory")
	}
	if c.DB != "" {
		err = checkNotPlanted(repo)
	}
	return repo, err
}

// CodeRepo returns the repository of the working directory. Outside of any, it
// is the one that holds the store.
func (c *Call) CodeRepo() (*gitstore.Repo, error) {
	if c.repo != nil {
		return c.repo, nil
	}
	repo, err := gitstore.Discover(c.Dir)
	if err == nil {
		err = checkNotPlanted(repo)
	} else if errors.Is(err, gitstore.ErrNoRepository) && c.StorePath() != "" {
		repo, err = c.StoreRepo()
	}
	if err != nil {
		return nil, explainRepo(err, "stint init")
	}
	c.repo = repo
	return repo, nil
}

func explainRepo(err error, hint string) error {
	if errors.Is(err, gitstore.ErrNoRepository) && record.CodeOf(err) == record.Internal {
		return record.NotFound.Errorf("%w", err).WithHint("%s", hint)
	}
	return record.Unavailable.Wrap(err)
}

// WorkTree returns the root of the working directory's work tree.
func (c *Call) WorkTree() (string, error) {
	repo, err := c.CodeRepo()
	if err != nil {
		return "", err
	}
	return land.RequireWorkTree(repo, c.command.Path)
}

// Tracker returns the tracker, which the call closes when it ends. Opening it joins the remote's store in a
// clone that has none, and brings an old copy up to date.
func (c *Call) Tracker() (*workflow.Tracker, error) {
	opens := c.tracker == nil
	tracker, err := c.LocalTracker()
	if err == nil && opens {
		c.arrive(tracker)
	}
	return tracker, err
}

// LocalTracker opens the tracker as it is, for a command that deals with the remote by itself, or not at all.
func (c *Call) LocalTracker() (*workflow.Tracker, error) {
	if c.tracker == nil {
		repo, err := c.StoreRepo()
		if err != nil {
			return nil, err
		}
		c.tracker = workflow.Open(repo, workflow.Options{Now: c.Now})
	}
	return c.tracker, nil
}

// CloseTracker closes the tracker, if the call has opened it.
func (c *Call) CloseTracker() {
	if c.tracker != nil {
		_ = c.tracker.Close() // it closes only files that were open for reading
		c.tracker = nil
	}
}
