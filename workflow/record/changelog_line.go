package record

import (
	"slices"
	"strings"
)

// ChangelogSections lists the sections that a task's changelog line can name, in their usual order.
var ChangelogSections = []string{"added", "changed", "deprecated", "removed", "fixed", "security"}

// SplitChangelog takes apart a line such as "fixed: a crash on empty input".
func SplitChangelog(line string) (section, text string) {
	section, text, _ = strings.Cut(line, ":")
	return Normalize(section), strings.TrimSpace(text)
}

func (f *Faults) changelog(line string) {
	f.Text("changelog", line)
	if section, text := SplitChangelog(line); line != "" && (text == "" || !slices.Contains(ChangelogSections, section)) {
		f.Add("changelog", "must read SECTION: TEXT, where the section is one of %s", List(ChangelogSections))
	}
}
