package main

import (
	"fmt"
	"slices"
	"time"
)

// A job is one run of the work being timed. run counts from zero.
type job func(run int)

// A timing is the sorted times of a job's runs.
type timing []time.Duration

func (t timing) median() float64 { return t.quantile(0.5) }

// quantile is in milliseconds.
func (t timing) quantile(q float64) float64 {
	return float64(t[int(q*float64(len(t)))]) / float64(time.Millisecond)
}

// timeInTurn runs the jobs in turn, so that all meet the same noise. A nil job has a nil timing.
func timeInTurn(runs int, jobs ...job) []timing {
	timings := make([]timing, len(jobs))
	for run := range runs {
		for i, work := range jobs {
			if work != nil {
				start := time.Now()
				work(run)
				timings[i] = append(timings[i], time.Since(start))
			}
		}
	}
	for _, t := range timings {
		slices.Sort(t)
	}
	return timings
}

// compare times our job beside theirs, which may be nil, and prints a row. The
// ratio should be at most limit, if that is not zero.
func (b *bench) compare(work string, limit float64, ours, theirs job) {
	b.compareN(b.runs, work, limit, ours, theirs)
}

func (b *bench) compareN(runs int, work string, limit float64, ours, theirs job) {
	t := timeInTurn(runs, ours, theirs)
	b.row(work, limit, t[0], t[1])
}

func (b *bench) row(work string, limit float64, ours, theirs timing) {
	p99, yardstick, ratio, target := "", "", "", ""
	if len(ours) >= 100 {
		p99 = fmt.Sprintf("%.1f", ours.quantile(0.99))
	}
	if theirs != nil {
		r := ours.median() / theirs.median()
		yardstick, ratio = fmt.Sprintf("%.1f", theirs.median()), times(r)
		if limit > 0 {
			target = b.verdict(work, fmt.Sprintf("≤ %g×", limit), r <= limit)
		}
	}
	fmt.Printf("| %s | %.1f | %s | %s | %s | %s |\n", work, ours.median(), p99, yardstick, ratio, target)
}

// times writes a ratio with enough digits to tell it from its target.
func times(ratio float64) string {
	if ratio >= 100 {
		return fmt.Sprintf("%.0f×", ratio)
	}
	return fmt.Sprintf("%.3g×", ratio)
}

// figure prints a row for one number, which should be at most limit, if that is not zero.
func (b *bench) figure(work string, value float64, unit string, limit float64) {
	target := ""
	if limit > 0 {
		target = b.verdict(work, fmt.Sprintf("≤ %g %s", limit, unit), value <= limit)
	}
	fmt.Printf("| %s | %.1f %s | | | | %s |\n", work, value, unit, target)
}

func (b *bench) verdict(work, target string, met bool) string {
	if met {
		return target
	}
	b.missed = append(b.missed, work)
	return target + " **missed**"
}
