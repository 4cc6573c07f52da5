package workflow

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAPileKeepsTheFirstOfAllItsTasks(t *testing.T) {
	defaultFlag(t, "rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		p := pile{lane: ReadyLane, most: rapid.IntRange(1, 8).Draw(t, "most")}
		var all []TaskLine
		for i, priority := range rapid.SliceOfN(rapid.IntRange(lowestPriority, highestPriority), 0, 60).Draw(t, "priorities") {
			all = append(all, TaskLine{ID: TaskID(i + 1), Priority: priority})
			p.add(TaskRow{TaskLine: all[i]})
		}
		slices.SortStableFunc(all, func(a, b TaskLine) int { return b.Priority - a.Priority })
		column := p.column(new(View))
		got := each(column.Tasks, func(c Card) TaskID { return c.ID })
		want := each(all[:min(p.most, len(all))], func(line TaskLine) TaskID { return line.ID })
		if column.Total != len(all) || !slices.Equal(got, want) {
			t.Fatalf("it has %v of %d, want %v of %d", got, column.Total, want, len(all))
		}
	})
}
