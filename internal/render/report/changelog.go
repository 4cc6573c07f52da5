// Package report writes what was done as Markdown: a plan's changelog and proof, and the report on a period.
// It reads neither the store nor the repository.
package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land/changemap"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// A Changelog is what a plan changed, in its tasks' words and in the code.
type Changelog struct {
	*insight.Changelog
	ChangeMap *changemap.Map `json:"change_map"`
}

// Markdown renders the changelog.
func (c Changelog) Markdown() string {
	var doc markdown.Doc
	doc.Add("# Changelog: " + markdown.Line(c.Plan.Title))
	if len(c.Sections) == 0 {
		doc.Add("No finished task has anything to report.")
	}
	if c.Unfinished > 0 {
		doc.Addf("This leaves out %s.", text.Count(c.Unfinished, "unfinished task"))
	}
	for _, section := range c.Sections {
		doc.Add("## " + strings.ToUpper(section.Name[:1]) + section.Name[1:])
		doc.List(lists.Map(section.Entries, func(e insight.ChangelogEntry) string {
			return fmt.Sprintf("%s (task %d)", markdown.Line(e.Text), e.TaskID)
		}))
	}
	writeChangeMap(&doc, c.ChangeMap)
	return doc.String()
}

func writeChangeMap(doc *markdown.Doc, m *changemap.Map) {
	doc.Add("## Change map")
	if m.Commits == 0 && len(m.Unmeasured) == 0 {
		doc.Add("No task links a commit yet.")
	}
	if m.Commits > 0 {
		doc.Addf("%s changed %s: +%d -%d.",
			text.Count(m.Commits, "commit"), text.Count(len(m.Files), "file"), m.Additions, m.Deletions)
	}
	if len(m.Unmeasured) > 0 {
		doc.Add("Not measured, because this clone lacks the commit or its parent:")
		doc.List(lists.Map(m.Unmeasured, func(c changemap.LinkedCommit) string {
			return fmt.Sprintf("%s (task %d)", markdown.Line(c.Commit), c.TaskID)
		}))
	}
	if m.Commits == 0 {
		return
	}
	doc.Add("### By task")
	headings := []string{"Task:", "Title", "Commits", "Files:", "Added:", "Removed:"}
	doc.Table(headings, lists.Map(m.Tasks, func(t changemap.TaskChanges) []string {
		return []string{
			fmt.Sprint(t.TaskID), markdown.Line(t.Title), strings.Join(lists.Map(t.Commits, short), ", "),
			strconv.Itoa(len(t.Files)), strconv.Itoa(t.Additions), strconv.Itoa(t.Deletions),
		}
	}))
	writePaths(doc, "By file", "File", m.Files)
	writePaths(doc, "By directory", "Directory", m.Directories)
	writePaths(doc, "Hotspots", "File", m.Hotspots)
}

func writePaths(doc *markdown.Doc, title, noun string, paths []changemap.PathChanges) {
	if len(paths) == 0 {
		return
	}
	doc.Add("### " + title)
	doc.Table([]string{noun, "Added:", "Removed:", "Tasks"}, lists.Map(paths, func(p changemap.PathChanges) []string {
		name := markdown.Line(p.Path)
		if p.From != "" {
			name += " (renamed from " + markdown.Line(p.From) + ")"
		}
		if p.Binary {
			name += " (binary)"
		}
		return []string{name, strconv.Itoa(p.Additions), strconv.Itoa(p.Deletions), record.List(p.Tasks)}
	}))
}

func short(commit string) string { return markdown.Line(commit[:min(len(commit), 10)]) }
