// Package scope finds the places that a task of another tool's plan works in.
//
// A path too many only keeps two tasks apart, while one too few lets them collide. So every path that a task
// names counts, unless the words before it plainly cite it.
// A word that only looks like a path counts if the task changes it outright, or the project or the plan has it.
package scope

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
)

// A Finding is what a task says of paths.
type Finding struct {
	mentions []mention
	// symbols are the names such as BedPanel that it changes. One may be that of a file.
	symbols []string
	title   string
}

// Find reads the title of a task, and the Markdown under it.
func Find(title, body string) Finding {
	mentions := mentionsIn(statement{text: title, isTitle: true}, asked)
	symbols := symbolsIn(title)
	var open []opener
	isFirst := true
	for _, st := range statementsOf(body) {
		st.isFirst = isFirst
		isFirst = isFirst && st.opens()
		for len(open) > 0 && !open[len(open)-1].holds(st) {
			open = open[:len(open)-1]
		}
		role := st.role()
		if n := len(open); n > 0 && (role == mentioned || open[n-1].role == cited) && (!st.isCode || open[n-1].role == listed) {
			role = open[n-1].role
		}
		mentions = append(mentions, mentionsIn(st, role)...)
		if role != cited {
			symbols = append(symbols, symbolsIn(st.text)...)
		}
		if st.opens() && len(open) < deepestList {
			open = append(open, opener{statement: st, role: role})
		}
	}
	hasPlace := slices.ContainsFunc(mentions, mention.isPlain)
	for i, m := range mentions {
		if !hasPlace && m.role == source && !isFolder(m.path) && !isSideFile(m.path, "") {
			mentions[i].role = mentioned
		}
	}
	return Finding{mentions: mentions, symbols: symbols, title: title}
}

func symbolsIn(text string) []string {
	return lists.Map(patterns().symbol.FindAllStringSubmatch(text, -1), func(m []string) string { return m[1] + m[2] })
}

// Within gives a task that names no place outright the one file of what it stands under, such as the heading
// "Changes to a.go". A check or a test gets it only if it is a file of tests.
func (f Finding) Within(outer Finding) Finding {
	if slices.ContainsFunc(f.mentions, mention.isTarget) {
		return f
	}
	targets := slices.DeleteFunc(slices.Clone(outer.mentions), func(m mention) bool { return !m.isPlain() })
	files := withoutAliases(lists.Map(targets, func(m mention) string { return m.path }))
	isCheck := patterns().check.MatchString(f.title) || patterns().testWord.MatchString(f.title)
	if len(files) == 1 && !isFolder(files[0]) && (!isCheck || isTestFile(files[0])) {
		f.mentions = append(targets, f.mentions...)
	}
	return f
}

const deepestList = 8

// A role is how surely a task works on a path.
type role int

const (
	// covered is one that only tells what goes into another.
	covered role = iota
	// cited is one that the task only follows, reads or runs, or must not touch.
	cited
	// source is one that a title takes from. It is where the work is only if the task names no other.
	source
	mentioned
	// asked is one in its title or after a verb of change, and listed one under a label such as "Files".
	asked
	listed
)

// role goes by the label of a statement, or by the verb of one such as "Create:".
func (st statement) role() role {
	if role, _, isLabel := cutLabel(st.text); isLabel {
		return role
	}
	if st.opens() && patterns().changes[strings.ToLower(strings.TrimSuffix(firstWord(st.text), ":"))] {
		return asked
	}
	return mentioned
}
