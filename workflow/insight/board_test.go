package insight

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func TestAPileKeepsTheFirstOfAllItsTasks(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		p := laneTasks{lane: ReadyLane, most: rapid.IntRange(1, 8).Draw(t, "most")}
		var all []record.TaskLine
		for i, priority := range rapid.SliceOfN(rapid.SampledFrom([]record.Priority{record.Low, record.Normal, record.High, record.Urgent}), 0, 60).Draw(t, "priorities") {
			all = append(all, record.TaskLine{ID: record.TaskID(i + 1), Priority: priority})
			p.add(record.TaskRow{TaskLine: all[i]})
		}
		slices.SortStableFunc(all, func(a, b record.TaskLine) int { return int(b.Priority - a.Priority) })
		got := lists.Map(p.first(), func(row *record.TaskRow) record.TaskID { return row.ID })
		want := lists.Map(all[:min(p.most, len(all))], func(line record.TaskLine) record.TaskID { return line.ID })
		if p.total != len(all) || !slices.Equal(got, want) {
			t.Fatalf("it has %v of %d, want %v of %d", got, p.total, want, len(all))
		}
	})
}
