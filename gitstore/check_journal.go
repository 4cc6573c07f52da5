package gitstore

import (
	"cmp"
	"fmt"
	"slices"
)

// readJournal returns the lines up to the last tip, and how many are damaged. Those name no commit.
func (s *Store) readJournal() (lines []journalLine, damaged int, err error) {
	end, err := s.readJournalEnd()
	data, readErr := s.local.Read(journalFile)
	width := journalWidth(s.repo.hashSize())
	for text := range slices.Chunk(data[:min(end.lines, len(data)/width)*width], width) {
		line, sound := parseJournalLine(text)
		if lines = append(lines, line); !sound {
			damaged++
		}
	}
	return lines, damaged, cmp.Or(err, readErr)
}

// CheckJournal compares the journal with the history, and returns nil if it lists each commit once.
func (s *Store) CheckJournal() error {
	lines, damaged, err := s.readJournal()
	if err != nil || len(lines) == 0 {
		return err
	}
	if damaged > 0 {
		return fmt.Errorf("%d of the %d lines of %s are damaged", damaged, len(lines), s.local.Join(journalFile))
	}
	commits, err := s.Between("", lines[len(lines)-1].commit)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(lines, inOrderOf(lines, commits), func(l journalLine, c *Commit) bool { return l.commit == c.ID }) {
		return fmt.Errorf("%s has %d lines, which are not the %d commits of the history", s.local.Join(journalFile), len(lines), len(commits))
	}
	return nil
}

// RebuildJournal writes the journal again from the history. It keeps the order
// of the sound lines, and with it the numbers of the events.
func (s *Store) RebuildJournal() error {
	return s.locked(func() error {
		old, _, err := s.readJournal()
		if err != nil || len(old) == 0 {
			return err
		}
		commits, err := s.Between("", old[len(old)-1].commit)
		if err != nil {
			return err
		}
		last := journalLine{events: old[len(old)-1].events} // less those of the history, since a reset does not restart the count
		for _, c := range commits {
			last.events -= min(last.events, uint64(s.tally(c).Events))
		}
		lines, tips := make([]journalLine, len(commits)), map[ID]bool{}
		for i, c := range inOrderOf(old, commits) {
			for _, parent := range c.Parents {
				delete(tips, parent)
			}
			last, tips[c.ID] = last.next(c, s.tally(c), typicalObjects), true
			last.tip = len(tips) == 1
			lines[i] = last
		}
		return s.replaceJournal(lines)
	})
}

// inOrderOf sorts a history as a journal lists it. A commit that the journal
// lacks goes just before the first that descends from it.
func inOrderOf(lines []journalLine, commits []*Commit) (ordered []*Commit) {
	left := make(map[ID]*Commit, len(commits))
	for _, c := range commits {
		left[c.ID] = c
	}
	var place func(ID)
	place = func(id ID) {
		if c := left[id]; c != nil {
			delete(left, id)
			for _, parent := range c.Parents {
				place(parent)
			}
			ordered = append(ordered, c)
		}
	}
	for _, line := range lines {
		place(line.commit)
	}
	return ordered
}

func (s *Store) replaceJournal(lines []journalLine) error {
	var text []byte
	for _, line := range lines {
		if line.commit != "" {
			text = append(text, line.encode()...)
		}
	}
	return s.local.Replace(journalFile, text)
}
