package insight

import (
	"testing"
	"time"

	"github.com/stint/stint/workflow/record"
)

func TestSpread(t *testing.T) {
	for want, millis := range map[Spread][]int64{
		{}:                                   nil,
		{Tasks: 1, MedianMS: 7, P90MS: 7}:    {7},
		{Tasks: 10, MedianMS: 55, P90MS: 90}: {100, 90, 80, 70, 60, 50, 40, 30, 20, 10},
	} {
		if got := spreadOf(millis); got != want {
			t.Errorf("%v: got %+v, want %+v", millis, got, want)
		}
	}
}

func TestSpendingCountsOnlyThePeriod(t *testing.T) {
	since := time.Date(2030, 1, 8, 0, 0, 0, 0, time.UTC)
	var s Spending
	s.add([]record.Attempt{
		{Role: record.DeveloperAgent, StartedAt: since.Add(-time.Second), Cost: record.Cost{USD: 8}},
		{Role: record.ReviewerAgent, StartedAt: since, Cost: record.Cost{USD: 1}},
		{Role: record.DeveloperAgent, StartedAt: since.Add(time.Hour), Cost: record.Cost{USD: 2}},
		{Role: record.DeveloperAgent, StartedAt: since.Add(time.Hour), Cost: record.Cost{USD: 4}},
	}, since)
	if s.Attempts != 3 || s.USD != 7 || len(s.ByRole) != 2 || s.ByRole[0].USD != 6 || s.ByRole[1].USD != 1 {
		t.Errorf("got %+v", s)
	}
}
