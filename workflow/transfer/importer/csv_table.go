package importer

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// A csvRow is one record of a sheet, without its empty cells. Jira repeats a column for each value.
type csvRow struct {
	line  int
	cells []csvCell
}

type csvCell struct {
	*csvHeading
	value string
	// taken is set once the value has found a place.
	taken bool
}

// A csvHeading is a column's name as it is written, and as [columnName] gives it.
type csvHeading struct{ written, name string }

// columnName makes "Custom field (Story Points)" and story_points one name.
func columnName(heading string) string {
	if strings.TrimSpace(heading) == "#" {
		return "id"
	}
	name := strings.Join(strings.FieldsFunc(strings.ToLower(heading), partsWords), "")
	return strings.TrimPrefix(name, "customfield")
}

// peek returns the value of the first of the columns that has one.
func (r *csvRow) peek(names ...string) string {
	if c := r.first(names); c != nil {
		return c.value
	}
	return ""
}

// take is [csvRow.peek], and keeps that value out of the row's other fields.
func (r *csvRow) take(names ...string) string {
	c := r.first(names)
	if c == nil {
		return ""
	}
	c.taken = true
	return c.value
}

func (r *csvRow) first(names []string) *csvCell {
	for _, name := range names {
		if at := slices.IndexFunc(r.cells, func(c csvCell) bool { return c.name == name && !c.taken }); at >= 0 {
			return &r.cells[at]
		}
	}
	return nil
}

// takeAll takes every value of the columns.
func (r *csvRow) takeAll(names ...string) (values []string) {
	for value := r.take(names...); value != ""; value = r.take(names...) {
		values = append(values, value)
	}
	return values
}

// takeList is [csvRow.takeAll] for cells that may hold several values.
func (r *csvRow) takeList(names ...string) (values []string) {
	for _, cell := range r.takeAll(names...) {
		values = append(values, splitCell(cell)...)
	}
	return values
}

func splitCell(cell string) (values []string) {
	for value := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// A csvTable is a sheet's rows, and the names of all its columns.
type csvTable struct {
	columns map[string]bool
	rows    []*csvRow
}

// readTable finds the header, and reads the rows below it.
func readTable(data []byte) (*csvTable, error) {
	content := withLineFeeds(data)
	separator, headerLine := findHeader(content)
	if headerLine == 0 {
		return nil, record.Invalid.Errorf("found no header row with a title column").
			WithHint("give a CSV file in which one column is named Title, Summary, Task or Name")
	}
	if err := checkQuotes(content, separator, headerLine); err != nil {
		return nil, err
	}
	table, reader := &csvTable{columns: map[string]bool{}}, newCSVReader(content, separator)
	var header []csvHeading
	for {
		values, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return table, nil
		}
		if err != nil {
			return nil, record.Invalid.Wrap(err)
		}
		// Jira exports in pages, and pages that were joined each have their header.
		line, _ := reader.FieldPos(0)
		if line == headerLine || line > headerLine && repeatsHeader(values, header) {
			header = table.addHeader(values)
		} else if line > headerLine {
			if err := table.addRow(header, values, line); err != nil {
				return nil, err
			}
		}
	}
}

func (t *csvTable) addHeader(values []string) (header []csvHeading) {
	for _, value := range values {
		header = append(header, csvHeading{written: cellText(value), name: columnName(value)})
		t.columns[columnName(value)] = true
	}
	return header
}

func (t *csvTable) addRow(header []csvHeading, values []string, line int) error {
	if len(t.rows) == record.MaxImportTasks {
		return record.Invalid.Errorf("it has more than %d rows, the limit for one import", len(t.rows))
	}
	row := &csvRow{line: line}
	for i, value := range values {
		switch value = cellText(value); {
		case value == "":
		case i >= len(header):
			return record.Invalid.Errorf("line %d has %d cells, and the header has %d", line, len(values), len(header)).
				WithHint("put double quotes round a cell that holds the separator")
		default:
			row.cells = append(row.cells, csvCell{csvHeading: &header[i], value: value})
		}
	}
	// A sheet that was copied from a chat ends with a fence.
	if slices.ContainsFunc(row.cells, func(c csvCell) bool { return c.value != "```" }) {
		t.rows = append(t.rows, row)
	}
	return nil
}

// cellText takes off the apostrophe with which stint, Jira and Linear keep a text from being a formula.
func cellText(value string) string {
	value = strings.TrimSpace(value)
	if len(value) > 1 && value[0] == '\'' && strings.IndexByte("=+-@\t\n", value[1]) >= 0 {
		return strings.TrimSpace(value[1:])
	}
	return value
}

// wholeNumber reads a number that has no fraction as a spreadsheet may show it: 7200, 7200.0 or 7,200.
func wholeNumber(value string) (int, bool) {
	if at := strings.LastIndexAny(value, ".,"); at >= 0 && len(value)-at <= len(".00") {
		if strings.Trim(value[at+1:], "0") != "" {
			return 0, false
		}
		value = value[:at]
	}
	n, err := strconv.Atoi(strings.NewReplacer(",", "", ".", "", " ", "", "\u00a0", "").Replace(value))
	return n, err == nil
}

func newCSVReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t'
	reader.ReuseRecord = true
	return reader
}

// checkQuotes refuses a quoted cell that does not end, which would swallow the rows after it.
// A quote within a cell, as in 5" nail, does no harm.
func checkQuotes(content string, separator rune, from int) error {
	reader := newCSVReader(content, separator)
	reader.LazyQuotes = false
	for {
		_, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) && fault.Line >= from {
			return record.Invalid.Errorf("the row on line %d has a quoted cell that does not end at its closing quote",
				fault.StartLine).WithHint(`write a quote within a quoted cell as "", and check that the file is whole`)
		}
	}
}

// findHeader returns the separator and the line with which a row near the top reads best as a header.
// The line is zero if none does.
func findHeader(content string) (separator rune, line int) {
	const rowsSearched = 20
	best := 0
	for _, candidate := range ",;\t|" {
		reader := newCSVReader(content, candidate)
		for range rowsSearched {
			values, err := reader.Read()
			if err != nil {
				break
			}
			if score := headerScore(values); score > best {
				best = score
				separator = candidate
				line, _ = reader.FieldPos(0)
			}
		}
	}
	return separator, line
}

// headerScore counts the different common columns that a row names. It is zero without a title column.
func headerScore(values []string) int {
	const longestHeading = 40
	titled, named := false, map[string]bool{}
	for _, value := range values {
		if len(value) > longestHeading {
			continue
		}
		switch name := columnName(value); name {
		case "id", "key", "issuekey", "issueid", "status", "priority", "assignee", "description", "labels":
			named[name] = true
		default:
			titled = titled || slices.Contains(titleColumns(), name)
		}
	}
	switch {
	case !titled:
		return 0
	case len(values) == 1: // it may be the sheet's own title, above the header
		return 1
	}
	return 2 + len(named)
}

func titleColumns() []string {
	return []string{"title", "summary", "taskname", "tasktitle", "issuetitle", "task", "subject", "name"}
}

// repeatsHeader reports whether a row is a header that starts as the one before it did.
func repeatsHeader(values []string, header []csvHeading) bool {
	return len(values) > 1 && len(header) > 1 && cellText(values[0]) == header[0].written &&
		cellText(values[1]) == header[1].written && headerScore(values) > 0
}
