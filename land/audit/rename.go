package audit

import (
	"slices"
	"strconv"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// renameDepth is how many of the base's commits are searched for renames.
const renameDepth = 500

// followRenames accounts for the unknown files in which git has merged a rename on one side with an edit
// on the other. It returns the rest.
func (a *attempt) followRenames(files, unknown checkout.Changes) checkout.Changes {
	var explained []string
	for _, file := range unknown {
		switch {
		case file.New == "":
		case file.Old == "":
			if source, found := a.renamedByChange(file, files); found {
				explained = append(explained, source, file.Path)
			}
		case a.renamedByBase(file):
			explained = append(explained, file.Path)
		}
	}
	return unknown.Where(func(file record.FileDelta) bool { return !slices.Contains(explained, file.Path) })
}

// renamedByChange looks for a change that made a new file of one that has been edited since.
func (a *attempt) renamedByChange(added record.FileDelta, files checkout.Changes) (source string, found bool) {
	edits := a.usable(added.Path)
	for _, addition := range edits {
		for _, removed := range files {
			if addition.old != "" || removed.New != "" {
				continue
			}
			for _, removal := range a.usable(removed.Path) {
				if removal.next != "" || removal.changes[0] != addition.changes[0] {
					continue
				}
				move := &edit{path: added.Path, old: removal.old, next: addition.next, changes: addition.changes}
				moved := record.FileDelta{Path: added.Path, Old: removed.Old, New: added.New}
				used, found := a.replay(moved, append([]*edit{move}, edits...))
				if found && slices.Contains(used, move) {
					a.used = append(append(a.used, removal), used...)
					return removed.Path, true
				}
			}
		}
	}
	return "", false
}

// renamedByBase looks for changes that edited a file under a name that it no longer has.
func (a *attempt) renamedByBase(file record.FileDelta) bool {
	edits := a.usable(file.Path)
	own := len(edits)
	for _, name := range a.formerNames(file.Path) {
		if a.s.Entry(a.from, name) == "" {
			edits = append(edits, a.usable(name)...)
		}
	}
	return len(edits) > own && a.use(a.replay(file, edits))
}

func (m *matcher) formerNames(path string) []string {
	if m.renames == nil {
		m.renames = map[string][]string{}
		commits := m.s.Git("rev-list", "--max-count="+strconv.Itoa(renameDepth), m.base, "--")
		fields := checkout.Fields(m.s.Feed([]string{commits}, "diff-tree", "--stdin", "-r", "-z", "--no-commit-id",
			"--find-renames", "--diff-filter=R", "--name-status"))
		for ; len(fields) >= 3; fields = fields[3:] { // the status, the old name and the new
			m.renames[fields[2]] = append(m.renames[fields[2]], fields[1])
		}
	}
	names := []string{path}
	for i := 0; i < len(names); i++ {
		for _, former := range m.renames[names[i]] {
			if !slices.Contains(names, former) {
				names = append(names, former)
			}
		}
	}
	return names[1:]
}
