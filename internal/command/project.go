package command

import (
	"cmp"
	"runtime"

	"github.com/stint/stint/internal/buildinfo"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

func projectCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "root", Effect: Read, Summary: "Show where the project and its store are",
			Help:    "It does not open the store. db_path is the git directory that all worktrees share.",
			Example: "stint root",
		}, func(c *Call, _ *noInput) (roots, error) { return c.roots() }),
		Define(Spec{Path: "version", Effect: Read, Summary: "Show the version of stint", Example: "stint version"},
			func(*Call, *noInput) (version, error) {
				return version{buildinfo.Version, buildinfo.Commit, runtime.Version()}, nil
			}),
		query(Spec{Path: "status", Summary: "Sum up the project", Example: "stint status --format table"}, showStatus),
		change(Spec{
			Path: "agent register", Effect: Write, Summary: "Add an agent to the roster, or update it",
			Example: `stint agent register --id dev-7 --role developer --label "API work"`,
		}, func(_ *Call, tx *workflow.Tx, in *agentInput) (*record.Agent, error) {
			return tx.RegisterAgent(in.ID, in.Role, in.Label)
		}),
		query(Spec{Path: "agent list", Summary: "List the registered agents", Example: "stint agent list --role developer"},
			func(_ *Call, v *workflow.View, in *agentListInput) ([]*record.Agent, error) {
				return v.Agents(in.Role)
			}),
	}
}

type roots struct {
	ProjectRoot string `json:"project_root"`
	DBPath      string `json:"db_path"`
}

func (c *Call) roots() (roots, error) {
	store, err := c.storeRepo()
	if err != nil {
		return roots{}, err
	}
	code, err := c.codeRepo()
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
}

type agentListInput struct {
	Role record.AgentRole `in:"role" help:"only agents of this role"`
}

func showStatus(c *Call, v *workflow.View, _ *noInput) (insight.Status, error) {
	status, err := insight.StatusOf(v)
	if err != nil {
		return status, err
	}
	tracker, err := c.open()
	if err != nil {
		return status, err
	}
	status.Sync, err = replica.SyncStateOf(tracker)
	return status, err
}
