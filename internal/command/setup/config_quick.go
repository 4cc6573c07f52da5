package setup

import (
	"strconv"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func quickSettings() []setting {
	return []setting{
		quickLimit("quick-max-files", "the most files that a quick change may touch", func(s *record.QuickSettings) *int {
			return &s.MaxFiles
		}),
		quickLimit("quick-max-lines", "the most lines that it may add and remove", func(s *record.QuickSettings) *int {
			return &s.MaxLines
		}),
		quickPaths(
			"quick-dependency-paths",
			"globs of the manifests and lock files that it may not touch",
			func(s *record.QuickSettings) *[]string { return &s.Dependencies },
		),
		quickPaths(
			"quick-contract-paths",
			"the same for APIs, schemas, events and migrations",
			func(s *record.QuickSettings) *[]string { return &s.Contracts },
		),
		quickPaths(
			"quick-security-paths",
			"the same for authentication, credentials, keys, payments and access control",
			func(s *record.QuickSettings) *[]string { return &s.Security },
		),
	}
}

func quickLimit(key, help string, field func(*record.QuickSettings) *int) setting {
	return projectSetting(setting{key: key, help: help},
		func(p *record.Project) []string { return []string{strconv.Itoa(*field(new(p.Quick.OrDefaults())))} },
		func(tx *workflow.Tx, values []string) error {
			limit, err := strconv.Atoi(values[0])
			if values[0] != "" && (err != nil || limit < 1) {
				return record.Invalid.Errorf("%s must be a whole number above 0, not %.40q", key, values[0])
			}
			return tx.ConfigureQuick(key, func(s *record.QuickSettings) { *field(s) = limit })
		})
}

func quickPaths(key, help string, field func(*record.QuickSettings) *[]string) setting {
	return projectSetting(setting{key: key, help: help, list: true},
		func(p *record.Project) []string { return *field(new(p.Quick.OrDefaults())) },
		func(tx *workflow.Tx, values []string) error {
			return tx.ConfigureQuick(key, func(s *record.QuickSettings) { *field(s) = command.SplitList(values) })
		})
}
