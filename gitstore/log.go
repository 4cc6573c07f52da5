package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"sort"
	"strings"
	"time"
)

// Topics is a small Bloom filter of what a commit is about. It lets a search of
// the history skip most commits unread.
type Topics uint64

// AllTopics matches every search.
const AllTopics = ^Topics(0)

// Topic returns the filter for one name. Combine filters with |.
func Topic(name string) (t Topics) {
	h := fnv.New64a()
	h.Write([]byte(name))
	sum := h.Sum64() * 0x9e3779b97f4a7c15 // FNV alone mixes its last bytes poorly
	for range 5 {
		t |= 1 << (sum >> 58)
		sum <<= 6
	}
	return t
}

// MayHave reports false only if none of the commit's topics is want.
func (t Topics) MayHave(want Topics) bool { return t&want == want }

// A Tally is what the journal keeps of a commit's events.
type Tally struct {
	Events int
	Topics Topics
}

// An Arrival is a commit's place in a [Log]. Its events have the numbers after
// Before, up to and including Through.
type Arrival struct {
	Commit          ID
	Before, Through uint64
	Topics          Topics
}

// A Log lists the commits in the order in which they reached this clone. That
// order only ever grows at its end, even when a merge brings older commits.
type Log struct {
	file     *os.File
	path     string
	width    int
	recorded int
	pending  []journalLine
	store    *Store

	// window holds the lines from windowStart on, as last read.
	window      []byte
	windowStart int
}

// Log returns the history as it is now. Close it after use.
func (s *Store) Log() (*Log, error) {
	h, err := s.readHead()
	if err != nil {
		return nil, err
	}
	log := &Log{
		path:     s.local.Join(journalFile),
		width:    journalWidth(s.repo.hashSize()),
		recorded: h.journal.lines,
		pending:  s.pendingLines(h),
		store:    s,
	}
	log.file, err = os.Open(log.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return log, nil
}

// Close releases the log's file.
func (l *Log) Close() {
	if l.file != nil {
		_ = l.file.Close()
	}
}

// Len returns the number of commits.
func (l *Log) Len() int { return l.recorded + len(l.pending) }

// At returns the commit at a position, counted from zero.
func (l *Log) At(position int) (Arrival, error) {
	line, err := l.line(position)
	if err != nil {
		return Arrival{}, err
	}
	before, err := l.eventsBefore(position, line)
	return Arrival{Commit: line.commit, Before: before, Through: line.events, Topics: line.topics}, err
}

// eventsBefore returns the number of the last event before those of a line.
func (l *Log) eventsBefore(position int, line journalLine) (uint64, error) {
	if position > 0 {
		previous, err := l.line(position - 1)
		return previous.events, err
	}
	// After [Tx.Adopt], the first event is not number one.
	first, err := l.store.Commit(line.commit)
	if err != nil {
		return 0, err
	}
	return line.events - uint64(l.store.tally(first).Events), nil
}

// Commit reads the commit at a position.
func (l *Log) Commit(position int) (*Commit, error) {
	line, err := l.line(position)
	if err != nil {
		return nil, err
	}
	return l.store.Commit(line.commit)
}

// Concerns reports whether the commit at a position may have a topic. It is
// much cheaper than [Log.At].
func (l *Log) Concerns(position int, topic Topics) bool {
	if position >= l.recorded {
		return l.pending[position-l.recorded].topics.MayHave(topic)
	}
	data, err := l.raw(position)
	return err != nil || journalTopics(data).MayHave(topic)
}

// After returns the position of the first commit with an event numbered above event.
func (l *Log) After(event uint64) (int, error) {
	return l.search(func(line journalLine) bool { return line.events > event })
}

// From returns the position of the first commit made in or after the second of
// t. Later positions may hold older commits, which a merge brought.
func (l *Log) From(t time.Time) (int, error) {
	return l.search(func(line journalLine) bool { return line.latest >= t.Unix() })
}

func (l *Log) search(reached func(journalLine) bool) (position int, err error) {
	position = sort.Search(l.Len(), func(i int) bool {
		line, lineErr := l.line(i)
		if err == nil {
			err = lineErr
		}
		return reached(line)
	})
	return position, err
}

// Find returns the position of the latest commit whose name starts with prefix, or -1.
func (l *Log) Find(prefix string) (int, error) {
	for position := l.Len() - 1; position >= 0; position-- {
		if position >= l.recorded {
			if strings.HasPrefix(l.pending[position-l.recorded].commit.String(), prefix) {
				return position, nil
			}
		} else if data, err := l.raw(position); err != nil || bytes.HasPrefix(data, []byte(prefix)) {
			return position, err
		}
	}
	return -1, nil
}

func (l *Log) line(position int) (journalLine, error) {
	if position >= l.recorded {
		return l.pending[position-l.recorded], nil
	}
	data, err := l.raw(position)
	if err != nil {
		return journalLine{}, err
	}
	line, ok := parseJournalLine(data)
	if !ok {
		return line, fmt.Errorf("line %d of %s is damaged; remove the file and it is rebuilt from the history",
			position+1, l.path)
	}
	return line, nil
}

func (l *Log) raw(position int) ([]byte, error) {
	const windowLines = 128
	start := position / windowLines * windowLines
	if l.window == nil || start != l.windowStart {
		if l.window == nil {
			l.window = make([]byte, windowLines*l.width)
		}
		l.windowStart = start
		size := min(windowLines, l.recorded-start) * l.width
		if _, err := l.file.ReadAt(l.window[:size], int64(start*l.width)); err != nil {
			l.window = nil
			return nil, err
		}
	}
	return l.window[(position-l.windowStart)*l.width:][:l.width], nil
}
