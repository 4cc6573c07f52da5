package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An Export is a file that [ExportAll] wrote, checked line by line.
type Export struct {
	header exportHeader
	lines  []exportLine
	edited bool
}

// Len counts the records.
func (e *Export) Len() int { return len(e.lines) }

// ReadExport reports every faulty line at once.
func ReadExport(data []byte) (*Export, error) {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(data), []byte("\n"))
	e := new(Export)
	err := json.Unmarshal(first, &e.header)
	if err == nil && (e.header.Kind != exportKind || e.header.Format < 1) {
		err = errors.New("it lacks the kind or the format")
	}
	if err != nil {
		return nil, record.Invalid.Errorf("the first line is not the header of a stint export: %w", err).
			WithHint("%s > FILE", remedy.ExportAll())
	}
	if e.header.Format > record.FormatVersion {
		return nil, record.Invalid.Errorf("the export has format %d, and this stint reads only up to format %d",
			e.header.Format, record.FormatVersion).
			WithRemedy(remedy.Upgrade())
	}
	if err := e.readLines(bytes.Split(rest, []byte("\n"))).Err(); err != nil {
		return nil, err
	}
	if len(e.lines) != e.header.Records {
		return nil, record.Invalid.Errorf(
			"the header counts %d records and the file has %d, so it was cut short or edited",
			e.header.Records, len(e.lines)).
			WithHint("export it again, or correct records in its first line")
	}
	e.edited = digestOf(e.lines) != e.header.Digest
	slices.SortStableFunc(e.lines, func(a, b exportLine) int { return compareFiles(a.Path, b.Path) })
	return e, nil
}

func (e *Export) readLines(texts [][]byte) (faults record.Faults) {
	type outcome struct {
		line exportLine
		err  error
	}
	outcomes, _ := parallel.Map(texts, func(text []byte) (o outcome, _ error) {
		if len(bytes.TrimSpace(text)) > 0 {
			o.err = o.line.read(text)
		}
		return o, nil
	})
	seen := make(map[string]bool, len(texts))
	for i, o := range outcomes {
		switch {
		case o.err != nil:
			faults.Add(fmt.Sprint("line ", i+2), "%v", o.err)
		case seen[o.line.Path]:
			faults.Add(fmt.Sprint("line ", i+2), "%s is in the file twice", record.NameAt(o.line.Path))
		case o.line.Path != "":
			seen[o.line.Path] = true
			e.lines = append(e.lines, o.line)
		}
	}
	return faults
}

func (l *exportLine) read(text []byte) error {
	if err := json.Unmarshal(text, l); err != nil {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	stem, isJSON := strings.CutSuffix(l.Path, ".json")
	odd := strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz0123456789_-/") != "" ||
		slices.Contains(strings.Split(stem, "/"), "")
	if !isJSON || odd || local(l.Path) || !bytes.HasPrefix(l.Record, []byte("{")) {
		return fmt.Errorf("it needs a record, and the path of one, not %.80q", l.Path)
	}
	return l.compact()
}

// A decodedLine is a record, and its bytes if it has fields that this version does not know.
type decodedLine struct {
	record  record.Record
	unknown []byte
}

func (l exportLine) decode() (decodedLine, error) {
	r := record.New(l.Path)
	if r == nil {
		return decodedLine{record: &opaque{at: l.Path, raw: l.Record}}, nil
	}
	hasUnknown, err := record.Decode(l.Path, l.Record, r)
	if err != nil {
		return decodedLine{}, record.Invalid.Errorf("in the export, %s", strings.TrimPrefix(err.Error(), "the stored "))
	}
	if !hasUnknown {
		return decodedLine{record: r}, nil
	}
	return decodedLine{r, l.Record}, nil
}

// An opaque record is of a kind that this version does not know.
type opaque struct {
	at  string
	raw json.RawMessage
}

func (o *opaque) StorePath() string { return o.at }

func (*opaque) Faults() record.Faults { return nil }

func (o *opaque) MarshalJSON() ([]byte, error) { return o.raw, nil }
