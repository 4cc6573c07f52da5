package setup

import (
	"encoding/json"
	"reflect"

	"github.com/stint/stint/internal/buildinfo"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/selfupdate"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// UpgradeCommands declares upgrade.
func UpgradeCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path:    "upgrade",
			Effect:  command.Execute,
			Summary: "Install the latest release, and bring the scaffold up to it",
			Help: "The binary is replaced only after its checksum and its version are confirmed and it has reconciled " +
				"the scaffold. " +
				"A file that you edited is backed up before it is replaced. A binary of Homebrew or Scoop is left to them.",
			Example: "stint upgrade --check\nstint upgrade\nstint upgrade --scaffold-only --dry-run",
		}, upgrade),
	}
}

type upgradeInput struct {
	Check        bool `in:"check" help:"report the current and the latest version, and write nothing"`
	ScaffoldOnly bool `in:"scaffold-only" help:"reconcile the scaffold with this binary, and download nothing"`
	DryRun       bool `in:"dry-run" help:"with --scaffold-only: show what would change, and write nothing"`
	Force        bool `in:"force" help:"replace a development build; the other gates still apply"`
}

func (in *upgradeInput) OnlyReads() bool { return in.Check || in.DryRun }

func (in *upgradeInput) validate() error {
	switch {
	case in.DryRun && !in.ScaffoldOnly:
		return record.Usage.Errorf("--dry-run needs --scaffold-only").WithRemedy(remedy.CheckForUpgrade())
	case in.Check && in.ScaffoldOnly, in.Force && (in.Check || in.ScaffoldOnly):
		return record.Usage.Errorf("give only one of --check, --scaffold-only and --force")
	}
	return nil
}

type upgradeResult struct {
	Current         string `json:"current"` // the version that was running
	Latest          string `json:"latest"`
	UpdateAvailable bool   `json:"update_available"`
	Upgraded        bool   `json:"upgraded"`
	// Scaffold is the report of --scaffold-only, from whichever binary is now installed.
	Scaffold json.RawMessage `json:"scaffold,omitempty"`
}

// upgrade returns an [upgradeResult], or with --scaffold-only the scaffold's report.
func upgrade(c *command.Call, in *upgradeInput) (any, error) {
	reply := reflect.TypeFor[upgradeResult]()
	if in.ScaffoldOnly {
		reply = reflect.TypeFor[scaffold.Report]()
	}
	if err := in.validate(); err != nil {
		return nil, err
	}
	if err := c.CheckFields(reply); err != nil {
		return nil, err
	}
	if in.ScaffoldOnly {
		return reconcileScaffold(c, in.DryRun)
	}
	install, latest, err := findUpgrade(c, in)
	if err != nil {
		return nil, err
	}
	result := &upgradeResult{
		Current: install.Version, Latest: latest.Version, UpdateAvailable: install.IsBehind(latest),
	}
	switch {
	case in.Check && !install.IsRelease():
		c.Notice("this is a development build; stint upgrade --force replaces it with the latest release")
	case in.Check:
	case result.UpdateAvailable || !install.IsRelease():
		result.Scaffold, err = replaceBinary(c, install, latest)
		result.Upgraded = true
	default:
		result.Scaffold, err = reconcileInPlace(c)
	}
	return result, err
}

func findUpgrade(c *command.Call, in *upgradeInput) (install selfupdate.Install, latest selfupdate.Release, err error) {
	install, err = selfupdate.Running(buildinfo.Read(), selfupdate.Source(buildinfo.Source))
	if err != nil {
		return install, latest, err
	}
	if !in.Check {
		if err := install.CheckReplaceable(in.Force); err != nil {
			return install, latest, err
		}
	}
	if c.Access().Offline {
		return install, latest, record.Unavailable.Errorf("an upgrade needs the network, and this call is offline").
			WithRemedy(remedy.UpgradeScaffold())
	}
	latest, err = install.Source.Latest(c.Context)
	return install, latest, err
}

func replaceBinary(
	c *command.Call, install selfupdate.Install, latest selfupdate.Release,
) (report json.RawMessage, err error) {
	staged, err := install.Stage(c.Context, latest)
	if err != nil {
		return nil, err
	}
	defer staged.Discard()
	if project, ok := projectToReconcile(c); ok {
		report, err = staged.Reconcile(c.Context, project)
		if err != nil {
			return nil, err
		}
	}
	return report, staged.Swap()
}

func reconcileInPlace(c *command.Call) (json.RawMessage, error) {
	if _, ok := projectToReconcile(c); !ok {
		return nil, nil
	}
	report, err := reconcileScaffold(c, false)
	if err != nil {
		return nil, err
	}
	return jsonx.Marshal(report)
}

// projectToReconcile returns the work tree. Outside of one it only adds a notice,
// so that the binary can be upgraded from anywhere.
func projectToReconcile(c *command.Call) (root string, ok bool) {
	root, err := c.WorkTree()
	if err != nil {
		c.Notice("this is not a project's work tree; run stint upgrade --scaffold-only in each project")
	}
	return root, err == nil
}
