package gitstore

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/parallel"
)

// The journal lists every commit in the order in which it reached this clone.
// It fixes the numbers of events, and it remembers acknowledged writes when
// another program rewinds or deletes the ref. Its lines have one width, so any
// of them can be found without reading the others.
//
// It is written after the ref and never synced: whatever a crash takes from its
// end is found again from the ref.
const journalFile = "journal"

// A journalLine describes one commit, with running totals.
type journalLine struct {
	commit ID
	events uint64 // up to and including this commit
	latest int64  // the latest time of any commit so far, in Unix seconds
	topics Topics
	loose  uint64 // the loose objects made so far, roughly
	// tip is set if the commit descends from all before it. The journal ends at
	// its last tip, so a batch of lines counts whole or not at all.
	tip bool
}

func journalWidth(size hashSize) int {
	return 2*int(size) + len(" 000000000000 000000000000 0000000000000000 000000000000 + 00000000\n")
}

func (l journalLine) encode() string {
	mark := '-'
	if l.tip {
		mark = '+'
	}
	text := fmt.Sprintf("%s %012d %012d %016x %012d %c", l.commit, l.events, l.latest, uint64(l.topics), l.loose, mark)
	return fmt.Sprintf("%s %08x\n", text, crc32.ChecksumIEEE([]byte(text)))
}

func parseJournalLine(data []byte) (l journalLine, ok bool) {
	end := len(data) - len(" 00000000\n")
	sum, err := strconv.ParseUint(string(data[end+1:len(data)-1]), 16, 32)
	fields := strings.Split(string(data[:end]), " ")
	if err != nil || uint32(sum) != crc32.ChecksumIEEE(data[:end]) || len(fields) != 6 {
		return l, false
	}
	// The checksum vouches for the fields.
	l.commit, _ = ParseID(fields[0])
	l.events, _ = strconv.ParseUint(fields[1], 10, 64)
	l.latest, _ = strconv.ParseInt(fields[2], 10, 64)
	topics, _ := strconv.ParseUint(fields[3], 16, 64)
	l.loose, _ = strconv.ParseUint(fields[4], 10, 64)
	l.topics = Topics(topics)
	l.tip = fields[5] == "+"
	return l, true
}

// A journalEnd is the last tip of the journal and the number of lines up to it.
type journalEnd struct {
	last  journalLine
	lines int
}

func (s *Store) readJournalEnd() (journalEnd, error) {
	f, err := os.Open(s.local.Join(journalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return journalEnd{}, nil
	}
	if err != nil {
		return journalEnd{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return journalEnd{}, err
	}
	data := make([]byte, journalWidth(s.repo.hashSize()))
	for lines := int(info.Size()) / len(data); lines > 0; lines-- {
		if _, err := f.ReadAt(data, int64((lines-1)*len(data))); err != nil {
			return journalEnd{}, err
		}
		if line, ok := parseJournalLine(data); ok && line.tip {
			return journalEnd{line, lines}, nil
		}
	}
	return journalEnd{}, nil
}

// next returns the line for a commit that arrives after l.
func (l journalLine) next(c *Commit, tally Tally, objects int) journalLine {
	const lastSecond = 999_999_999_999 // that fits its column
	return journalLine{
		commit: c.ID,
		events: l.events + uint64(tally.Events),
		latest: max(l.latest, min(c.At.Unix(), lastSecond)),
		topics: tally.Topics,
		loose:  l.loose + looseWeight(objects),
	}
}

// pendingLines returns the lines that the journal lacks for h.
func (s *Store) pendingLines(h head) []journalLine {
	tallies, _ := parallel.Map(h.unrecorded, func(c *Commit) (Tally, error) { return s.tally(c), nil })
	var lines []journalLine
	last := h.journal.last
	for i, c := range h.unrecorded {
		last = last.next(c, tallies[i], typicalObjects)
		lines = append(lines, last)
	}
	return lines
}

// linesAfter returns the text that brings the journal up to h and then to commit,
// if there is one, and its last line.
func (s *Store) linesAfter(h head, commit *Commit, objects int) (text []byte, last journalLine) {
	lines := append([]journalLine{h.journal.last}, s.pendingLines(h)...)
	if commit != nil {
		lines = append(lines, lines[len(lines)-1].next(commit, s.tally(commit), objects))
	}
	lines[len(lines)-1].tip = true
	for _, line := range lines[1:] {
		text = append(text, line.encode()...)
	}
	return text, lines[len(lines)-1]
}

// record brings the journal up to h and then to commit, if there is one. It
// reports whether it is time to pack. The caller holds the write lock.
func (s *Store) record(h head, commit *Commit, objects int) (packDue bool) {
	text, last := s.linesAfter(h, commit, objects)
	if text == nil {
		return false
	}
	// The ref already holds these commits, so a failure here loses nothing.
	if f, err := s.local.Open(journalFile, os.O_WRONLY); err == nil {
		_, _ = f.WriteAt(text, int64(h.journal.lines*journalWidth(s.repo.hashSize())))
		_ = f.Close()
	}
	if h.journal.lines == 0 {
		_, _ = s.repo.Git().Run(durably("symbolic-ref", logAlias, Ref)...)
	}
	commits := h.journal.lines + len(text)/journalWidth(s.repo.hashSize())
	if commits/negotiationCommits > h.journal.lines/negotiationCommits {
		s.shortenNegotiation()
	}
	return last.loose/looseLimit > h.journal.last.loose/looseLimit
}

// restartJournal replaces the journal by that of an adopted history, which is
// the moment at which the adoption takes effect. The numbers of events go on.
func (s *Store) restartJournal(tx *Tx, commit *Commit, objects int) error {
	_, last := s.linesAfter(tx.head, nil, 0)
	text, _ := s.linesAfter(head{journal: journalEnd{last: last}, unrecorded: tx.arrived}, commit, objects)
	s.noteAbandoned(tx.head.tip)
	_ = os.Remove(s.local.Join(packedFile)) // it names an old commit
	return s.local.Replace(journalFile, text)
}

// journalTopics reads only the topics of a line. If they are damaged they match everything.
func journalTopics(data []byte) Topics {
	end := len(data) - len(" 000000000000 + 00000000\n")
	topics, err := strconv.ParseUint(string(data[end-16:end]), 16, 64)
	if err != nil {
		return AllTopics
	}
	return Topics(topics)
}
