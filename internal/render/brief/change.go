package brief

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// mostFilesNamed bounds each list of files in a reviewer's brief.
const mostFilesNamed = 20

// describeChange tells a reviewer which change to judge, what in it may surprise, and how to approve it.
func describeChange(task *record.Task, room allowance) string {
	work := task.Work
	if work == nil {
		return fmt.Sprintf("It has no files, so judge its notes and artifacts. To approve it: `%s`.\n",
			task.ApproveCommand())
	}
	changed := make([]string, len(work.Changes))
	for i, file := range work.Changes {
		changed[i] = file.Path
	}

	var out strings.Builder
	fmt.Fprintf(&out, "You judge the change %.12s. `stint task diff %d --patch` shows it.\n", work.Commit, task.ID)
	if previous := task.PreviousChange(); previous != "" {
		fmt.Fprintf(&out, "The last round judged %.12s. `stint task diff %d --fields since_previous` shows what is new.\n",
			previous, task.ID)
	}
	if files := task.OutOfScope(changed); len(files) > 0 {
		fmt.Fprintf(&out, "In the change, and outside the task's scope: %s.\n", nameFiles(files, "out_of_scope", room))
	}
	if len(work.LeftOut) > 0 {
		fmt.Fprintf(&out, "Left out of the change because they look like secrets: %s.\n",
			nameFiles(work.LeftOut, "left_out", room))
	}
	fmt.Fprintf(&out, "To approve it, and no other: `%s`.\n", task.ApproveCommand())
	return out.String()
}

// nameFiles quotes the first files, and says which field of task diff has the rest.
func nameFiles(files []string, field string, room allowance) string {
	shown := min(len(files), max(room.rows, 1), mostFilesNamed)
	names := make([]string, shown)
	for i, file := range files[:shown] {
		names[i] = strconv.Quote(text.Cut(file, room.runes))
	}
	list := strings.Join(names, ", ")
	if rest := len(files) - shown; rest > 0 {
		list += fmt.Sprintf(", and %d more in the diff's %s", rest, field)
	}
	return list
}
