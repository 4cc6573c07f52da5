package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// BacklogMD reads the folder of a Backlog.md project: the one that holds tasks/.
func BacklogMD(folder fs.FS) (*transfer.Backlog, error) {
	pages, err := readPages(folder)
	if err != nil {
		return nil, record.Invalid.Wrap(err)
	}
	slices.SortStableFunc(pages, func(a, b *page) int { return slices.Compare(numbers(a.ID), numbers(b.ID)) })
	r := backlogReader{keys: map[string]string{}, milestones: map[string]string{}}
	for _, p := range pages {
		r.learn(p)
	}
	items := make([]*item, len(pages))
	for i, p := range pages {
		items[i] = r.item(p)
	}
	return backlog("Backlog.md", "give the backlog folder, which holds tasks/", items)
}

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
	Assignee      list   `yaml:"assignee"`
	Reporter      list   `yaml:"reporter"`
	Labels        list   `yaml:"labels"`
	Dependencies  list   `yaml:"dependencies"`
	References    list   `yaml:"references"`
	Documentation list   `yaml:"documentation"`

	file, body string
	err        error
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
	file, err := folder.Open(p.file)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := text.Read(file, 16*record.MaxText)
	if err != nil {
		return err
	}
	head, body := markdown.FrontMatter(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	if head == "" {
		return errors.New("it has no front matter")
	}
	p.body = body
	return yaml.Unmarshal([]byte(quoteNames(head)), p)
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

// notTask says why a page is no task.
func (p *page) notTask() string {
	switch top, _, _ := strings.Cut(p.file, "/"); {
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

// numbers returns the 4 and the 10 of TASK-004.10.
func numbers(id string) (parts []int) {
	for part := range strings.FieldsFuncSeq(id, func(r rune) bool { return !unicode.IsDigit(r) }) {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
}

// spelling is the same for every way to write an id.
func spelling(id string) string {
	return fmt.Sprint(strings.TrimRight(record.Normalize(id), "0123456789."), numbers(id))
}

type backlogReader struct {
	keys       map[string]string // by spelling
	milestones map[string]string // titles, by id
}

func (r backlogReader) learn(p *page) {
	p.ID = strings.TrimSpace(p.ID)
	if strings.Contains(p.file, "milestones/") {
		r.milestones[p.ID] = p.Title
	}
	if p.notTask() != "" {
		return
	}
	r.keys[spelling(p.ID)] = p.ID
	if !strings.HasPrefix(p.file, "drafts/") { // a bare number names a task
		r.keys[spelling(p.ID[strings.LastIndex(p.ID, "-")+1:])] = p.ID
	}
}

func (r backlogReader) key(id string) string { return cmp.Or(r.keys[spelling(id)], id) }

func (r backlogReader) item(p *page) *item {
	if reason := p.notTask(); reason != "" {
		it := newItem(p.file, p.Title, 0)
		it.Skip = reason
		return it
	}
	it := newItem(p.ID, p.Title, 0)
	it.CreatedAt = it.time(p.Created)
	it.UpdatedAt = it.time(p.Updated)
	it.Labels = p.Labels
	it.Parent = r.key(p.Parent)
	it.Group = cmp.Or(r.milestones[p.Milestone], p.Milestone)
	for _, dep := range p.Dependencies {
		it.Deps = append(it.Deps, r.key(dep))
	}
	for _, reference := range slices.Concat(p.References, p.Documentation) {
		it.link(reference)
	}
	it.readBody(p.body)
	it.setKind(p.Type)
	it.setPriority(p.Priority)
	it.assign(p.Assignee)
	it.setDue(p.Due)
	it.setCreator(strings.Join(p.Reporter, ", "))
	switch top, _, _ := strings.Cut(p.file, "/"); top {
	case "completed":
		it.Status = record.Done
	case "drafts":
		it.setStatus("Draft")
	default:
		it.setStatus(p.Status)
	}
	return it
}
