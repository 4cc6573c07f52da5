package command

import (
	"os"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/internal/lib/bound"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

const (
	// ReplyBytes is the size of the data in a bounded reply. With the envelope it stays under 16 KB.
	ReplyBytes = 15_000
	// summaryItems is how much of each list a person sees in a summary.
	summaryItems = 5
)

// ImportSummary bounds the result of an import, unless --fields names what is wanted.
// An import cannot be repeated to see the rest, so the whole result is saved in the clone.
func ImportSummary[T any](c *Call, result T) T {
	if len(c.Fields) > 0 {
		return result
	}
	const omissionBytes = 3000
	limits := bound.Limits{Bytes: ReplyBytes - omissionBytes}
	whole, _ := jsonx.Marshal(result) // one that has no JSON fails where it is written
	if c.Format == Tabular {
		limits.Items = summaryItems
	} else if len(whole) <= ReplyBytes {
		return result
	}
	short, cuts := bound.Fit(result, limits)
	if len(cuts) == 0 {
		return result
	}
	var saved string
	if !c.Meta.DryRun {
		var err error
		if saved, err = c.saveSummary(whole); err != nil {
			c.Notice("the summary is whole, since it could not be saved: %v", err)
			return result
		}
	}
	for _, cut := range cuts {
		member, _, _ := strings.Cut(cut.Field, ".")
		omission := insight.Omission{Cut: cut, Command: shellquote.Join("cat", saved)}
		if c.Meta.DryRun {
			omission.Command = "the same command with --fields " + member
		}
		c.Meta.LeftOut = append(c.Meta.LeftOut, omission)
	}
	return short
}

// saveSummary writes a result over the last one, and returns the file's path.
func (c *Call) saveSummary(data []byte) (string, error) {
	repo, err := c.StoreRepo()
	if err != nil {
		return "", err
	}
	path := repo.LocalDir().Join(record.LastImportFile)
	return path, os.WriteFile(path, data, 0o600)
}
