// Package client drives one turn of a coding agent, in any client, and says how it ended.
// It judges no work and changes no record.
package client

import (
	"context"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/workflow/record"
)

// A Name names a client.
type Name string

// The clients. The first five are programs of the same names.
const (
	Claude   Name = "claude"
	Codex    Name = "codex"
	Gemini   Name = "gemini"
	Copilot  Name = "copilot"
	Opencode Name = "opencode"
	ACP      Name = "acp"
	Command  Name = "command"
)

// Choices lists the clients, in order of preference.
func (Name) Choices() []string {
	return []string{"claude", "codex", "gemini", "copilot", "opencode", "acp", "command"}
}

// Installed returns the real clients that are on PATH, in order of preference.
func Installed() []Name {
	var found []Name
	for _, choice := range Name("").Choices() {
		if (Config{Name: Name(choice)}).Check() == nil {
			found = append(found, Name(choice))
		}
	}
	return found
}

// ReportsCost reports whether the client is sure to say what an attempt cost in dollars.
func (n Name) ReportsCost() bool { return n == Claude || n == Opencode }

// ReportsTokens reports whether the client counts tokens.
func (n Name) ReportsTokens() bool { return n != Command }

// Stagger returns the least time between two starts. Clients that start together may
// each renew the one login, and log each other out.
func (n Name) Stagger() time.Duration {
	if n == Command {
		return 20 * time.Millisecond
	}
	return time.Second
}

func (n Name) takesCommand() bool { return n == ACP || n == Command }

// A Config is a user's choice of a client, and of what its agents may do.
type Config struct {
	Name Name
	// Command is a shell command, for [Command] and [ACP].
	Command string
	Model   string
	// Allow has more command prefixes that an agent may run.
	Allow []string
	// AddDirs has the absolute paths of more directories that it may write.
	AddDirs []string
	// Network lets its commands use the network, where the client has a sandbox.
	Network bool
	// Args has more arguments for the client's own program.
	Args []string
}

// Check says why the client cannot be started, with a hint.
func (c Config) Check() error {
	for _, prefix := range c.Allow {
		if !isPrefix(prefix) {
			return record.Usage.Errorf("cannot allow %q, which is not the start of one command", prefix).
				WithHint("give its first words, such as \"go test\", with no wildcard; any arguments may follow them")
		}
	}
	choices := c.Name.Choices()
	switch {
	case !slices.Contains(choices, string(c.Name)):
		return record.Usage.Errorf("there is no client %q", c.Name).WithHint("choose one of %s", record.List(choices))
	case c.Name.takesCommand() && strings.TrimSpace(c.Command) == "":
		return record.Usage.Errorf("the client %s needs a command", c.Name).
			WithHint("give the shell command that starts the agent, with --command")
	case c.Name.takesCommand():
		return nil
	case c.Command != "":
		return record.Usage.Errorf("the client %s takes no command", c.Name).
			WithHint("leave the command out, or choose the client command or acp")
	}
	if _, err := exec.LookPath(string(c.Name)); err != nil {
		return record.Unavailable.Errorf("%s is not on PATH", c.Name).
			WithHint("install it, or choose another client with --client")
	}
	return nil
}

// A Resume names a conversation to go on in.
type Resume struct {
	Session, Prompt string
	// Earlier is what the conversation has cost so far, since some clients report totals.
	Earlier record.Cost
}

// Progress is an agent's last action, on one line, and its cost so far.
type Progress struct {
	Action string
	Cost   record.Cost
}

// A Request is one turn for an agent.
type Request struct {
	Dir string
	// Env has NAME=value pairs, which are added to [git.Environ].
	Env []string
	// Prompt is the whole prompt, for a new conversation.
	Prompt string
	// Resume, if set, is tried first. If the client cannot find the conversation, it starts afresh with Prompt.
	Resume *Resume
	// Gates has whole shell commands that the agent may run.
	Gates []string
	// BudgetUSD is passed to a client that has such a limit. Zero is none.
	BudgetUSD float64
	// Timeout limits the turn, and Stall the time without a sign of life. Zero is no limit.
	Timeout, Stall time.Duration
	// Transcript, if set, gets a live log for a person.
	Transcript io.Writer
	// Progress may be nil, and must not block. Neither it nor Transcript is used
	// by two goroutines at once, or after [Run] has returned.
	Progress func(Progress)
}

// An Outcome says how a turn ended.
type Outcome struct {
	Ending record.Ending
	// Detail has a line or two on what went wrong, and names the tool calls that were refused.
	Detail string
	// Message is the agent's last message. For [Command] it is the end of the standard output:
	// 64 KB, or up to 4 MB if that is what it takes to hold the last JSON object.
	Message string
	// Session is empty if the conversation cannot be resumed.
	Session string
	Model   string
	// Cost is that of this attempt alone.
	Cost record.Cost
	// RetryAt is when a usage limit ends, if the client said so.
	RetryAt time.Time
}

// Run has an agent take one turn. When it returns, the agent and all its descendants have ended.
// If ctx ends first, that takes at most about two seconds more.
func Run(ctx context.Context, c Config, r Request) Outcome {
	start := time.Now()
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Timeout, errTimeout)
		defer cancel()
	}
	if c.Name == Command || r.Resume != nil && r.Resume.Session == "" {
		r.Resume = nil
	}
	outcome := newTurn(c, r).run(ctx)
	// Each client has its own words for a lost conversation. Any other failure to start only repeats.
	if r.Resume != nil && outcome.Ending == record.Unstarted {
		r.Resume = nil
		afresh := newTurn(c, r)
		afresh.log("stint: the conversation could not be resumed, so a new one starts")
		outcome = afresh.run(ctx)
	}
	outcome.Cost.DurationMS = time.Since(start).Milliseconds()
	return outcome
}

// driverFor returns the driver of a turn's client, or nil.
func driverFor(t *turn) driver {
	switch t.config.Name {
	case Command:
		return &command{turn: t}
	case Claude:
		return &claude{events: events{turn: t}}
	case Codex:
		return &codex{events: events{turn: t}}
	case Gemini:
		return &gemini{events: events{turn: t}}
	case Opencode:
		return &opencode{events: events{turn: t}}
	case Copilot:
		return &copilot{acpClient{events: events{turn: t}}}
	case ACP:
		return &acpClient{events: events{turn: t}}
	}
	return nil
}
