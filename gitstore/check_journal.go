package gitstore

import (
	"fmt"
	"slices"
)

// readJournal returns the lines up to the last tip, and how many of them are
// damaged. A damaged line is returned as the zero line.
func (s *Store) readJournal() (lines []journalLine, damaged int, err error) {
	end, err := s.readJournalEnd()
	if err != nil {
		return nil, 0, err
	}
	data, err := s.local.Read(journalFile)
	width := journalWidth(s.repo.hashSize())
	for text := range slices.Chunk(data[:min(end.lines, len(data)/width)*width], width) {
		line, sound := parseJournalLine(text)
		lines = append(lines, line)
		if !sound {
			damaged++
		}
	}
	return lines, damaged, err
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
	sameCommit := func(l journalLine, c *Commit) bool { return l.commit == c.ID }
	if !slices.EqualFunc(lines, inOrderOf(lines, commits), sameCommit) {
		return fmt.Errorf("%s has %d lines, which are not the %d commits of the history",
			s.local.Join(journalFile), len(lines), len(commits))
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
		// Event numbers go on after a reset, so the first need not be 1. Count back from the last.
		last := journalLine{events: old[len(old)-1].events}
		for _, c := range commits {
			last.events -= min(last.events, uint64(s.tally(c).Events))
		}
		lines := make([]journalLine, len(commits))
		tips := map[ID]bool{}
		for i, c := range inOrderOf(old, commits) {
			for _, parent := range c.Parents {
				delete(tips, parent)
			}
			tips[c.ID] = true
			last = last.next(c, s.tally(c), typicalObjects)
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
