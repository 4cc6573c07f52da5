package setup

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

func forgeSetting() setting {
	return cloneSetting("forge", "the program for pull requests: gh, glab or tea, with :HOST for an SSH alias",
		func(s record.CloneSettings) string { return s.Forge },
		func(_ *command.Call, s *record.CloneSettings, value string) error {
			s.Forge = strings.ToLower(strings.TrimSpace(value))
			program, _, _ := strings.Cut(s.Forge, ":")
			if s.Forge != "" && !slices.Contains([]string{"gh", "glab", "tea"}, program) {
				return record.Invalid.Errorf("forge must be gh, glab or tea, perhaps with :HOST, not %.80q", value)
			}
			return nil
		})
}

func commentsSetting() setting {
	return cloneSetting("pr-comments", "whose comments on a pull request become issues: writers, or all",
		func(s record.CloneSettings) string {
			if s.AllComments {
				return "all"
			}
			return "writers"
		},
		func(_ *command.Call, s *record.CloneSettings, value string) error {
			value = record.Normalize(value)
			if !slices.Contains([]string{"writers", "all", ""}, value) {
				return record.Invalid.Errorf("pr-comments must be writers or all, not %.80q", value)
			}
			s.AllComments = value == "all"
			return nil
		})
}
