package command

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/record"
)

// Clients run some commands without asking, since they change only stint's state. But stint starts git, and
// git runs what a repository's settings name. So such a call must not reach a repository of the agent's choice.

// codexVariable is set in every command that Codex starts, in its sandbox or outside.
const codexVariable = "CODEX_THREAD_ID"

// checkUnasked comes before anything that opens the store, which binding a task's key does.
func (c *Call) checkUnasked(args Args) error {
	if c.DB != "" && c.Env("STINT_ATTEMPT") != "" && !c.InRun() {
		return record.Invalid.Errorf("--db with another store is not for an agent of stint run").WithHint("drop --db")
	}
	byCodex := c.Env(codexVariable) != ""
	excess := c.beyondState(args)
	if !byCodex && excess == "" || !c.matchesCodexRule() {
		return nil
	}
	if excess != "" && (byCodex || c.Terminal == nil && c.hasCodexRules()) {
		return record.Invalid.Errorf("Codex's rules let this call out of the sandbox, so it does not take %s", excess).
			WithHint("put --db or --actor first, which no rule matches: stint --actor NAME %s …", c.command.Path)
	}
	if byCodex {
		return c.checkKnownRepo()
	}
	return nil
}

// beyondState names the part of a call that does more than change this project's state, or returns "".
func (c *Call) beyondState(args Args) string {
	switch {
	case c.DB != "":
		return "--db"
	case c.command.Path == "task done" && args["commit"] != nil: // it runs gates
		return "--commit"
	}
	return ""
}

func (c *Call) matchesCodexRule() bool {
	return len(c.Words) >= 2 && slices.Contains(scaffold.LetOut(), c.Words[0]+" "+c.Words[1])
}

func (c *Call) hasCodexRules() bool {
	repo, err := gitstore.Discover(c.Dir)
	if err == nil {
		_, err = os.Stat(filepath.Join(repo.WorkTree, scaffold.CodexRules))
	}
	return err == nil
}

func (c *Call) checkKnownRepo() error {
	if store := c.StorePath(); store != "" && !filepath.IsAbs(store) { // the working directory would choose it
		return record.Invalid.Errorf("under Codex, STINT_DB must be an absolute path, and it is %s", store).
			WithHint("ask a person to start Codex with the whole path")
	}
	repo, err := c.CodeRepo()
	if err != nil || c.KnowsRepo(repo) || IsWorktreeOf(repo, c.Env(record.RunVariable)) {
		return err
	}
	return record.Invalid.Errorf("Codex's rules let this call out of the sandbox, "+
		"so it works only in the user's own repositories, and %s is not known as one", repo.GitDir).
		WithHint("if it is one, a person runs stint prime in it once, outside the sandbox")
}

// checkNotPlanted refuses a git directory that lies among the files of a project where Claude Code runs stint
// without asking. That client guards what is called .git, but git also takes any folder with the right files.
func checkNotPlanted(repo *gitstore.Repo) error {
	if slices.Contains(strings.Split(filepath.ToSlash(repo.GitDir), "/"), ".git") {
		return nil
	}
	for dir := filepath.Dir(repo.GitDir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		settings, _ := os.ReadFile(filepath.Join(dir, scaffold.ClaudeSettings)) // most directories have none
		if !bytes.Contains(settings, []byte("Bash(stint ")) {
			continue
		}
		project, err := gitstore.RepoAt(dir)
		if errors.Is(err, gitstore.ErrNoRepository) || err == nil && IsWorktreeOf(repo, project.CommonDir) {
			continue
		}
		return record.Invalid.Errorf("the git directory %s is among the files of %s, where an agent may have written it",
			repo.GitDir, dir).WithHint("if it is yours, move it out of that project")
	}
	return nil
}
