package trunk

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// LandingMessage writes the message of a landing's commit. Each title is kept to one line, so that it cannot be
// read as a git trailer.
func LandingMessage(work *judge.PhaseWork, tasks []record.TaskID, subject string) string {
	var out strings.Builder
	usual := subjectOf("phase", int64(work.Phase.ID), work.Phase.Title)
	if at := slices.IndexFunc(work.Tasks, func(t *record.Task) bool { return t.ID == work.Only }); at >= 0 {
		usual = subjectOf("task", int64(work.Only), work.Tasks[at].Title)
	}
	out.WriteString(cmp.Or(strings.TrimSpace(subject), usual) + "\n\n")
	for _, t := range work.Tasks {
		if slices.Contains(tasks, t.ID) {
			fmt.Fprintf(&out, "- %s (task %d)\n", titleLine(t.Title), t.ID)
		}
	}
	return out.String()
}

func titleLine(title string) string { return Quote(text.Cut(text.Line(title), 200)) }

// subjectOf leaves out a title's own numbering, so that "Phase 2: Tables" lands as "Land phase 2: Tables".
func subjectOf(noun string, id int64, title string) string {
	numbering := regexp.MustCompile(`(?i)^` + noun + ` \d+(\.\d+)*( ?[:.)–—-] |$)`)
	subject := fmt.Sprintf("Land %s %d", noun, id)
	if rest := numbering.ReplaceAllString(titleLine(title), ""); rest != "" {
		subject += ": " + rest
	}
	return subject
}
