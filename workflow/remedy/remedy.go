// Package remedy says what to do next, as a value. The rules choose a [Remedy], and an
// adapter words it as a command line, a tool call or a button.
//
// It imports nothing of stint, so any package may use it. For that reason it takes ids
// as numbers, and names commands by their paths; a test checks those against the commands.
package remedy

import (
	"fmt"
	"slices"
	"strings"
)

// A Remedy is a next step: an [Action] with its values, or else advice in words.
// The zero Remedy means that there is none. Remedies can be compared with ==.
type Remedy struct {
	action Action
	values [2]string
	advice string
}

func of(action Action, values ...string) Remedy {
	r := Remedy{action: action}
	copy(r.values[:], values)
	return r
}

// Advice is a next step that is not one command of stint, such as a git command or
// a choice between two remedies.
func Advice(format string, args ...any) Remedy {
	return Remedy{advice: fmt.Sprintf(format, args...)}
}

// Action returns what the remedy asks for.
func (r Remedy) Action() Action { return r.action }

// IsZero reports whether there is no next step.
func (r Remedy) IsZero() bool { return r == Remedy{} }

// A Call is a remedy as a command and its named arguments.
type Call struct {
	Path string // such as "task claim"
	Args []Arg
}

// An Arg is one argument of a [Call]. A name is repeated to give several values.
type Arg struct {
	Name, Value string
	Positional  bool
	// Switch is set for a flag that takes no value.
	Switch bool
	// Placeholder is set if Value, such as TEXT, stands for what the caller must fill in.
	Placeholder bool
}

// Call returns the command that performs the remedy. Advice has none.
func (r Remedy) Call() (Call, bool) {
	if r.action == NoAction {
		return Call{}, false
	}
	cmd := commands()[r.action]
	call := Call{Path: cmd.path, Args: make([]Arg, len(cmd.params))}
	next := 0
	for i, p := range cmd.params {
		call.Args[i] = p.Arg
		if p.takesValue {
			call.Args[i].Value = r.values[next]
			next++
		}
	}
	return call, true
}

// OfCall returns the remedy that a call performs, if there is one.
func OfCall(call Call) (Remedy, bool) {
	for action, cmd := range commands() {
		if cmd.path != call.Path || len(cmd.params) != len(call.Args) {
			continue
		}
		var values []string
		for i, p := range cmd.params {
			if p.takesValue {
				values = append(values, call.Args[i].Value)
			}
		}
		r := of(Action(action), values...)
		if own, ok := r.Call(); ok && slices.Equal(own.Args, call.Args) {
			return r, true
		}
	}
	return Remedy{}, false
}

// String returns the command line, or the advice.
func (r Remedy) String() string {
	call, ok := r.Call()
	if !ok {
		return r.advice
	}
	words := append(make([]string, 0, 8), "stint", call.Path)
	for _, a := range call.Args {
		if !a.Positional {
			words = append(words, "--"+a.Name)
		}
		if !a.Switch {
			words = append(words, a.word())
		}
	}
	return strings.Join(words, " ")
}

// word returns the value as one word of a shell, in which what a user wrote stays text.
func (a Arg) word() string {
	switch {
	case !a.Placeholder && strings.ContainsAny(a.Value, "\t\n!\"#$&'()*;<>?[\\]`{|}~"):
		return "'" + strings.ReplaceAll(a.Value, "'", `'\''`) + "'"
	case a.Value == "" || strings.Contains(a.Value, " "):
		return `"` + a.Value + `"`
	}
	return a.Value
}

// MarshalText returns [Remedy.String], which is how JSON shows a remedy.
func (r Remedy) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText keeps a remedy's words as advice. It does not recover the action.
func (r *Remedy) UnmarshalText(text []byte) error {
	*r = Remedy{advice: string(text)}
	return nil
}

// Examples returns a remedy of every action, with 1 for each value.
func Examples() []Remedy {
	var all []Remedy
	for action := NoAction + 1; action < actionCount; action++ {
		all = append(all, of(action, "1", "1"))
	}
	return all
}

// A command is one row of the table of actions.
type command struct {
	path   string
	params []param
}

type param struct {
	Arg
	takesValue bool // from the remedy
}

func run(path string, params ...param) command { return command{path: path, params: params} }

// arg is a positional parameter that takes the remedy's next value.
func arg(name string) param { return param{Arg: Arg{Name: name, Positional: true}, takesValue: true} }

// flag is a flag that takes the remedy's next value.
func flag(name string) param { return param{Arg: Arg{Name: name}, takesValue: true} }

// fixed is a flag whose value is always the same.
func fixed(name, value string) param { return param{Arg: Arg{Name: name, Value: value}} }

// on is a flag without a value.
func on(name string) param { return param{Arg: Arg{Name: name, Switch: true}} }

// blank is a flag that the caller must fill in.
func blank(name, placeholder string) param {
	return param{Arg: Arg{Name: name, Value: placeholder, Placeholder: true}}
}

// blankArg is a positional parameter that the caller must fill in.
func blankArg(name, placeholder string) param {
	return param{Arg: Arg{Name: name, Value: placeholder, Positional: true, Placeholder: true}}
}
