package importer

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// backlogOfWork is [backlog], and also refuses a source in which every record is skipped.
func backlogOfWork(source, hint string, items []*item) (*transfer.Backlog, error) {
	b, err := backlog(source, hint, items)
	if err != nil || slices.ContainsFunc(items, func(it *item) bool { return it.Skip == "" }) {
		return b, err
	}
	return nil, record.Invalid.Errorf("found no task among %s; %s is skipped because %s",
		text.Count(len(items), source+" record"), text.Line(items[0].Key), items[0].Skip).WithHint("%s", hint)
}

// fieldSources names, for each field, the columns or the members that it is read from.
type fieldSources map[string][]string

// lacking lists the fields of which a file has none of the sources.
func lacking(sources fieldSources, has func(name string) bool) (fields []string) {
	for field, names := range sources {
		if !slices.ContainsFunc(names, has) {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
}

// keyCounts counts the records that have asked for each key.
type keyCounts map[string]int

// distinct returns a key as it is the first time, and then as KEY~2, KEY~3 and so on.
func (counts keyCounts) distinct(key string) string {
	counts[key]++
	if counts[key] == 1 {
		return key
	}
	return counts.distinct(transfer.NthKey(key, counts[key]))
}

// keepGroups notes the group of a parent or a child, whose phase is that of its family.
func keepGroups(heading string, items []*item) {
	groups, parents := map[string]string{}, map[string]bool{}
	for _, it := range items {
		groups[it.Key] = it.Group
		parents[it.Parent] = true
	}
	for _, it := range items {
		parentsGroup, isChild := groups[it.Parent]
		if (isChild || parents[it.Key]) && it.Group != "" && it.Group != parentsGroup {
			it.comment(heading, paragraphs(it.Group, it.GroupDescription))
		}
	}
}

// statusNamed returns what a status word means by itself.
func statusNamed(word string) record.TaskStatus {
	trial := newItem(word, "", 0)
	trial.setStatus(word)
	return trial.Status
}

// namedPriority is [priority], with the further names that Jira, Linear and labels have.
func namedPriority(word string) (_ record.Priority, known bool) {
	switch squeeze(word) {
	case "blocker":
		return record.Urgent, true
	case "major", "important":
		return record.High, true
	case "nopriority", "none", "med", "mid":
		return record.Normal, true
	case "minor", "trivial":
		return record.Low, true
	}
	return priority(word)
}

// setNamedPriority keeps in a comment a priority that it cannot place.
func (it *item) setNamedPriority(word string) {
	if p, known := namedPriority(word); known {
		it.Priority = p
	} else if p, known := labelPriority("priority " + word); known {
		it.Priority = p
	} else {
		it.setPriority(word)
		it.comment("Priority before the import", word)
	}
}

// setSize sets the estimate from points or a time, such as 3, 1,5, "4 hours" or "1h 30m".
// It keeps in a comment what is neither.
func (it *item) setSize(value string) {
	value = strings.TrimSpace(value)
	if value == "" {
		return
	}
	estimate := estimateOf(value)
	if _, ok := estimate.Hours(); ok {
		it.Estimate = estimate
	} else if minutes, ok := sumOfTimes(value); ok {
		it.setMinutes(minutes)
	} else {
		it.Warn("its estimate %.40q is neither points nor a time, and became a note", value)
		it.comment("Estimate", value)
	}
}

// sumOfTimes adds up the minutes of several numbers, each with its unit.
func sumOfTimes(value string) (minutes int64, ok bool) {
	for value != "" {
		rest := strings.TrimLeftFunc(strings.TrimLeft(value, "0123456789., "), unicode.IsLetter)
		part := estimateOf(strings.TrimSuffix(value, rest))
		hours, ok := part.Hours()
		if !ok || !strings.ContainsAny(string(part), "mhdw") {
			return 0, false
		}
		minutes += int64(math.Round(hours * 60))
		value = strings.TrimLeft(rest, ", ")
	}
	return minutes, true
}

// estimateOf spells one number and its unit as stint does. The result may be malformed.
func estimateOf(value string) record.Estimate {
	unit := strings.TrimLeft(value, "0123456789.,")
	number := strings.TrimSuffix(value, unit)
	if whole, part, _ := strings.Cut(number, ","); part != "" && len(part) < 3 { // 1,500 may be 1500
		number = whole + "." + part
	}
	if strings.Contains(number, ".") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	switch unit = strings.TrimSuffix(record.Normalize(unit), "s"); unit {
	case "point", "pt", "sp":
		unit = ""
	case "min", "minute", "hr", "hour", "day", "week":
		unit = unit[:1]
	}
	return record.Estimate(number + unit)
}
