package brief

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/land"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A change is the work that a reviewer judges.
type change struct {
	land.Diff
	// command prints the whole patch.
	command string
}

// taskChange reads a task's change. Where that cannot be had, an agent that can call stint still gets its
// files and the command, whose error says what to do.
func (s Source) taskChange(t *record.Task, o Order) (*change, error) {
	c := &change{command: fmt.Sprintf("stint task diff %d --patch", t.ID)}
	if s.Code != nil {
		var err error
		c.Diff, err = s.Code.Diff(t.ID, false)
		if err == nil || o.Supervised {
			return c, err
		}
	}
	work := t.LastWork()
	c.Diff = land.Diff{Files: work.Changes, OutOfScope: t.OutOfScope(work.ChangedPaths()), LeftOut: work.LeftOut}
	return c, nil
}

func (c *change) write(p *page) {
	removed := checkout.Changes(c.Files).Where(func(d record.FileDelta) bool { return d.New == "" }).Set()
	for _, file := range first(p, "changed files", record.FileChanges(c.Files)) {
		switch {
		case slices.Contains(removed, file.Path):
			p.line("%s deleted", p.path(file.Path))
		case file.From != "":
			p.line("%s %s, renamed from %s", p.path(file.Path), stat(file), p.path(file.From))
		default:
			p.line("%s %s", p.path(file.Path), stat(file))
		}
	}
	p.paths("Outside the scope", c.OutOfScope)
	p.paths("Left out, since they look like secrets", c.LeftOut)

	room := p.room.bulk
	if c.Previous != "" && c.SincePrevious != "" {
		p.line("Since the last round:")
		since, whole := wholeFiles(c.SincePrevious, room/3)
		p.patch(since, whole, fmt.Sprintf("stint task diff %d --fields since_previous", c.TaskID))
		room -= len(since)
		p.line("The whole change:")
	}
	patch, whole := wholeFiles(c.Patch, room)
	p.patch(patch, whole && (patch != "" || len(c.Files) == 0), c.command)
}

func (p *page) patch(patch string, whole bool, command string) {
	if patch != "" {
		p.code(patch)
	}
	if !whole {
		p.line("Not every file's diff fits here. Read the others, or run `%s`.", command)
	}
}

func stat(file record.FileChange) string {
	if file.Binary {
		return "binary"
	}
	return fmt.Sprintf("+%d -%d", file.Additions, file.Deletions)
}

// wholeFiles returns the diffs of as many files as fit in some bytes, so that one huge file hides no other.
func wholeFiles(patch string, room int) (kept string, whole bool) {
	if len(patch) <= room {
		return patch, true
	}
	var out strings.Builder
	for patch != "" {
		end := len(patch)
		if next := strings.Index(patch, "\ndiff --git "); next >= 0 {
			end = next + 1
		}
		if out.Len()+end <= room {
			out.WriteString(patch[:end])
		}
		patch = patch[end:]
	}
	return out.String(), false
}
