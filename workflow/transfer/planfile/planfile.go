// Package planfile reads and writes plans as JSON and as Markdown.
package planfile

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/transfer"
)

// A Form is the manner in which a file marks its tasks: one of these, or a [foreign.Form].
type Form string

// The forms of stint's own files.
const (
	JSONForm Form = "json"
	OwnForm  Form = "markdown"
)

// A File is a plan as it was read.
type File struct {
	Spec *transfer.PlanSpec
	Form Form
	// Guesses tell what was made of a plan that was not written for stint.
	Guesses []string
	// Notices tell where the import may not be what the author expects.
	Notices []string
	// lines holds where a Markdown file has each phase and task, by its place in the spec.
	lines map[string]int
}

// A Project lists the files of the repository that a plan is for. They tell where the paths in another tool's plan are.
type Project func() []string

// NoProject is one of which no file is known.
func NoProject() []string { return nil }

// Parse reads a plan in the format that its name's extension tells. Any other
// file is JSON if it starts like JSON, and Markdown if not.
func Parse(name string, data []byte, project Project) (*File, error) {
	extension, start := strings.ToLower(filepath.Ext(name)), bytes.TrimSpace(data)
	if len(start) == 0 {
		return nil, record.Invalid.Errorf("there is no plan to import: the input is empty").
			WithRemedy(remedy.ImportPlan())
	}
	looksLikeJSON := start[0] == '{' || start[0] == '['
	if extension == ".md" || extension == ".markdown" || extension != ".json" && !looksLikeJSON {
		return parseMarkdown(name, string(data), project)
	}
	spec, err := parseJSON(data)
	return &File{Spec: spec, Form: JSONForm}, err
}

func errTooLarge(n int, what string) error {
	return record.Invalid.Errorf("the plan has %d %s, and the limit for one import is %d",
		n, what, record.MaxImportTasks).
		WithHint("split it into several plans")
}

func phasePlace(phase int) string { return fmt.Sprintf("phases[%d]", phase) }

func taskPlace(phase, task int) string { return fmt.Sprintf("phases[%d].tasks[%d]", phase, task) }

// mostFaults bounds the faults that a refused import lists.
const mostFaults = 100

// Locate turns the places of an import's faults into those of the file, and cuts a long list of them.
func (f *File) Locate(err error) error {
	failure, ok := errors.AsType[*record.Error](err)
	if !ok {
		return err
	}
	report, ok := failure.Data.(record.FaultReport)
	if !ok {
		return err
	}
	if more := len(report.Faults) - mostFaults; more > 0 {
		report.Faults = report.Faults[:mostFaults]
		report.Faults.Add("further on", "%d more, which are not listed", more)
	}
	for i, fault := range report.Faults {
		for owner := fault.Place; strings.Contains(owner, "."); {
			owner = owner[:strings.LastIndex(owner, ".")]
			if f.lines[owner] != 0 {
				report.Faults[i].Place = fmt.Sprintf("line %d, %s", f.lines[owner], fault.Place[len(owner)+1:])
				break
			}
		}
	}
	return report.Faults.Err()
}
