package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func matchCommands() []*command.Command {
	return []*command.Command{command.Query(command.Spec{Path: "dashboard match"}, showMatch)}
}

type matchInput struct {
	Pattern string `in:"pattern,required"`
	Literal bool   `in:"literal"`
	Kind    string `in:"kind,required" help:"that of the hit"`
	ID      int64  `in:"id"`
	Title   string `in:"title" help:"names a hit that has no id"`
}

// showMatch returns one hit of a search, with all the text of the field that matches.
func showMatch(_ *command.Call, v *workflow.View, in *matchInput) (insight.Hit, error) {
	hits, err := insight.Search(v, insight.SearchQuery{
		Pattern: in.Pattern, Literal: in.Literal, IgnoreCase: true, WholeFields: true,
	})
	if err != nil {
		return insight.Hit{}, err
	}
	for _, hit := range hits {
		if string(hit.Kind) == in.Kind && hit.ID == in.ID && (hit.ID != 0 || hit.Title == in.Title) {
			return hit, nil
		}
	}
	return insight.Hit{}, record.NotFound.Errorf("this %s does not match %q", in.Kind, in.Pattern)
}
