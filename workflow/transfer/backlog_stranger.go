package transfer

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// checkSameBacklog refuses a file that is another project's backlog than the one that the plan holds.
// Two projects number their records alike, so the keys cannot tell.
func (im *backlogImport) checkSameBacklog(tasks []*record.Task, address string) error {
	var strangers, familiar int
	identified := false
	for _, t := range tasks {
		a := im.byKey[t.Key]
		if a == nil || a.Skip != "" {
			continue
		}
		said := lastSaid(t)
		switch {
		case a.identity().value != "" && said.has(a.identity()):
			identified = true
			familiar++
		case a.Title == t.Title || said.has(fact{"title", a.Title}):
			familiar++
		default:
			strangers++
		}
	}
	// One record alone may just have a new title.
	if strangers > max(familiar, 1) || !identified && cameFromElsewhere(tasks, address) {
		return record.Invalid.Errorf("plan %s holds other records than this file, so it seems to be another project's",
			im.plan.Slug).
			WithHint("give it a plan of its own with --slug NAME; if it is the same backlog, add --slug %s", im.plan.Slug)
	}
	if strangers+familiar == 0 && len(tasks) > 0 {
		return im.checkAllNew(tasks)
	}
	return nil
}

// checkAllNew looks at a file that shares no key with the plan. It may well be a later page of the same backlog,
// unless it has the plan's titles, as when its column of ids was left out.
func (im *backlogImport) checkAllNew(tasks []*record.Task) error {
	ids, titles := map[string]bool{}, map[string]bool{}
	for _, t := range tasks {
		ids[idIn(t.Key)] = true
		titles[t.Title] = true
	}
	repeated := 0
	for _, a := range im.arrivals {
		if ids[idIn(a.Key)] { // a namesake, with a key of its own
			return nil
		}
		if titles[a.Title] {
			repeated++
		}
	}
	if 2*repeated > len(im.arrivals) {
		return record.Invalid.Errorf("plan %s has this file's titles under other ids, so it would get them twice", im.plan.Slug).
			WithHint("export the same ids as before; to add them all the same, add --slug %s", im.plan.Slug)
	}
	im.warnings = append(im.warnings, "plan "+im.plan.Slug+" has none of this file's records yet; "+
		"if they are another project's, run stint undo, and import them with a --slug")
	return nil
}

// cameFromElsewhere reports whether imported tasks have addresses, and none of them is under the file's.
func cameFromElsewhere(tasks []*record.Task, address string) bool {
	var links []string
	for _, t := range tasks {
		if t.Key != "" {
			links = append(links, t.Linked("url")...)
		}
	}
	return len(links) > 0 && !slices.ContainsFunc(links, func(link string) bool { return strings.HasPrefix(link, address) })
}
