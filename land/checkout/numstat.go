package checkout

import (
	"strconv"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// ParseNumstat reads the output of --numstat -z, by the commit that heads each
// part. What comes before any commit is under "".
func ParseNumstat(out string) map[string][]record.FileChange {
	changes, commit := map[string][]record.FileChange{}, ""
	for fields := strings.Split(out, "\x00"); len(fields) > 0; fields = fields[1:] {
		parts := strings.SplitN(fields[0], "\t", 3)
		if len(parts) < 3 {
			commit = fields[0]
			continue
		}
		change := record.FileChange{Path: parts[2], Binary: parts[0] == "-"}
		change.Additions, _ = strconv.Atoi(parts[0]) // a binary file has no lines
		change.Deletions, _ = strconv.Atoi(parts[1])
		if change.Path == "" && len(fields) > 2 {
			change.From = fields[1]
			change.Path = fields[2]
			fields = fields[2:]
		}
		changes[commit] = append(changes[commit], change)
	}
	return changes
}
