package imports

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/importer"
)

type csvInput struct {
	backlogInput
	Dates importer.DateOrder `in:"dates" help:"how to read a date such as 03/04/2026, if the file leaves it open"`
}

func csvCommand() *command.Command {
	return command.Define(command.Spec{
		Path:    "import csv",
		Effect:  command.Write,
		Summary: "Import a CSV file from Jira, Linear or a spreadsheet",
		Help: "A sheet needs only a column named Title, Summary, Task or Name. " +
			"Columns that stint has no place for are kept in a note.",
		Example: "stint import csv Jira.csv --dry-run",
	}, func(c *command.Call, in *csvInput) (*transfer.BacklogResult, error) {
		return importFile(c, &in.backlogInput, "csv", func(data []byte) (*transfer.Backlog, error) {
			return importer.CSV(data, in.Dates)
		})
	})
}
