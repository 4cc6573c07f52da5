package setup

import (
	"cmp"
	"runtime"

	"github.com/stint/stint/internal/buildinfo"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// ProjectCommands declares root, version, status and the agent commands.
func ProjectCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "root", Effect: command.Read, Summary: "Show where the project and its store are",
			Help:    "It does not open the store. db_path is the git directory that all worktrees share.",
			Example: "stint root",
		}, func(c *command.Call, _ *command.NoInput) (roots, error) { return findRoots(c) }),
		command.Define(command.Spec{
			Path:    "version",
			Effect:  command.Read,
			Summary: "Show the version of stint",
			Example: "stint version",
		}, func(*command.Call, *command.NoInput) (version, error) {
			build := buildinfo.Read()
			return version{build.Version, build.Commit, runtime.Version()}, nil
		}),
		command.Query(command.Spec{
			Path:    "status",
			Summary: "Sum up the project",
			Example: "stint status --format table",
		}, showStatus),
		command.Change(command.Spec{
			Path: "agent register", Effect: command.Write, Summary: "Add an agent or a person to the roster, or update it",
			Example: `stint agent register --id dev-7 --role developer --label "API work"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *agentInput) (*record.Agent, error) {
			return tx.RegisterAgent(in.ID, in.Role, in.Label, in.Email)
		}),
		command.Query(command.Spec{
			Path:    "agent list",
			Summary: "List the agents and people of the roster",
			Example: "stint agent list --role developer",
		}, func(_ *command.Call, v *workflow.View, in *agentListInput) ([]*record.Agent, error) {
			return v.Agents(in.Role)
		}),
	}
}

type roots struct {
	ProjectRoot string `json:"project_root"`
	DBPath      string `json:"db_path"`
}

func findRoots(c *command.Call) (roots, error) {
	store, err := c.StoreRepo()
	if err != nil {
		return roots{}, err
	}
	code, err := c.CodeRepo()
	if err != nil {
		return roots{}, err
	}
	return roots{cmp.Or(code.WorkTree, code.CommonDir), store.CommonDir}, nil
}

type version struct {
	Version   string `json:"version"`
	Commit    string `json:"commit"`
	GoVersion string `json:"go_version"`
}

type agentInput struct {
	ID    string           `in:"id,required" help:"the name that the agent acts under"`
	Role  record.AgentRole `in:"role,required" help:"what it does"`
	Label *string          `in:"label" help:"a description for people"`
	Email *string          `in:"email" help:"a person's email"`
}

type agentListInput struct {
	Role record.AgentRole `in:"role" help:"only agents of this role"`
}

func showStatus(c *command.Call, v *workflow.View, _ *command.NoInput) (insight.Status, error) {
	status, err := insight.StatusOf(v)
	if err != nil {
		return status, err
	}
	tracker, err := c.Tracker()
	if err != nil {
		return status, err
	}
	status.Sync, err = replica.SyncStateOf(tracker)
	return status, err
}
