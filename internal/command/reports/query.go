package reports

import (
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/query"
)

// queryCommands declares the commands for saved queries.
func queryCommands() []*command.Command {
	return []*command.Command{
		command.Change(command.Spec{
			Path: "query save", Effect: command.Write, Destructive: true, Summary: "Save a query under a name",
			Help: "Any query can then use it as @NAME, in every clone. @me and dates are read each time that it is used. " +
				"It replaces a query of that name.",
			Example: "stint query save mine 'assignee:@me is:open sort:due'",
		}, saveQuery),
		command.Query(command.Spec{
			Path: "query list", Summary: "List the saved queries", Example: "stint query list",
		}, listQueries),
		command.Change(command.Spec{
			Path: "query delete", Effect: command.Write, Destructive: true, Summary: "Delete a saved query",
			Example: "stint query delete mine",
		}, deleteQuery),
	}
}

// A SavedQuery is a query with its name.
type SavedQuery struct {
	Name  string `json:"name"`
	Query string `json:"query"`
}

// These are the replies to saving and to deleting one.
type (
	savedQuery   SavedQuery
	deletedQuery SavedQuery
)

func (q savedQuery) Tell() []string   { return []string{"Saved query @" + q.Name + ": " + q.Query} }
func (q deletedQuery) Tell() []string { return []string{"Deleted query @" + q.Name + ": " + q.Query} }

type queryNameArg struct {
	Name string `in:"name,arg,required" help:"the query's name"`
}

type saveQueryInput struct {
	queryNameArg
	Query []string `in:"query,arg,flag,whole,required" short:"q" help:"the query"`
}

func saveQuery(c *command.Call, tx *workflow.Tx, in *saveQueryInput) (savedQuery, error) {
	name := query.SavedName(in.Name)
	source := strings.Join(in.Query, " ")
	notices, err := query.CheckSaving(tx.View, name, source, c.ActorName)
	if err != nil {
		return savedQuery{}, err
	}
	for _, notice := range notices {
		c.Notice("%s", notice)
	}
	saved := savedQuery{Name: name, Query: strings.TrimSpace(source)}
	return saved, tx.SetQuery(saved.Name, saved.Query)
}

func listQueries(_ *command.Call, v *workflow.View, _ *command.NoInput) ([]SavedQuery, error) {
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	list := []SavedQuery{}
	for _, name := range project.Queries.Names() {
		list = append(list, SavedQuery{Name: name, Query: project.Queries[name]})
	}
	return list, nil
}

func deleteQuery(_ *command.Call, tx *workflow.Tx, in *queryNameArg) (deletedQuery, error) {
	project, err := tx.Project()
	if err != nil {
		return deletedQuery{}, err
	}
	name := query.SavedName(in.Name)
	if err := query.CheckDeleting(project.Queries, name); err != nil {
		return deletedQuery{}, err
	}
	deleted := deletedQuery{Name: name, Query: project.Queries[name]}
	return deleted, tx.SetQuery(name, "")
}
