package audit

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow/record"
)

// clockSlack allows for a committer's clock that is behind.
const clockSlack = 24 * time.Hour

// shippedBefore reports whether a segment brings back a change that has shipped. An approval is for once: what
// brings a change back after its revert is a new change. Here a link or a trailer can only make a commit fail.
func (m *matcher) shippedBefore(c *change, seg segment) bool {
	behind := func(commit string) bool { return !seg.has(commit) && m.s.Reaches(seg.last().Hash, commit) }
	if slices.ContainsFunc(c.heldBy, behind) {
		return true
	}
	if len(seg.starts) == 0 || seg.has(c.landing.Value) {
		return false
	}
	if c.Landed() && len(history.Of(m.s, "", "").MissingLandings([]record.Link{c.landing}, seg.starts)) == 0 {
		return true
	}
	// A copy on a branch from before the arrival brings nothing back, unless the base has dropped the change.
	arrivals := m.arrivalsOf(c)
	return slices.ContainsFunc(arrivals, behind) || len(arrivals) > 0 && !m.holderOf(c)(m.base)
}

// arrivalsOf finds by content the commits that brought a change to the base, since no record tells of a
// change that was merged by hand. Such a commit holds all of it, and none of its parents does.
func (m *matcher) arrivalsOf(c *change) []string {
	if known, found := m.arrivals[c]; found {
		return known
	}
	since := fmt.Sprint("--max-age=", c.Task.CreatedAt.Add(-clockSlack).Unix())
	if fork := m.s.Existing(c.Work.Fork); fork != "" {
		since = "^" + fork
	}
	holds := m.holderOf(c)
	commits := strings.Fields(m.s.Git("--no-replace-objects", "rev-list", since, m.base, "--"))
	m.arrivals[c] = slices.DeleteFunc(commits, func(commit string) bool {
		parents := m.s.ReadCommit(commit).Parents
		return len(parents) == 0 || !holds(commit) || slices.ContainsFunc(parents, holds)
	})
	return m.arrivals[c]
}

// holderOf returns a test of whether a commit has all of a change. It looks into each version of a file once.
func (m *matcher) holderOf(c *change) func(commit string) bool {
	held := map[[2]string]bool{}
	return func(commit string) bool {
		return !slices.ContainsFunc(c.Work.Changes, func(file record.FileDelta) bool {
			version := m.s.Entry(commit, file.Path)
			key := [2]string{file.Path, version}
			if _, known := held[key]; !known {
				held[key] = version == file.New || version != file.Old && m.holds(file, version)
			}
			return !held[key]
		})
	}
}
