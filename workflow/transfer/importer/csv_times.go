package importer

import (
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/when"
)

func createdColumns() []string { return []string{"created", "createdat", "createddate", "createdon"} }
func updatedColumns() []string { return []string{"updated", "updatedat", "lastmodified", "modified"} }
func dueColumns() []string     { return []string{"duedate", "due", "dueon", "deadline"} }
func closedColumns() []string {
	return []string{"resolved", "completed", "completedat", "canceled", "closed", "closedat"}
}

// writtenDates lists all that will be read as a date.
func writtenDates(rows []*csvRow) (dates []writtenDate) {
	columns := slices.Concat(createdColumns(), updatedColumns(), dueColumns(), closedColumns(),
		[]string{"statuscategorychanged", "deferuntil", "done"})
	for _, row := range rows {
		for _, c := range row.cells {
			if slices.Contains(columns, c.name) {
				dates = append(dates, writtenDate{value: c.value, line: row.line})
			} else if parts := strings.SplitN(c.value, ";", 3); strings.HasPrefix(c.name, "comment") && len(parts) == 3 {
				dates = append(dates, writtenDate{value: parts[0], line: row.line})
			}
		}
	}
	return dates
}

func (r *csvReader) readTimes(it *item, row *csvRow) {
	it.CreatedAt = r.takeTime(it, row, createdColumns()...).UTC()
	it.UpdatedAt = r.takeTime(it, row, updatedColumns()...).UTC()
	if it.Status.Finished() {
		columns := append(closedColumns(), "statuscategorychanged")
		if r.isDate(row.peek("done")) {
			columns = append(columns, "done")
		}
		it.ClosedAt = r.takeTime(it, row, columns...).UTC()
	}
	if due := r.takeTime(it, row, dueColumns()...); !due.IsZero() {
		it.setDue(due.Format(time.DateOnly))
	}
	if until := r.takeTime(it, row, "deferuntil"); !until.IsZero() {
		it.DeferUntil = new(when.Written(until.UTC()))
	}
}

// takeTime leaves among the row's other fields a value that is no date.
func (r *csvReader) takeTime(it *item, row *csvRow, columns ...string) time.Time {
	c := row.first(columns)
	if c == nil {
		return time.Time{}
	}
	t, ok := r.dates.read(c.value)
	if !ok {
		it.Warn("%.40q in its column %.40s cannot be read as a date, and became a note", c.value, c.written)
	}
	c.taken = ok
	return t
}
