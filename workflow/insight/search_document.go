package insight

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stint/stint/workflow/record"
)

// A document is the searchable text of one file of the store. It is read from
// the stored JSON and not from a record's type, so a new field needs nothing
// here, and a field of a later version is searched too.
type document struct {
	owner record.Owner
	// passages starts with those of the main fields, which main counts.
	passages []passage
	main     int
}

// A passage is the text of one field. The field is its path in the JSON, without
// the positions in lists, such as "evidence.run.output".
type passage struct{ field, text string }

// mainFields lists the fields that say what a record is about. They are tried in
// this order, before the others, and a hit in one ranks higher.
func mainFields(kind record.Kind) []string {
	switch kind {
	case record.PlanRecord:
		return []string{"title", "description", "slug", "perspective", "outcome_reason", "reviews.body"}
	case record.PhaseRecord:
		return []string{"title", "description", "acceptance", "reviews.body"}
	case record.TaskRecord:
		return []string{"title", "description", "acceptance", "key", "labels", "scope", "acceptance_check", "changelog",
			"links.value"}
	case record.NoteRecord:
		return []string{"body", "resolution"}
	case record.ArtifactRecord:
		return []string{"title", "body", "path"}
	default:
		return nil
	}
}

// documentOf returns the text of a file. One that is not JSON is a single passage.
func documentOf(path string, data []byte) document {
	if path == record.PreviousOpsPath {
		return document{} // random ids alone
	}
	d, err := readDocument(data)
	if err != nil {
		d = document{passages: []passage{{fileContent, string(data)}}}
	}
	ref := searchRefOf(path)
	switch ref.Kind {
	case record.PlanRecord:
		d.owner = record.Owner{Plan: record.PlanID(ref.ID)}
	case record.PhaseRecord:
		d.owner = record.Owner{Phase: record.PhaseID(ref.ID)}
	case record.TaskRecord:
		d.owner = record.Owner{Task: record.TaskID(ref.ID)}
	case record.NoteRecord, record.ArtifactRecord:
	default:
		d.owner = record.Owner{}
	}
	if ref.Kind == record.FileRecord && record.New(path) == nil {
		d.passages = append(d.passages, passage{"path", path})
	}
	d.putFirst(mainFields(ref.Kind))
	return d
}

// putFirst moves the passages of some fields to the front, and names each by the top of its path.
func (d *document) putFirst(fields []string) {
	rank := func(p passage) int {
		if at := slices.Index(fields, p.field); at >= 0 {
			return at
		}
		return len(fields)
	}
	slices.SortStableFunc(d.passages, func(a, b passage) int { return cmp.Compare(rank(a), rank(b)) })
	for i, p := range d.passages {
		if rank(p) == len(fields) {
			break
		}
		d.passages[i].field, _, _ = strings.Cut(p.field, ".")
		d.main++
	}
}

// title returns the record's own title, if it has one.
func (d *document) title() string {
	if d.main > 0 && d.passages[0].field == "title" {
		return d.passages[0].text
	}
	return ""
}

// text returns the first passage of a field.
func (d *document) text(field string) string {
	for _, p := range d.passages {
		if p.field == field {
			return p.text
		}
	}
	return ""
}

// fileContent is the field of text that is under no name.
const fileContent = "content"

// A documentReader gathers the strings of one JSON value.
type documentReader struct {
	document
	json *jsontext.Decoder
	// path is the field of the value that is being read.
	path []byte
}

func readDocument(data []byte) (document, error) {
	r := documentReader{
		json: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true),
			jsontext.AllowInvalidUTF8(true)),
	}
	r.passages = make([]passage, 0, 8)
	r.path = make([]byte, 0, 64)
	if err := r.value(); err != nil {
		return document{}, err
	}
	if _, err := r.json.ReadToken(); !errors.Is(err, io.EOF) {
		return document{}, errors.New("more follows the JSON value")
	}
	return r.document, nil
}

func (r *documentReader) value() error {
	switch r.json.PeekKind() {
	case '{':
		return r.object()
	case '[':
		return r.list()
	case '"':
		text, err := r.text()
		r.add(text)
		return err
	default:
		raw, err := r.json.ReadValue()
		r.noteOwner(raw)
		return err
	}
}

func (r *documentReader) object() error {
	parent := len(r.path)
	return r.each(func() error {
		name, err := r.text()
		if err != nil {
			return err
		}
		if !isFieldName(name) {
			r.add(name) // the key of a map
		}
		if parent > 0 {
			r.path = append(r.path, '.')
		}
		r.path = append(r.path, name...)
		err = r.value()
		r.path = r.path[:parent]
		return err
	})
}

// list makes one passage of a list's strings, with a line for each.
func (r *documentReader) list() error {
	var lines [][]byte
	err := r.each(func() error {
		if r.json.PeekKind() != '"' {
			return r.value()
		}
		line, err := r.text()
		lines = append(lines, bytes.Clone(line))
		return err
	})
	r.add(bytes.Join(lines, []byte("\n")))
	return err
}

// each calls read until the object or list that comes next has ended.
func (r *documentReader) each(read func() error) error {
	if _, err := r.json.ReadToken(); err != nil {
		return err
	}
	for r.json.PeekKind() != '}' && r.json.PeekKind() != ']' {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := r.json.ReadToken()
	return err
}

// text reads a string, which is valid until the next read.
func (r *documentReader) text() ([]byte, error) {
	raw, err := r.json.ReadValue()
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1], nil
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it, but for invalid UTF-8, which this replaces
	return text, nil
}

func (r *documentReader) add(text []byte) {
	name := r.path[bytes.LastIndexByte(r.path, '.')+1:]
	origin := bytes.HasPrefix(r.path, []byte("origin.")) // digests and field names, which would match every imported task
	if len(text) == 0 || origin || isBookkeeping(name, text) {
		return
	}
	field := cmp.Or(string(r.path), fileContent)
	if last := len(r.passages) - 1; field == "links.label" && last >= 0 && r.passages[last].field == "links.value" {
		r.passages[last].text += "\n" + string(text) // an excerpt of either shows both
		return
	}
	r.passages = append(r.passages, passage{field, string(text)})
}

// noteOwner keeps a number that says what the record belongs to.
func (r *documentReader) noteOwner(number []byte) {
	id := func() int64 {
		n, _ := strconv.ParseInt(string(number), 10, 64) // anything else names no owner
		return n
	}
	switch string(r.path) {
	case "plan_id":
		r.owner.Plan = record.PlanID(id())
	case "phase_id":
		r.owner.Phase = record.PhaseID(id())
	case "task_id":
		r.owner.Task = record.TaskID(id())
	}
}

// isFieldName reports whether a name is written as those of stored fields are.
func isFieldName(name []byte) bool {
	for _, c := range name {
		if (c < 'a' || c > 'z') && c != '_' {
			return false
		}
	}
	return true
}
