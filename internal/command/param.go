package command

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/workflow/record"
)

// A Param is one input of a command. It is declared by a field's tags:
//
//	Body string `in:"body,required,file" help:"what to say" default:"…"`
//
// The options after the name are:
//
//	required  it must be given
//	arg       it is positional, in the order of the fields; a list takes the rest
//	flag      with arg: it is also a flag
//	file      the value "-" reads standard input, and a second flag, --NAME-file, reads a file
//	whole     each value of a list is one item, commas and all
//	actor     it names the actor when nothing else does
//
// A pointer field is nil unless it was given. Two more tags keep a flag from being accepted and ignored:
// needs:"follow" refuses it without --follow, and excludes:"timeout,patch" with either of those.
//
// An input struct may have two methods. OnlyReads() bool lets a command that can
// change things run under --readonly. CheckLimits() error is called by [Operation].
type Param struct {
	Name, Help, Default string
	Short               string // a one-letter flag, from the tag of that name
	Type                ParamType
	// Choices lists the values, if they are fixed.
	Choices []string
	// Names is the kind of record whose id it takes, if that is a task or a phase.
	Names Subject

	Required, Positional, Flag, List, HasFile bool

	// NamesActor is set if it says who acts, when nothing else does.
	NamesActor bool

	whole           bool
	needs, excludes string
	field           []int
}

// A Subject is a kind of record that a [Param] can name.
type Subject string

// The subjects.
const (
	TaskSubject  Subject = "task"
	PhaseSubject Subject = "phase"
)

// A ParamType is what one value of a [Param] is.
type ParamType string

// The types.
const (
	String   ParamType = "string"
	Integer  ParamType = "int"
	Boolean  ParamType = "bool"
	Duration ParamType = "duration"
)

// FileSuffix ends the name of the flag that reads a parameter's value from a file.
const FileSuffix = "-file"

// Params lists the command's inputs. A command that makes a record takes its title as an argument,
// though it may share the declaration with an update, which does not.
func (c *Command) Params() []Param {
	params := paramsOf(c.input, nil)
	creates := strings.HasSuffix(c.Path, " create")
	if !creates && !strings.HasSuffix(c.Path, " add") {
		return params
	}
	if at := slices.IndexFunc(params, func(p Param) bool { return p.Name == "title" }); at >= 0 {
		params[at].Positional = true
		params[at].Required = creates
	}
	return params
}

func paramsOf(t reflect.Type, path []int) (params []Param) {
	for i := range t.NumField() {
		field := t.Field(i)
		at := append(slices.Clip(path), i)
		if tag := field.Tag.Get("in"); tag != "" {
			params = append(params, newParam(field, strings.Split(tag, ","), at))
		} else if field.Anonymous {
			params = append(params, paramsOf(field.Type, at)...)
		}
	}
	return params
}

func newParam(field reflect.StructField, tag []string, at []int) Param {
	has := func(option string) bool { return slices.Contains(tag[1:], option) }
	p := Param{
		Name:     tag[0],
		Help:     field.Tag.Get("help"),
		Default:  field.Tag.Get("default"),
		Short:    field.Tag.Get("short"),
		Type:     String,
		Required: has("required"), Positional: has("arg"), Flag: !has("arg") || has("flag"), HasFile: has("file"),
		whole: has("whole"), NamesActor: has("actor"), field: at,
		needs: field.Tag.Get("needs"), excludes: field.Tag.Get("excludes"),
	}
	t := field.Type
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		if t.Kind() == reflect.Slice {
			p.List = true
		}
		t = t.Elem()
	}
	switch t {
	case reflect.TypeFor[record.TaskID]():
		p.Names = TaskSubject
	case reflect.TypeFor[record.PhaseID]():
		p.Names = PhaseSubject
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Duration]():
		p.Type = Duration
	case t == reflect.TypeFor[record.Priority](): // it has names too
	case kind == reflect.Int || kind == reflect.Int64:
		p.Type = Integer
	case kind == reflect.Bool:
		p.Type = Boolean
	case kind == reflect.String:
		if enum, ok := reflect.Zero(t).Interface().(interface{ Choices() []string }); ok {
			p.Choices = enum.Choices()
		}
	}
	return p
}

// Label is how a message names the parameter.
func (p Param) Label() string {
	if p.Flag {
		return "--" + p.Name
	}
	return strings.ToUpper(p.Name)
}

// Kind names what the parameter takes, for help.
func (p Param) Kind() string {
	if p.List && !p.whole {
		return "list"
	}
	if p.Names == TaskSubject {
		return "task" // an id or a key
	}
	return string(p.Type)
}

// Description is the parameter's help with its choices and its default.
func (p Param) Description() string {
	help := p.Help
	if p.Choices != nil {
		help += ": " + strings.Join(p.Choices, ", ")
	}
	switch {
	case p.Default != "":
		help += " (default " + p.Default + ")"
	case p.Required:
		help += " (required)"
	}
	return help
}

// Usage returns the command's path and its positional parameters.
func (c *Command) Usage() string {
	usage := c.Path
	for _, p := range c.Params() {
		name := strings.ToUpper(p.Name)
		if p.List {
			name += "…"
		}
		switch {
		case p.Positional && p.Required:
			usage += " " + name
		case p.Positional:
			usage += " [" + name + "]"
		}
	}
	return usage
}
