package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"hash/crc32"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A field is one field of a struct, with what its tags say.
type field struct {
	Name, Type string
	// Stored is its name in JSON.
	Stored     string
	Help       string
	FilterHelp string
	// Listed is set if a task's line in a list has the field.
	Listed  bool
	options []string
}

var knownOptions = []string{"prose", "command", "line", "name", "value", "index", "number", "nocopy", "optional"}

// Is reports whether the field has one of some options.
func (f field) Is(options ...string) bool {
	return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(f.options, option) })
}

func (f field) Flag() string { return strings.ReplaceAll(f.Stored, "_", "-") }
func (f field) IsList() bool { return strings.HasPrefix(f.Type, "[]") }
func (f field) IsTime() bool { return f.Type == "*time.Time" }

// IsChoice reports a type such as Role, whose empty value means that none was chosen.
func (f field) IsChoice() bool {
	return token.IsExported(f.Type) && !strings.HasSuffix(f.Type, "ID") && !f.Is("number")
}

// Pointer is the type that is nil when no value is given.
func (f field) Pointer() string { return "*" + strings.TrimPrefix(f.Type, "*") }

// SpecType is the field's type in a plan file.
func (f field) SpecType() string {
	switch {
	case f.IsTime():
		return "*when.Written"
	case f.Is("optional"):
		return f.Pointer()
	}
	return f.Type
}

// Style says how a Markdown plan shows the field.
func (f field) Style() string {
	switch {
	case f.IsList():
		return "WordsStyle"
	case f.Stored == "type": // a code span tells a type of several words from a line of prose
		return "CodeStyle"
	case f.Is("prose", "line", "name"):
		return "ProseStyle"
	}
	return "CodeStyle"
}

// Column names the function of package index that packs the field.
func (f field) Column() string {
	switch {
	case f.Type == "[]string":
		return "Texts"
	case f.IsList():
		return "Ints"
	case f.Type == "bool":
		return "Bool"
	case f.Type == "string" || f.IsChoice():
		return "Text"
	}
	return "Int"
}

// taskFields is what the template is run on.
type taskFields struct {
	// Settable are those that have a flag. Indexed are in the catalog's row, and Filters pick tasks.
	Settable, Indexed, Filters []field
}

// Layout is a checksum of the columns.
func (all taskFields) Layout() string {
	sum := crc32.NewIEEE()
	for _, f := range all.Indexed {
		fmt.Fprintln(sum, f.Stored, f.Type)
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// shownOrder is that of help and of plan files. A field that is not here comes last.
var shownOrder = []string{
	"description", "acceptance", "type", "role", "seq", "priority", "assignee", "due", "estimate", "scope", "locks", "labels",
	"acceptance_check", "skills", "docs", "changelog", "max_review_rounds", "defer_until",
}

func readTask(dir string) (all taskFields, err error) {
	fields, err := readStruct(filepath.Join(dir, "task.go"), "Task")
	if err != nil {
		return all, err
	}
	line, err := readStruct(filepath.Join(dir, "task_row.go"), "TaskLine")
	if err != nil {
		return all, err
	}
	for _, f := range fields {
		if err := f.check(); err != nil {
			return all, err
		}
		f.Listed = slices.ContainsFunc(line, func(listed field) bool { return listed.Name == f.Name })
		if f.Help != "" {
			all.Settable = append(all.Settable, f)
		}
		if f.Listed || f.Is("index") || f.FilterHelp != "" {
			all.Indexed = append(all.Indexed, f)
		}
		if f.FilterHelp != "" {
			all.Filters = append(all.Filters, f)
		}
	}
	rank := func(f field) uint { return uint(slices.Index(shownOrder, f.Stored)) } // -1 becomes the highest
	slices.SortStableFunc(all.Settable, func(a, b field) int { return cmp.Compare(rank(a), rank(b)) })
	return all, nil
}

func (f field) check() error {
	for _, option := range f.options {
		if !slices.Contains(knownOptions, option) {
			return fmt.Errorf("field %s has the unknown option %q", f.Name, option)
		}
	}
	if f.Help != "" && !f.Is("prose", "command", "line", "name", "value") {
		return fmt.Errorf("field %s has a flag, so its tag must say what it holds", f.Name)
	}
	if f.IsTime() && (f.Is("index") || f.FilterHelp != "") {
		return fmt.Errorf("field %s is a time, which the index cannot hold", f.Name)
	}
	return nil
}

func readStruct(path, name string) ([]field, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == name {
			return fieldsOf(spec.Type.(*ast.StructType)), nil
		}
	}
	return nil, fmt.Errorf("%s has no type %s", path, name)
}

func fieldsOf(s *ast.StructType) (fields []field) {
	for _, declared := range s.Fields.List {
		tag := reflect.StructTag(strings.Trim(declared.Tag.Value, "`"))
		stored, _, _ := strings.Cut(tag.Get("json"), ",")
		fields = append(fields, field{
			Name:       declared.Names[0].Name,
			Type:       types.ExprString(declared.Type),
			Stored:     stored,
			Help:       tag.Get("help"),
			FilterHelp: tag.Get("filter"),
			options:    strings.FieldsFunc(tag.Get("field"), func(r rune) bool { return r == ',' }),
		})
	}
	return fields
}
