package table

import (
	"math"
	"time"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const day = 24 * time.Hour

// span words a length of time in its largest unit, such as "3 days".
func span(d time.Duration) string {
	switch {
	case d < time.Hour:
		return text.Count(int(d/time.Minute), "minute")
	case d < day:
		return text.Count(int(d/time.Hour), "hour")
	case d < 60*day:
		return text.Count(int(d/day), "day")
	case d < 730*day:
		return text.Count(int(d/(30*day)), "month")
	}
	return text.Count(int(d/(365*day)), "year")
}

// relative words a time as "3 days ago" or "in 2 hours". Without a clock it gives the time of day.
func (p *page) relative(t time.Time) string {
	switch ago := p.Now.Sub(t); {
	case p.Now.IsZero():
		return t.Local().Format(time.TimeOnly)
	case ago.Abs() < time.Minute:
		return "just now"
	case ago < 0:
		return "in " + span(ago.Abs())
	default:
		return span(ago) + " ago"
	}
}

// due words the day by which a task must be done. A finished task is not late, so it gets the date.
func (p *page) due(due record.Date, status record.TaskStatus) cell {
	if due == "" || status.Finished() {
		return cell{text: text.Line(string(due)), style: dim}
	}
	// Rounding evens out the days on which the clocks change.
	days := math.Round(due.Start().Sub(record.DateOf(p.Now).Start()).Hours() / 24)
	distance := span(time.Duration(min(math.Abs(days), 100_000)) * day)
	switch {
	case days < 0:
		return cell{text: distance + " late", style: red}
	case days == 0:
		return cell{text: "today", style: yellow}
	case days == 1:
		return cell{text: "tomorrow", style: yellow}
	}
	return cell{text: "in " + distance}
}
