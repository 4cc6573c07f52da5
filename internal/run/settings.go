package run

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/trust"
)

// The defaults and limits of a run.
const (
	defaultTimeout = time.Hour
	defaultStall   = 15 * time.Minute
	mostJobs       = 64
)

// Settings are the choices of a run, from its flags and [SettingsFile].
type Settings struct {
	// Jobs is how many agents work at once, and Attempts how many in a row may fail on one subject.
	Jobs, Attempts int
	// Budget is in dollars. It and MaxTokens cover all the attempts on the plan or the task. Zero is no limit.
	Budget      float64
	MaxTokens   int64
	GateTimeout time.Duration
	// Subject, if set, is that of each commit, with {title} for the title of what lands.
	Subject string

	// agents has one for each of [roles].
	agents map[record.AgentRole]Agent
	// commands are those of the file that are in effect.
	commands []record.FileCommand
}

// An Agent is how the agents of one role are started.
type Agent struct {
	Client         client.Config
	Timeout, Stall time.Duration
}

func roles() []record.AgentRole {
	return []record.AgentRole{
		record.PlannerAgent, record.PlanReviewerAgent, record.DeveloperAgent, record.TesterAgent, record.ReviewerAgent,
	}
}

func (s Settings) agent(role record.AgentRole) Agent { return s.agents[role] }

// Resolve combines the flags with a file. A flag overrides the top of the file, and a role's own table both.
func Resolve(file File, flags Choices) (Settings, error) {
	s := Settings{
		Jobs:        *cmp.Or(flags.Jobs, file.Jobs, new(steps.DefaultJobs)),
		Attempts:    *cmp.Or(flags.Attempts, file.Attempts, new(steps.DefaultAttempts)),
		Budget:      float64(*cmp.Or(flags.Budget, file.Budget, new(Dollars(0)))),
		MaxTokens:   int64(*cmp.Or(flags.MaxTokens, file.MaxTokens, new(0))),
		GateTimeout: cmp.Or(flags.GateTimeout, file.GateTimeout).Duration,
		Subject:     cmp.Or(flags.Subject, file.Subject),
		agents:      map[record.AgentRole]Agent{},
	}
	if err := flags.check("--").Err(); err != nil {
		return s, err
	}
	var inEffect []string
	for _, role := range roles() {
		chosen := file.under(flags.AgentChoices).under(file.tableOf(role))
		if chosen.Client == "" {
			chosen.Client = cmp.Or(append(client.Installed(), "")...)
		}
		s.agents[role] = Agent{
			Client: client.Config{
				Name: chosen.Client, Command: chosen.Command, Model: chosen.Model, Args: chosen.Args,
				Allow: chosen.Allow, AddDirs: chosen.AddDirs, Network: *cmp.Or(chosen.Network, new(false)),
			},
			Timeout: cmp.Or(chosen.Timeout.Duration, defaultTimeout),
			Stall:   cmp.Or(chosen.Stall.Duration, defaultStall),
		}
		inEffect = append(inEffect, chosen.commands()...)
	}
	s.commands = slices.DeleteFunc(file.Commands(), func(c record.FileCommand) bool {
		return !slices.Contains(inEffect, c.Command) || c.Command == flags.Command
	})
	return s, nil
}

// Check refuses a client that cannot be started, and a command of the file that this clone does not trust.
func (s Settings) Check(tracker *workflow.Tracker) error {
	for _, command := range s.commands {
		if err := trust.RequireFile(tracker, command); err != nil {
			return err
		}
	}
	for _, role := range roles() {
		config := s.agent(role).Client
		if config.Name == "" {
			return record.NotFound.Errorf("no agent client is on PATH").
				WithHint("install claude, codex, gemini, copilot or opencode, or give --command")
		}
		if err := config.Check(); err != nil {
			return err
		}
	}
	return nil
}

// Warnings names the limits that a client would not be held to.
func (s Settings) Warnings() (warnings []string) {
	for _, role := range roles() {
		name := s.agent(role).Client.Name
		if s.Budget > 0 && !name.ReportsCost() {
			warnings = append(warnings, fmt.Sprintf("the client %s reports no cost, so --budget does not limit it", name))
		}
		if s.MaxTokens > 0 && !name.ReportsTokens() {
			warnings = append(warnings, fmt.Sprintf("the client %s reports no tokens, so --max-tokens does not limit it", name))
		}
	}
	return lists.SortedSet(warnings)
}
