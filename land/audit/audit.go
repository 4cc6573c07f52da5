// Package audit tells whether the commits of a range hold only changes that were approved with passing gates.
//
// It goes by content. A commit passes if applying such changes, each whole, to what came before gives
// exactly its files. No message or link makes a commit pass. It needs only the code and the store, runs
// no gate, and changes no ref and no record.
package audit

import (
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Request says what to check.
type Request struct {
	// Range is BASE..TIP, or BASE alone for BASE..HEAD. If it is empty, BASE is origin's default branch.
	Range string
	// AllowUnreviewed accepts a change that is done with no approval, in a plan that asks for none.
	AllowUnreviewed bool
}

// A Report is the outcome of a check.
type Report struct {
	Range   string `json:"range"`
	Commits int    `json:"commits"`
	Passed  bool   `json:"passed"`
	// Results are in the order of the history, oldest first.
	Results []Result `json:"results"`
}

// A Result is about one commit, or about several that can only be judged by their sum.
type Result struct {
	Commits []Commit `json:"commits"`
	Passed  bool     `json:"passed"`
	// Changes are those of tasks that the commits hold.
	Changes  []Change  `json:"changes"`
	Problems []Problem `json:"problems,omitempty"`
}

// A Commit is one of the range.
type Commit struct {
	Hash    string `json:"hash"`
	Subject string `json:"subject"`
}

// A Change is what a task handed off, in one round or several.
type Change struct {
	TaskID record.TaskID `json:"task_id"`
	Title  string        `json:"title"`
	// ApprovedBy is empty if nobody has approved it. Waiver is why they did so without its gates.
	ApprovedBy string `json:"approved_by,omitempty"`
	Waiver     string `json:"waiver,omitempty"`
}

// A Problem is one reason why a commit fails, with the files that it concerns.
type Problem struct {
	record.Obstacle
	Files []string `json:"files"`
}

// The kinds of problem that are not the judge's.
const (
	WhyUnknown    record.ObstacleKind = "unknown_edit"
	WhyPartial    record.ObstacleKind = "partial_change"
	WhyRepeated   record.ObstacleKind = "repeated_change"
	WhyUnreviewed record.ObstacleKind = "unreviewed"
)

// Check judges a range of a checkout's repository. If it does not pass, the error has the report as its data.
func Check(v *workflow.View, here *checkout.Checkout, request Request) (report Report, err error) {
	s := here.Begin()
	defer s.End(&err)
	span, err := resolveRange(s, request.Range)
	if err != nil {
		return report, err
	}
	w := newWalk(newMatcher(s, newCatalog(v, s, request.AllowUnreviewed), span.base), span)
	report = Report{Range: span.name, Commits: len(w.commits), Results: w.run()}
	var failed []string
	for _, result := range report.Results {
		if !result.Passed {
			failed = append(failed, lists.Map(result.Commits, func(c Commit) string { return c.Hash[:10] })...)
		}
	}
	report.Passed = len(failed) == 0
	if report.Passed {
		return report, nil
	}
	return report, record.Invalid.Errorf("%s holds what was not approved with passing gates, in %s",
		span.name, lists.Join(failed, ", ", 10)).WithData(report)
}
