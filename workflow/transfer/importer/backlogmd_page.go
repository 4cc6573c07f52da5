package importer

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// A page is one Markdown file.
type page struct {
	ID            string `yaml:"id"`
	Title         string `yaml:"title"`
	Status        string `yaml:"status"`
	Priority      string `yaml:"priority"`
	Type          string `yaml:"type"`
	Milestone     string `yaml:"milestone"`
	Parent        string `yaml:"parent_task_id"`
	Created       string `yaml:"created_date"`
	Updated       string `yaml:"updated_date"`
	Due           string `yaml:"due_date"`
	Completed     string `yaml:"completed_date"`
	Ordinal       string `yaml:"ordinal"`
	Subtasks      list   `yaml:"subtasks"`
	Assignee      list   `yaml:"assignee"`
	Reporter      list   `yaml:"reporter"`
	Labels        list   `yaml:"labels"`
	Dependencies  list   `yaml:"dependencies"`
	References    list   `yaml:"references"`
	Documentation list   `yaml:"documentation"`
	// Others has the fields that are not named above.
	Others map[string]yaml.Node `yaml:",inline"`

	file, body string
	// key is the id, made distinct if another task has it too.
	key string
	err error
}

// A list may be written as its one item.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(l))
	}
	if node.Value != "" {
		*l = list{node.Value}
	}
	return nil
}

func readPages(folder fs.FS) (pages []*page, _ error) {
	for _, dir := range []string{"tasks", "completed", "drafts", "archive", "milestones", "decisions", "docs"} {
		err := fs.WalkDir(folder, dir, func(file string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && strings.EqualFold(path.Ext(file), ".md") {
				p := &page{file: file}
				p.err = p.read(folder)
				pages = append(pages, p)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return pages, nil
}

func (p *page) read(folder fs.FS) error {
	content, err := readLines(folder, p.file)
	if err != nil {
		return err
	}
	head, body := markdown.FrontMatter(content)
	if head == "" {
		return errors.New("it has no front matter")
	}
	p.body = body
	return yaml.Unmarshal([]byte(quoteTitles(quoteNames(head))), p)
}

// quoteNames quotes the name in "assignee: @sara", which is not YAML, and which Backlog.md takes.
func quoteNames(head string) string {
	if !strings.Contains(head, "@") {
		return head
	}
	field := regexp.MustCompile(`(?m)^(assignee|reporter):.*(\n[ \t]*- .*)*`)
	name := regexp.MustCompile(`([\s\[,])(@[^,\]\n]*)`)
	return field.ReplaceAllStringFunc(head, func(value string) string { return name.ReplaceAllString(value, `$1"$2"`) })
}

// quoteTitles quotes the text in "title: Fix bug #12", of which YAML takes the end for a comment.
func quoteTitles(head string) string {
	lines := strings.Split(head, "\n")
	for i, line := range lines {
		name, value, _ := strings.Cut(line, ": ")
		value = strings.TrimSpace(value)
		isTitle := name == "title" || name == "milestone"
		if isTitle && strings.Contains(line, " #") && !strings.ContainsAny(value[:1], `"'|>`) {
			lines[i] = name + ": '" + strings.ReplaceAll(value, "'", "''") + "'"
		}
	}
	return strings.Join(lines, "\n")
}

// notTask says why a page is no task.
func (p *page) notTask() string {
	switch top := p.folder(); {
	case p.err != nil:
		return p.err.Error()
	case top == "archive": // Backlog.md gives its id to the next task
		return "it is archived"
	case top == "milestones":
		return "it is a milestone, which titles a phase"
	case top == "decisions" || top == "docs":
		return "it is a document, not a task"
	case strings.TrimSpace(p.ID) == "":
		return noID
	}
	return ""
}

// folder returns tasks, completed, drafts or another of the backlog's own folders.
func (p *page) folder() string {
	top, _, _ := strings.Cut(p.file, "/")
	return top
}

// place is where the task stands on the board. One without an ordinal comes last.
func (p *page) place() float64 {
	if ordinal, err := strconv.ParseFloat(p.Ordinal, 64); err == nil {
		return ordinal
	}
	return math.Inf(1)
}

func (p *page) otherFields() (fields []field) {
	for _, name := range slices.Sorted(maps.Keys(p.Others)) {
		fields = append(fields, yamlField(name, new(p.Others[name]), 0))
	}
	return fields
}

func yamlField(name string, node *yaml.Node, depth int) field {
	f := field{name: name}
	switch {
	case node.Kind == yaml.SequenceNode && depth < deepestField:
		for _, part := range node.Content {
			f.parts = append(f.parts, yamlField("", part, depth+1))
		}
	case node.Kind == yaml.MappingNode && depth < deepestField:
		for member := range slices.Chunk(node.Content, 2) {
			f.parts = append(f.parts, yamlField(member[0].Value, member[1], depth+1))
		}
	case node.Kind == yaml.AliasNode:
		f.text = cmp.Or(node.Alias.Value, "*"+node.Value)
	case node.Tag != "!!null":
		f.text = node.Value
	}
	return f
}

// isoDate rewrites the dates of early versions, such as 31-12-25, in which Backlog.md takes the day to be first.
func isoDate(value string) string {
	for _, layout := range []string{"02-01-06", "02/01/06", "02.01.06"} {
		if t, err := time.Parse(layout, value); err == nil {
			return t.Format(time.DateOnly)
		}
	}
	return value
}

// readLines returns a file's text, with each line ended by a line feed alone.
func readLines(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := text.Read(file, 16*record.MaxText)
	return withLineFeeds(data), err
}

func withLineFeeds(data []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
}
