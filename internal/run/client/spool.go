package client

import (
	"bytes"
	"os"
	"sync"
)

const (
	// mostKept is how much of an output, or of one line, is kept, and mostInMemory how much of that in memory.
	mostKept     = 4 << 20
	mostInMemory = 64 << 10
)

// large is the one buffer into which spools are read back, so that many noisy agents take no more memory than one.
var large struct {
	sync.Mutex
	buffer []byte
}

// A spool keeps the end of what is written to it: a little in memory, and more in a temporary file.
type spool struct {
	memory []byte
	// file is a ring of mostKept bytes. It is in use while total is more than mostInMemory.
	file  *os.File
	total int64
}

func (s *spool) write(p []byte) {
	if s.total+int64(len(p)) > mostInMemory {
		if s.total <= mostInMemory {
			s.store(s.memory, 0)
		}
		s.store(p, s.total)
	}
	s.total += int64(len(p))
	s.memory = appendEnd(s.memory, p, mostInMemory)
}

// store writes to the ring. Without a file, only what is in memory is kept.
func (s *spool) store(p []byte, at int64) {
	if s.file == nil && at == 0 {
		if s.file, _ = os.CreateTemp("", "stint-output-"); s.file != nil {
			_ = os.Remove(s.file.Name()) // so that a kill leaves nothing; Windows refuses
		}
	}
	for len(p) > 0 && s.file != nil {
		n, err := s.file.WriteAt(p[:min(len(p), int(mostKept-at%mostKept))], at%mostKept)
		if err != nil {
			s.close()
		}
		p = p[n:]
		at += int64(n)
	}
}

// view lends what is kept to a function, which must not block.
func (s *spool) view(look func(kept []byte)) {
	if s.total <= mostInMemory || s.file == nil {
		look(s.memory)
		return
	}
	large.Lock()
	defer large.Unlock()
	if large.buffer == nil {
		large.buffer = make([]byte, mostKept)
	}
	kept := large.buffer[:min(s.total, mostKept)]
	oldest := (s.total - int64(len(kept))) % mostKept
	n, _ := s.file.ReadAt(kept[:int64(len(kept))-oldest], oldest)
	wrapped, _ := s.file.ReadAt(kept[n:], 0)
	look(kept[:n+wrapped])
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
		s.file = nil
	}
}

// lines adds p to the line in the spool, and lends each line that is complete to a function.
// A line that is too long to keep is left out.
func (s *spool) lines(p []byte, take func(line []byte)) {
	for piece := range bytes.Lines(p) {
		s.write(piece)
		if piece[len(piece)-1] != '\n' {
			return
		}
		if s.total <= mostKept {
			s.view(take)
		}
		s.total = 0
		s.memory = s.memory[:0]
	}
}

// appendEnd appends to a buffer, of which it keeps the last bytes.
func appendEnd(buffer, p []byte, most int) []byte {
	p = p[max(0, len(p)-most):]
	if over := len(buffer) + len(p) - most; over > 0 {
		buffer = append(buffer[:0], buffer[over:]...)
	}
	return append(buffer, p...)
}

// lastLine returns the last line that is not blank.
func lastLine(output []byte) string {
	output = bytes.TrimSpace(output)
	return string(bytes.TrimSpace(output[bytes.LastIndexByte(output, '\n')+1:]))
}
