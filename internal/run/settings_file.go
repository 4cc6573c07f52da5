package run

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/workflow/record"
)

// SettingsFile is in the work tree that a run is started in.
const SettingsFile = ".stint/run.toml"

// Choices are what both the flags and the top of the file can set. A zero field is not set.
type Choices struct {
	AgentChoices
	Jobs        *int     `toml:"jobs" in:"jobs" help:"how many agents work at once; the default is 4"`
	Attempts    *int     `toml:"attempts" in:"attempts" help:"how many attempts in a row may fail before a person is asked; the default is 5"`
	Budget      *Dollars `toml:"budget" in:"budget" help:"start no attempt once the plan or task has cost this many dollars"`
	MaxTokens   *int     `toml:"max_tokens" in:"max-tokens" help:"start no attempt once the plan or task has used this many tokens"`
	GateTimeout Duration `toml:"gate_timeout" in:"gate-timeout" help:"stop a gate or a commit hook after this long; the default is 10m"`
	Subject     string   `toml:"subject" in:"subject" help:"the subject of each commit, in which {title} stands for the title of what lands"`
}

// AgentChoices are what each role can have of its own.
type AgentChoices struct {
	Client  client.Name `toml:"client" in:"client" help:"the agent client; the default is the one that is installed"`
	Command string      `toml:"command" in:"command" help:"a shell command that is the agent, or with --client acp starts one"`
	Model   string      `toml:"model" in:"model" help:"the model that the client uses"`
	Timeout Duration    `toml:"timeout" in:"timeout" help:"end an attempt after this long; the default is 1h"`
	Stall   Duration    `toml:"stall" in:"stall" help:"end an attempt that shows no sign of life for this long; the default is 15m"`

	Args    []string `toml:"args"`
	Allow   []string `toml:"allow"`
	AddDirs []string `toml:"add_dirs"`
	Network *bool    `toml:"network"`
}

// A File is [SettingsFile].
type File struct {
	Choices
	Planner      AgentChoices `toml:"planner"`
	PlanReviewer AgentChoices `toml:"plan-reviewer"`
	Developer    AgentChoices `toml:"developer"`
	Tester       AgentChoices `toml:"tester"`
	Reviewer     AgentChoices `toml:"reviewer"`
}

func (f File) tableOf(role record.AgentRole) AgentChoices {
	return map[record.AgentRole]AgentChoices{
		record.PlannerAgent: f.Planner, record.PlanReviewerAgent: f.PlanReviewer,
		record.DeveloperAgent: f.Developer, record.TesterAgent: f.Tester, record.ReviewerAgent: f.Reviewer,
	}[role]
}

// ReadFile reads the settings of a work tree. Neither it nor the file need exist.
func ReadFile(root string) (f File, _ error) {
	file, err := os.Open(filepath.Join(root, SettingsFile))
	if root == "" || errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err != nil {
		return f, record.Invalid.Wrap(err)
	}
	defer file.Close()
	data, err := text.Read(file, record.MaxText)
	if err == nil {
		err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&f)
	}
	if err != nil {
		return f, record.Invalid.Errorf("cannot read %s: %s", SettingsFile, explainTOML(err)).WithHint("stint run --help")
	}
	faults := f.check(SettingsFile + ": ")
	for _, role := range roles() {
		faults = append(faults, f.tableOf(role).check(fmt.Sprintf("%s: %s.", SettingsFile, role))...)
	}
	return f, faults.Err()
}

// explainTOML adds the line and the key, and takes out the names of Go.
func explainTOML(err error) string {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		nearest := text.Nearest(key[len(key)-1], settingNames())
		return fmt.Sprintf("line %d: there is no setting %q; the nearest is %s", line, strings.Join(key, "."), nearest)
	}
	malformed, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err.Error()
	}
	line, _ := malformed.Position()
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	if given, _, mismatch := strings.Cut(strings.TrimPrefix(problem, "cannot decode TOML "), " into struct field"); mismatch {
		problem = fmt.Sprintf("%s takes no %s", strings.Join(malformed.Key(), "."), given)
	}
	return fmt.Sprintf("line %d: %s", line, problem)
}

func settingNames() []string {
	names := lists.Map(reflect.VisibleFields(reflect.TypeFor[File]()), func(f reflect.StructField) string { return f.Tag.Get("toml") })
	return lists.Without(names, "")
}

