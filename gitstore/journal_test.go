package gitstore

import "testing"

// FuzzJournalLine overwrites part of a line, which must then read as it did or as damaged.
func FuzzJournalLine(f *testing.F) {
	f.Add(uint32(7), uint32(1798800000), uint64(AllTopics), true, uint8(0), []byte{})
	f.Add(uint32(0), uint32(0), uint64(0), false, uint8(97), []byte("+"))
	f.Add(uint32(1), uint32(2), uint64(3), true, uint8(60), make([]byte, 50))
	f.Fuzz(func(t *testing.T, events, latest uint32, topics uint64, tip bool, at uint8, damage []byte) {
		const size = hashSize(20)
		line := journalLine{size.object(blobKind, damage).id, uint64(events), int64(latest), Topics(topics), uint64(events) * 7, tip}
		data := []byte(line.encode())
		if read, ok := parseJournalLine(data); !ok || read != line || len(data) != journalWidth(size) || journalTopics(data) != line.topics {
			t.Fatalf("%q reads as %+v, want %+v", data, read, line)
		}
		copy(data[int(at)%len(data):], damage)
		journalTopics(data)
		if read, ok := parseJournalLine(data); ok && read != line {
			t.Errorf("%q passes as %+v", data, read)
		}
	})
}
