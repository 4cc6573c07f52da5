package setup

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/replica"
)

// InitCommands declares init.
func InitCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "init", Effect: command.Execute, Summary: "Start tracking work in this repository, and add the agent team",
			Help: "Outside a git repository it creates one. Running it again is safe: it adds targets, " +
				"and leaves the files that you have edited. " +
				"In a bare repository it creates only the store.",
			Example: `stint init --name my-thing --description "what it is"` + "\nstint init --target claude,codex",
		}, initProject),
	}
}

type initInput struct {
	Name        string            `in:"name" help:"the project's name; the default is the directory's"`
	Description string            `in:"description,file" help:"what the project is"`
	Path        string            `in:"path" help:"the project's directory; the default is the working directory"`
	Targets     []scaffold.Target `in:"target" help:"the clients to add the team for, if not claude or those that it has"`
	NoScaffold  bool              `in:"no-scaffold" excludes:"target" help:"create only the store"`
}

type initResult struct {
	*record.Project
	roots
	// Created is false if there already was a store.
	Created           bool             `json:"created"`
	CreatedRepository bool             `json:"created_repository"`
	Scaffold          *scaffold.Report `json:"scaffold,omitempty"`
}

// Tell words the result for a person.
func (r initResult) Tell() []string {
	sentences := []string{"Project " + r.Name + " has a store already"}
	if r.Created {
		sentences = []string{"Created project " + r.Name}
	}
	if r.Scaffold == nil {
		return sentences
	}
	if added := len(r.Scaffold.Created); added > 0 {
		sentences = append(sentences, "Added "+text.Count(added, "file")+" for "+record.List(r.Scaffold.Targets))
	}
	tell := func(what string, files []string) {
		if len(files) > 0 {
			sentences = append(sentences, what+" "+record.List(files))
		}
	}
	tell("Updated", r.Scaffold.Updated)
	tell("Removed", r.Scaffold.Removed)
	tell("Saved your edits in", r.Scaffold.Backups)
	tell("Kept your edits to", r.Scaffold.Kept)
	for _, skip := range r.Scaffold.Skipped {
		sentences = append(sentences, "Skipped "+skip.Path+": "+skip.Reason)
	}
	return sentences
}

func initProject(c *command.Call, in *initInput) (result initResult, err error) {
	if c.StorePath() != "" { // it is relative to where the caller is, not to --path
		c.DB, err = filepath.Abs(c.Path(c.StorePath()))
		if err != nil {
			return result, err
		}
	}
	c.Dir = c.Path(in.Path)
	change, err := planFirstScaffold(c, in)
	if err != nil {
		return result, err
	}
	removeCreated := prepareRemoval(c)
	result, err = initialize(c, in, change)
	if err != nil {
		if change != nil {
			err = errors.Join(err, change.Revert())
		}
		removeCreated()
	}
	return result, err
}

// initialize makes the store last, since that is the one step which cannot be taken back.
func initialize(c *command.Call, in *initInput, change *scaffold.Change) (result initResult, err error) {
	result.CreatedRepository, err = ensureRepository(c)
	if err != nil {
		return result, err
	}
	result.roots, err = findRoots(c)
	if err != nil {
		return result, err
	}
	if change != nil {
		result.Scaffold, err = applyScaffold(c, change, false)
		if err != nil {
			return result, err
		}
	}
	name := cmp.Or(in.Name, filepath.Base(result.ProjectRoot))
	result.Project, result.Created, err = createStore(c, name, in.Description)
	if err == nil {
		c.RememberRepo()
		noticeUnused(c, in, result)
	}
	if change != nil && len(change.Report.Created) > 0 {
		c.Notice("commit the new files and %s, then start st-work in your coding agent", scaffold.LockPath)
	}
	return result, err
}

// noticeUnused names the flags that had no effect. They are not refused, since init may always be run again.
func noticeUnused(c *command.Call, in *initInput, result initResult) {
	if !result.Created && in.Name != "" && in.Name != result.Name {
		c.Notice("--name was not used: the project exists, and keeps the name %q", result.Name)
	}
	if !result.Created && in.Description != "" && in.Description != result.Description {
		c.Notice("--description was not used: the project exists, and keeps its own")
	}
	if result.Scaffold == nil && len(in.Targets) > 0 {
		c.Notice("--target was not used: a bare repository has no place for the team's files")
	}
}

