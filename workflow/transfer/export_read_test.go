package transfer

import (
	"testing"

	"github.com/stint/stint/workflow/record"
)

func FuzzReadExport(f *testing.F) {
	const header = `{"kind":"export","format":1,"records":1,"spent_ids":{"task":[[1,2]]}}` + "\n"
	f.Add([]byte(header))
	f.Add([]byte(header + `{"path":"later/kind.json","record":{"a":1}}`))
	f.Add([]byte(header + `{"path":"` + record.NumberedPath(record.TasksDir, record.TaskID(1)) + `","record":{"id":1,"uid":"a","title":"A","links":[{"id":1}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		refused := func(err error) bool {
			if err != nil && record.CodeOf(err) != record.Invalid {
				t.Fatalf("%v has the code %s", err, record.CodeOf(err))
			}
			return err != nil
		}
		e, err := ReadExport(data)
		if refused(err) {
			return
		}
		for _, line := range e.lines {
			if decoded, err := line.decode(); !refused(err) && decoded.record.StorePath() != line.Path {
				t.Fatalf("the line for %s would be stored at %s", line.Path, decoded.record.StorePath())
			}
		}
	})
}
