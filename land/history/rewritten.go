package history

import (
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// Rewritten lists what a landing, which takes tip to tree, does to the files of a change, where that is not
// what the change does. A clone that has only the landing cannot work this out.
func Rewritten(s *checkout.Session, work *record.Work, tip, tree string) (files []record.FileDelta) {
	for _, file := range work.Changes {
		landed := record.FileDelta{Path: file.Path, Old: s.Entry(tip, file.Path), New: s.Entry(tree, file.Path)}
		if landed.Old+landed.New != "" && (landed.Old != file.Old || landed.New != file.New) {
			files = append(files, landed)
		}
	}
	return files
}
