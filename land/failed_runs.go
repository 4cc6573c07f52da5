package land

import (
	"errors"
	"slices"

	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// FailedRuns returns the checks for whose failure an operation was refused.
func FailedRuns(err error) (results []record.Result) {
	refusal, refused := errors.AsType[*record.Error](err)
	if !refused {
		return nil
	}
	switch data := refusal.Data.(type) {
	case VerifiedTask:
		results = slices.Clone(data.Results)
	case VerifiedPhase:
		results = slices.Clone(data.Results)
	case Landed:
		results = slices.Clone(data.Gates)
	case judge.ObstacleReport:
		for _, o := range data.Obstacles {
			results = append(results, record.Result{Check: record.Check{Gate: o.Gate}, Run: o.Run})
		}
	}
	return slices.DeleteFunc(results, func(r record.Result) bool { return !r.Failed() })
}
