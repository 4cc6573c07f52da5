package transfer

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

const exportKind = "export"

// An exportHeader is the first line of an export.
type exportHeader struct {
	Kind    string `json:"kind"`
	Format  int    `json:"format"`
	Records int    `json:"records"`
	// Digest tells an export that is as stint wrote it from one that was edited.
	Digest string `json:"sha256"`
	// Used lists the ids that were ever given out, so that a deleted one is not used again.
	Used map[string][]idSpan `json:"spent_ids"`
}

// An idSpan is a first and a last id.
type idSpan [2]int64

// An exportLine is one file of the store.
type exportLine struct {
	Kind   record.Kind     `json:"kind"`
	Path   string          `json:"path"`
	Record json.RawMessage `json:"record"`
}

// local reports whether a file is about one store and its clones, not about the work.
func local(path string) bool {
	return path == record.FormatPath || strings.HasPrefix(path, record.ClonesDir+"/")
}

// ExportAll returns every record as JSON Lines, with the fields and the kinds that
// this version does not know. It has no history.
func ExportAll(v *workflow.View) ([]byte, error) {
	files, err := state.Snapshot(v).Files("")
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f gitstore.Change) bool { return local(f.Path) })
	slices.SortFunc(files, func(a, b gitstore.Change) int { return compareFiles(a.Path, b.Path) })
	lines, err := parallel.Map(files, func(f gitstore.Change) (line exportLine, err error) {
		line = exportLine{Kind: record.RefOf(f.Path).Kind, Path: f.Path}
		line.Record, err = state.StoreOf(v).Files().Blob(f.New)
		if err == nil {
			err = line.compact()
		}
		return line, err
	})
	if err != nil {
		return nil, err
	}
	used, err := usedIDs(v)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	header := exportHeader{
		Kind: exportKind, Format: record.FormatVersion, Records: len(lines), Digest: digestOf(lines), Used: used,
	}
	if err := jsonx.WriteLine(&out, header); err != nil {
		return nil, err
	}
	for _, line := range lines {
		if err := jsonx.WriteLine(&out, line); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// compareFiles puts each record after what it belongs to.
func compareFiles(a, b string) int {
	order := []string{
		record.ProjectPath, record.AgentsDir, record.PlansDir, record.PhasesDir, record.TasksDir, record.NotesDir,
		record.ArtifactsDir,
	}
	dirA, idA := record.SplitPath(a)
	dirB, idB := record.SplitPath(b)
	return cmp.Or(cmp.Compare(uint(slices.Index(order, dirA)), uint(slices.Index(order, dirB))),
		cmp.Compare(idA, idB), cmp.Compare(a, b))
}

func (l *exportLine) compact() (err error) {
	l.Record, err = jsonx.Marshal(l.Record)
	if err != nil {
		return fmt.Errorf("the record %s is malformed: %w", l.Path, err)
	}
	return nil
}

func digestOf(lines []exportLine) string {
	sum := sha256.New()
	for _, line := range lines {
		sum.Write(line.Record)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// usedIDs lists, for each kind that has any, the ids that the clones have given out.
func usedIDs(v *workflow.View) (map[string][]idSpan, error) {
	clones, err := state.LoadAll[*record.Clone](v, record.ClonesDir)
	used := map[string][]idSpan{}
	for _, c := range clones {
		for kind, ranges := range c.IDs {
			for _, r := range ranges {
				if r.Next > r.First {
					used[kind] = joinSpans(append(used[kind], idSpan{r.First, r.Next - 1}))
				}
			}
		}
	}
	return used, err
}

func blockOf(id int64) record.IDRange { return record.IDBlock((id - 1) / record.IDBlockSize) }

// joinSpans sorts spans, starts each at the start of its block, and joins those whose blocks meet.
func joinSpans(spans []idSpan) (joined []idSpan) {
	slices.SortFunc(spans, func(a, b idSpan) int { return cmp.Compare(a[0], b[0]) })
	for _, span := range spans {
		span[0] = blockOf(span[0]).First
		if n := len(joined) - 1; n >= 0 && span[0] <= blockOf(joined[n][1]).Last+1 {
			joined[n][1] = max(joined[n][1], span[1])
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}
