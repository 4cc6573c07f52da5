package importer

import (
	"strings"

	"github.com/stint/stint/workflow/transfer"
)

type section struct {
	heading string
	lines   []string
}

func (s section) text() string { return strings.TrimSpace(strings.Join(s.lines, "\n")) }

// sections splits a task at its second-level headings. Later versions put marks
// round each section, so that the user's own headings stay inside it.
func sections(body string) []section {
	all := []section{{}}
	marked, fenced := false, false
	for line := range strings.SplitSeq(body, "\n") {
		trimmed, current := strings.TrimSpace(line), &all[len(all)-1]
		mark := strings.HasPrefix(trimmed, "<!-- ")
		switch {
		case mark && strings.HasSuffix(trimmed, ":BEGIN -->"):
			marked = true
		case mark && strings.HasSuffix(trimmed, ":END -->"):
			marked, fenced = false, false
		case strings.HasPrefix(line, "## ") && !marked && !fenced:
			all = append(all, section{heading: strings.TrimSpace(line[3:])})
		default:
			fenced = fenced != strings.HasPrefix(trimmed, "```")
			current.lines = append(current.lines, line)
		}
	}
	return all
}

func (it *item) readBody(body string) {
	for _, s := range sections(body) {
		switch strings.TrimSuffix(squeeze(s.heading), "(optional)") {
		case "", "description":
			it.describe("", s.text())
		case "acceptancecriteria", "definitionofdone":
			it.Acceptance = strings.TrimSpace(it.Acceptance + "\n" + s.text())
		case "implementationnotes", "notes", "finalsummary":
			it.comment(s.heading, s.text())
		case "comments":
			it.readComments(s)
		default:
			it.describe(s.heading, s.text())
		}
	}
}

// readComments reads pairs of a head and a body, each of which ends with a line of ---.
func (it *item) readComments(s section) {
	parts := strings.Split("\n"+s.text()+"\n", "\n---\n")
	for ; len(parts) >= 2; parts = parts[2:] {
		c := transfer.Comment{Body: strings.TrimSpace(parts[1])}
		for line := range strings.Lines(parts[0]) {
			switch name, value, _ := strings.Cut(strings.TrimSpace(line), ": "); name {
			case "author":
				c.Author = strings.TrimPrefix(value, "@")
			case "created":
				c.At = it.time(value)
			default:
				c.Body = paragraphs(c.Body, strings.TrimSpace(line))
			}
		}
		it.Comments = append(it.Comments, c)
	}
	it.comment(s.heading, strings.TrimSpace(strings.Join(parts, "")))
}