// prepareRemoval notes what ensureRepository is about to create, and returns the function that removes it.
func prepareRemoval(c *command.Call) (remove func()) {
	home := cmp.Or(c.DB, c.Dir)
	gitDir := filepath.Join(home, ".git")
	isNew := absent(gitDir)
	dirs := append(absentDirs(home), absentDirs(c.Dir)...)
	return func() {
		c.CloseTracker()
		if isNew {
			_ = os.RemoveAll(gitDir) // the failure that led here is the one to report
		}
		for _, dir := range dirs {
			_ = os.Remove(dir)
		}
	}
}

// absentDirs lists a directory and those above it, for as long as they do not exist.
func absentDirs(dir string) (dirs []string) {
	for dir = filepath.Clean(dir); absent(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, os.ErrNotExist)
}

// planFirstScaffold comes before anything is created, so that a settings file
// which cannot be read stops all of it. It returns nil if there is to be no scaffold.
func planFirstScaffold(c *command.Call, in *initInput) (*scaffold.Change, error) {
	if in.NoScaffold {
		return nil, nil
	}
	root, err := filepath.Abs(cmp.Or(c.DB, c.Dir)) // where ensureRepository would make one
	if repo, findErr := c.CodeRepo(); findErr == nil {
		root = repo.WorkTree
	}
	if err != nil || root == "" {
		return nil, err
	}
	change, err := scaffold.Plan(root, scaffold.Options{Add: in.Targets, Default: scaffold.Claude, KeepEdits: true})
	if err != nil {
		return nil, record.Invalid.Errorf("%w", err).WithHint("correct that file, or run %s", remedy.InitWithoutScaffold())
	}
	return change, nil
}

// ensureRepository creates the store's repository if there is none.
func ensureRepository(c *command.Call) (created bool, err error) {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return false, record.Invalid.Wrap(err)
	}
	if _, err := c.StoreRepo(); !errors.Is(err, gitstore.ErrNoRepository) {
		return false, err
	}
	dir := cmp.Or(c.DB, c.Dir)
	if _, err := (git.Runner{}).Run("init", "--quiet", "--", dir); err != nil {
		return false, record.Unavailable.Wrap(err)
	}
	c.Notice("there was no git repository, so stint created one")
	return true, nil
}

// createStore makes the store, unless the repository or its remote has one.
func createStore(c *command.Call, name, description string) (project *record.Project, created bool, err error) {
	tracker, err := c.LocalTracker()
	if err != nil {
		return nil, false, err
	}
	switch joined, err := replica.Join(tracker, c.ActorName(), c.Access()); {
	case joined:
		c.Notice("%s", replica.JoinedNotice(tracker))
	case record.CodeOf(err) == record.Unavailable && isCommitted(c, record.ProjectDir):
		return nil, false, record.Unavailable.
			Errorf("the committed files in %s show that this project has a store, but %w", record.ProjectDir, err).
			WithHint("try again when it can; stint init --offline starts a second store, which a later sync merges")
	case record.CodeOf(err) == record.Unavailable:
		c.Notice("%v; if it has a store, stint sync will merge the two", err)
	case err != nil:
		return nil, false, err
	}
	project, created, err = tracker.Init(c.ActorName(), name, description)
	if created && !c.Access().Offline && isCommitted(c, record.ProjectDir) {
		c.Notice("%s is committed, but no remote has a store; if one is elsewhere, %s merges the two",
			record.ProjectDir, remedy.SyncWithRemote())
	}
	return project, created, err
}

// isCommitted reports whether HEAD has a file or a directory.
func isCommitted(c *command.Call, path string) bool {
	repo, err := c.CodeRepo()
	if err == nil {
		_, err = repo.Git().Run("rev-parse", "--verify", "--quiet", "HEAD:"+path)
	}
	return err == nil
}
