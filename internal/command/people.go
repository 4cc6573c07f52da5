package command

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// recentCommits is how far back in the code's history its authors count as people of the project.
const recentCommits = 2000

// gitPeople is the directory of a call: git's user, and the recent authors of the code.
type gitPeople struct {
	*Call
	// known is nil until it is needed, since it takes a process to read.
	known []record.Contact
}

// People returns the people whom git knows.
func (c *Call) People() workflow.Directory { return &gitPeople{Call: c} }

func (p *gitPeople) Caller() (record.Contact, bool) {
	if !p.isGitUser {
		return record.Contact{}, false
	}
	return p.user(), true
}

// ThroughAgent knows a client's shell by the variable that Codex, Claude Code or Gemini CLI sets there.
func (p *gitPeople) ThroughAgent() bool {
	return p.isGitUser && (p.OverMCP || cmp.Or(p.Env(codexVariable), p.Env("CLAUDECODE"), p.Env("GEMINI_CLI")) != "")
}

func (p *gitPeople) user() (user record.Contact) {
	if repo, err := p.CodeRepo(); err == nil {
		user.Name = strings.TrimSpace(repo.UserName())
		user.Email, _ = repo.Git().Run("config", "user.email") // it need not be set
	}
	return user
}

func (p *gitPeople) Find(nameOrEmail string) (record.Contact, bool) {
	if p.known == nil {
		p.known = append([]record.Contact{p.user()}, p.authors()...)
	}
	for _, person := range p.known {
		if person.Name != "" && (person.Name == nameOrEmail || strings.EqualFold(person.Email, nameOrEmail)) {
			return person, true
		}
	}
	return record.Contact{}, false
}

func (p *gitPeople) authors() (authors []record.Contact) {
	repo, err := p.CodeRepo()
	if err != nil {
		return nil
	}
	log, _ := repo.Git().Run("log", "--no-show-signature", "-n", strconv.Itoa(recentCommits), "--format=%aE %aN") // there may be no commit
	for _, line := range lists.Tokens(strings.Split(log, "\n")) {
		if email, name, _ := strings.Cut(line, " "); !strings.HasSuffix(name, "[bot]") {
			authors = append(authors, record.Contact{Name: name, Email: email})
		}
	}
	return authors
}
