package command

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/user"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Globals are the flags that every command takes.
type Globals struct {
	DB       string   `in:"db" help:"the git repository that holds the store (STINT_DB)"`
	Actor    string   `in:"actor" help:"who acts, for the audit log (STINT_ACTOR)"`
	Format   Format   `in:"format" help:"the form of the output; the default is table for a person at a terminal, and otherwise json (STINT_FORMAT)"`
	Fields   []string `in:"fields" help:"keep only these fields of the data"`
	ReadOnly bool     `in:"readonly" help:"refuse to change anything"`
	Offline  bool     `in:"offline" help:"do not contact the remote (STINT_OFFLINE)"`
	At       string   `in:"at" help:"read the store as it was at a commit, a time, or a duration ago"`
}

// Format is the form of the output.
type Format string

// The formats.
const (
	JSON    Format = "json"
	Tabular Format = "table"
	CSV     Format = "csv"
)

// Choices lists the values.
func (Format) Choices() []string { return []string{"json", "table", "csv"} }

var globalsCommand = Define(Spec{Path: "stint"}, func(*Call, *Globals) (NoInput, error) { return NoInput{}, nil })

// GlobalParams lists the fields of [Globals].
func GlobalParams() []Param { return globalsCommand.Params() }

// A Call is one run of one command. An adapter fills in the exported fields, except Meta.
type Call struct {
	Globals
	Context context.Context
	// Words are the arguments as they were typed, which is what a client's rules match. Only a command line has them.
	Words []string
	// Dir is the working directory.
	Dir string
	// Getenv reads the environment. It defaults to [os.Getenv].
	Getenv func(string) string
	// Now is the clock. It defaults to [time.Now].
	Now func() time.Time
	// Stdin is nil where there is none.
	Stdin io.Reader
	// Terminal is the standard error stream if a person is watching it, for
	// progress and prompts, and otherwise nil.
	Terminal io.Writer
	// Stderr takes progress whether or not a person is watching. It is nil where there is no such stream.
	Stderr io.Writer
	// Emit sends one item of a stream. It is nil where the adapter cannot stream.
	Emit func(item any) error
	// ForPerson is set if the reply goes to a terminal, and the caller has named neither an actor nor a format.
	ForPerson bool
	// OverMCP is set for a call of a tool.
	OverMCP bool
	// Claims is set by an adapter that outlives its calls.
	Claims *Claims

	// Meta is what the reply will say about its data. The handler fills it in.
	Meta Meta
	// Read is the commit of the store that the call has read last, and Wrote the one that [Update] has made.
	Read, Wrote gitstore.ID

	command *Command
	// syncNotices are those of the notices that a failure reports too.
	syncNotices []string
	// namedActor is the actor when neither --actor nor STINT_ACTOR gives one.
	namedActor string
	// isGitUser is set if that is git's user.name, since no parameter gave one either.
	isGitUser bool
	repo      *gitstore.Repo
	tracker   *workflow.Tracker
	// scratchObjects is a temporary directory, or "".
	scratchObjects string
}

// SetGlobals reads the global flags.
func (c *Call) SetGlobals(args Args) error {
	globals, err := c.bind(globalsCommand, args)
	if err != nil {
		return record.Usage.Errorf("%w", err)
	}
	c.Globals = *globals.(*Globals)
	return nil
}

// Run runs a command and wraps its outcome.
func (c *Call) Run(cmd *Command, args Args) Envelope {
	c.command = cmd
	defer c.CloseTracker()
	defer c.removeScratch()
	data, err := c.run(args)
	c.depart(err)
	if err != nil {
		failure := Failure(err, cmd)
		failure.Meta.Notices = c.syncNotices
		return failure
	}
	return Envelope{OK: true, Data: data, Meta: c.Meta}
}

func (c *Call) removeScratch() {
	_ = os.RemoveAll(c.scratchObjects) // for "" it does nothing
	c.scratchObjects = ""
}

func (c *Call) run(args Args) (any, error) {
	if err := c.checkUnasked(args); err != nil {
		return nil, err
	}
	input, err := c.bind(c.command, args)
	if err != nil {
		return nil, err
	}
	if err := c.checkAllowed(input, args); err != nil {
		return nil, err
	}
	if err := c.CheckFields(c.command.output); err != nil {
		return nil, err
	}
	data, err := c.command.run(c, input)
	if err != nil {
		return nil, err
	}
	if data != nil && !c.command.Effect.Changes() {
		// A handler whose output type is any has only now shown which fields its data has.
		if err := c.CheckFields(reflect.TypeOf(data)); err != nil {
			return nil, err
		}
	}
	return c.pickFields(data)
}

// onlyReads reports whether an input's flags, such as --dry-run, keep its command from changing anything.
func onlyReads(input any) bool {
	in, ok := input.(interface{ OnlyReads() bool })
	return ok && in.OnlyReads()
}

func (c *Call) checkAllowed(input any, args Args) error {
	switch {
	case !c.command.Effect.Changes():
		return nil
	case c.ReadOnly && !onlyReads(input):
		return record.Invalid.Errorf("%s changes state, and --readonly forbids that", c.command.Path).
			WithHint("drop --readonly")
	case c.At != "":
		return record.Invalid.Errorf("%s changes state, and --at is only for reading", c.command.Path).WithHint("drop --at")
	case c.InRun() && !onlyReads(input):
		return c.checkOpenToAgents(args)
	}
	return nil
}

// Env reads a variable of the call's environment.
func (c *Call) Env(name string) string {
	if c.Getenv == nil {
		return os.Getenv(name)
	}
	return c.Getenv(name)
}

// Time reads the call's clock.
func (c *Call) Time() time.Time {
	if c.Now == nil {
		return time.Now()
	}
	return c.Now()
}

// NamesActor reports whether the caller has said who acts: by --actor, STINT_ACTOR or --agent.
// Agents do, and people seldom need to.
func (c *Call) NamesActor(cmd *Command, args Args) bool {
	namesHolder := func(p Param) bool { return p.NamesActor && p.Name == "agent" && len(args[p.Name]) > 0 }
	return c.Actor != "" || c.Env("STINT_ACTOR") != "" || slices.ContainsFunc(cmd.Params(), namesHolder)
}

// ActorName returns who makes the call.
func (c *Call) ActorName() string {
	if name := cmp.Or(c.Actor, c.Env("STINT_ACTOR"), c.namedActor); name != "" {
		return name
	}
	if repo, err := c.CodeRepo(); err == nil {
		c.namedActor = strings.TrimSpace(repo.UserName())
		c.isGitUser = c.namedActor != ""
	}
	if c.namedActor == "" {
		c.namedActor = loginName()
	}
	return c.namedActor
}

// CallerName returns who typed the call: its actor, as it would be without a parameter such as --agent.
func (c *Call) CallerName() string {
	if name := cmp.Or(c.Actor, c.Env("STINT_ACTOR")); name != "" {
		return name
	}
	if c.isGitUser {
		return c.namedActor
	}
	if repo, err := c.CodeRepo(); err == nil {
		if name := strings.TrimSpace(repo.UserName()); name != "" {
			return name
		}
	}
	return loginName()
}

func loginName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return cmp.Or(os.Getenv("USER"), "unknown")
}
