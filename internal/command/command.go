// Package command is the framework that stint's commands are declared and run
// with. It declares none: the packages below it do, by subject, and package all
// lists them for the CLI, the MCP server, the HTTP API and the reference.
// It finds and opens the store for a call, and holds no workflow rule.
//
// A command is a [Spec] and a handler whose input is a struct; see [Param] for
// its tags. [Call.Run] does what all commands share: binding the input, the
// actor, --readonly, the transaction and the envelope.
package command

import (
	"reflect"
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// An Effect is the most that a command does.
type Effect string

// The effects.
const (
	Read    Effect = "read"    // changes nothing
	Stream  Effect = "stream"  // changes nothing, and may wait
	Write   Effect = "write"   // changes records
	Decide  Effect = "decide"  // changes a status, a holder or a verdict
	Execute Effect = "execute" // runs other programs or changes files
)

// Changes reports whether a command with this effect can change anything.
func (e Effect) Changes() bool { return e != Read && e != Stream }

// A Spec describes a command.
type Spec struct {
	Path    string // such as "task claim"
	Summary string // one line, in the imperative
	Help    string // what the summary and the flags leave unsaid
	Example string // one call a line
	Effect  Effect
	// Destructive is set if it can delete or overwrite what a user wrote.
	Destructive bool
	// RecordsNothing is set if it runs programs, and itself leaves the repository as it was.
	RecordsNothing bool
	// Hook is set if agent clients run it from a hook, where exit status 2 would block them.
	Hook bool
	// ForAgents lists the parameters that an agent of stint run may give. Without it, a command
	// that changes anything is not for them.
	ForAgents []string
}

// A Command is one row of the table.
type Command struct {
	Spec
	input, output reflect.Type
	run           func(c *Call, input any) (any, error)
}

// Find returns the command with a path, or nil.
func Find(table []*Command, path string) *Command {
	if i := slices.IndexFunc(table, func(c *Command) bool { return c.Path == path }); i >= 0 {
		return table[i]
	}
	return nil
}

// Define declares a command whose handler opens the store by itself, if it needs to.
func Define[In, Out any](spec Spec, handle func(*Call, *In) (Out, error)) *Command {
	return &Command{spec, reflect.TypeFor[In](), reflect.TypeFor[Out](), func(c *Call, input any) (any, error) {
		return handle(c, input.(*In))
	}}
}

// Query declares a command that answers from one snapshot.
func Query[In, Out any](spec Spec, handle func(*Call, *workflow.View, *In) (Out, error)) *Command {
	spec.Effect = Read
	return Define(spec, func(c *Call, in *In) (Out, error) {
		return View(c, func(v *workflow.View) (Out, error) { return handle(c, v, in) })
	})
}

// Change declares a command that is one transaction.
func Change[In, Out any](spec Spec, handle func(*Call, *workflow.Tx, *In) (Out, error)) *Command {
	return Define(spec, func(c *Call, in *In) (Out, error) {
		return Update(c, func(tx *workflow.Tx) (Out, error) { return handle(c, tx, in) })
	})
}

// ChangeTask declares a transaction whose answer is a task.
func ChangeTask[In any](spec Spec, handle func(*Call, *workflow.Tx, *In) (*record.Task, error)) *Command {
	return Change(spec, func(c *Call, tx *workflow.Tx, in *In) (record.TaskDetail, error) {
		t, err := handle(c, tx, in)
		return Detail(tx.View, t, err)
	})
}

// Detail turns the result of a rule into the answer of a command, and passes its error on.
func Detail(v *workflow.View, t *record.Task, err error) (record.TaskDetail, error) {
	if err != nil {
		return record.TaskDetail{}, err
	}
	return v.Detail(t), nil
}

// NoInput is the input of a command that takes none.
type NoInput struct{}
