package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// checkCombination refuses a flag that would have no effect, by the tags needs and excludes.
func checkCombination(params []Param, args Args) error {
	given := func(name string) bool {
		return slices.ContainsFunc(params, func(p Param) bool { return p.Name == name && p.isGiven(args) })
	}
	for _, p := range params {
		if p.needs == "" && p.excludes == "" || !p.isGiven(args) {
			continue
		}
		if p.needs != "" && !given(p.needs) {
			return record.Usage.Errorf("%s has no effect without --%s", p.Label(), p.needs)
		}
		for other := range strings.SplitSeq(p.excludes, ",") {
			if given(other) {
				return record.Usage.Errorf("--%s has no effect with %s", other, p.Label())
			}
		}
	}
	return nil
}

// isGiven reports whether the caller gave the parameter. A switch that is set to false does not count.
func (p Param) isGiven(args Args) bool {
	values := args[p.Name]
	if p.Type == Boolean && len(values) > 0 {
		on, err := strconv.ParseBool(values[0])
		return on || err != nil
	}
	return len(values) > 0 || len(args[p.Name+FileSuffix]) > 0
}