func (c Choices) check(prefix string) record.Faults {
	f := c.AgentChoices.check(prefix)
	if c.Jobs != nil && (*c.Jobs < 1 || *c.Jobs > mostJobs) {
		f.Add(prefix+"jobs", "must be from 1 to %d", mostJobs)
	}
	if c.Attempts != nil && *c.Attempts < 1 {
		f.Add(prefix+"attempts", "must be above zero")
	}
	if c.Budget != nil && (!(*c.Budget > 0) || math.IsInf(float64(*c.Budget), 0)) {
		f.Add(prefix+"budget", "must be above zero")
	}
	if c.MaxTokens != nil && *c.MaxTokens < 1 {
		f.Add(prefix+"max-tokens", "must be above zero")
	}
	return f
}

func (c AgentChoices) check(prefix string) (f record.Faults) {
	if c.Client != "" {
		record.OneOf(&f, prefix+"client", c.Client)
	}
	if strings.HasPrefix(c.Model, "-") || strings.ContainsAny(c.Model, " \n") {
		f.Add(prefix+"model", "%.80q is not the name of a model", c.Model)
	}
	for _, dir := range c.AddDirs {
		if !filepath.IsAbs(dir) {
			f.Add(prefix+"add_dirs", "%.80q must be an absolute path; ~ is not expanded", dir)
		}
	}
	return f
}

// under returns these choices as others override them. Another client takes nothing that was meant for this one.
func (c AgentChoices) under(top AgentChoices) AgentChoices {
	if top.Command != "" && top.Client == "" && c.Client != client.ACP {
		top.Client = client.Command
	}
	if c.Command != "" && c.Client == "" {
		c.Client = client.Command
	}
	if top.Client != "" && c.Client != "" && top.Client != c.Client {
		c.Command = ""
		c.Model = ""
		c.Args = nil
	}
	list := func(under, over []string) []string {
		if over != nil {
			return over
		}
		return under
	}
	return AgentChoices{
		Client: cmp.Or(top.Client, c.Client), Command: cmp.Or(top.Command, c.Command), Model: cmp.Or(top.Model, c.Model),
		Timeout: cmp.Or(top.Timeout, c.Timeout), Stall: cmp.Or(top.Stall, c.Stall), Network: cmp.Or(top.Network, c.Network),
		Args: list(c.Args, top.Args), Allow: list(c.Allow, top.Allow), AddDirs: list(c.AddDirs, top.AddDirs),
	}
}

// commands lists all that runs a program, or lets an agent do more, in the words that a person is asked to trust.
func (c AgentChoices) commands() (commands []string) {
	if c.Command != "" {
		commands = append(commands, c.Command)
	}
	add := func(key string, values []string) {
		if len(values) > 0 {
			commands = append(commands, fmt.Sprintf("%s = %q", key, values))
		}
	}
	add("args", c.Args)
	add("allow", c.Allow)
	add("add_dirs", c.AddDirs)
	if c.Network != nil && *c.Network {
		commands = append(commands, "network = true")
	}
	return commands
}

// Commands lists what a person must accept before a run uses it, since a pull can change the file.
func (f File) Commands() (commands []record.FileCommand) {
	all := f.commands()
	for _, role := range roles() {
		all = append(all, f.tableOf(role).commands()...)
	}
	for _, command := range lists.SortedSet(all) {
		commands = append(commands, record.FileCommand{File: SettingsFile, Command: command})
	}
	return commands
}

// Dollars is an amount of money.
type Dollars float64

// UnmarshalFlag reads a number, with or without its sign.
func (d *Dollars) UnmarshalFlag(value string) error {
	amount, err := strconv.ParseFloat(strings.TrimPrefix(value, "$"), 64)
	if err != nil {
		return record.Usage.Errorf("%.40q is not an amount in dollars, such as 20 or 0.50", value)
	}
	*d = Dollars(amount)
	return nil
}

// A Duration is a time limit, above zero. It is a struct so that a bare number in the file is an error.
type Duration struct{ time.Duration }

// UnmarshalFlag reads a duration such as 90s, 1h30m or 2d.
func (d *Duration) UnmarshalFlag(value string) error {
	limit, ok := when.Duration(value)
	if !ok || limit <= 0 {
		return record.Usage.Errorf("%.40q is not a duration above zero, such as 90s, 1h30m or 2d", value)
	}
	d.Duration = limit
	return nil
}

// UnmarshalText is [Duration.UnmarshalFlag] for the file.
func (d *Duration) UnmarshalText(value []byte) error { return d.UnmarshalFlag(string(value)) }
