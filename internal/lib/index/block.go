package index

import (
	"encoding/binary"
	"sort"
)

// An entry is a key and its value, or the record that the key was deleted.
type entry struct {
	key string
	content
}

type content struct {
	value   string
	deleted bool
}

// A block is sorted entries end to end, then the offset of each, then their
// count. An entry is a 16-bit key length, a deletion flag, the key and the value.
type block string

func (b block) uint32At(at int) int {
	return int(b[at])<<24 | int(b[at+1])<<16 | int(b[at+2])<<8 | int(b[at+3])
}

func (b block) len() int { return b.uint32At(len(b) - 4) }

// offset returns where entry i starts. For i == len it is where the entries end.
func (b block) offset(i int) int {
	count := b.len()
	table := len(b) - 4 - 4*count
	if i == count {
		return table
	}
	return b.uint32At(table + 4*i)
}

func (b block) key(i int) string {
	at := b.offset(i)
	return string(b[at+3:][:int(b[at])<<8|int(b[at+1])])
}

func (b block) entry(i int) entry {
	at := b.offset(i)
	key := b.key(i)
	value := string(b[at+3+len(key) : b.offset(i+1)])
	return entry{key: key, content: content{value: value, deleted: b[at+2] == 1}}
}

// search returns the position of the first key that is not below key.
func (b block) search(key string) int {
	return sort.Search(b.len(), func(i int) bool { return b.key(i) >= key })
}

type blockBuilder struct {
	data, offsets []byte
	lastKey       string
}

func (b *blockBuilder) add(e entry) {
	b.offsets = binary.BigEndian.AppendUint32(b.offsets, uint32(len(b.data)))
	flag := byte(0)
	if e.deleted {
		flag = 1
	}
	b.data = append(binary.BigEndian.AppendUint16(b.data, uint16(len(e.key))), flag)
	b.data = append(append(b.data, e.key...), e.value...)
	b.lastKey = e.key
}

// finish returns the block, which is valid until the next add.
func (b *blockBuilder) finish() []byte {
	data := binary.BigEndian.AppendUint32(append(b.data, b.offsets...), uint32(len(b.offsets)/4))
	b.data = data[:0]
	b.offsets = b.offsets[:0]
	return data
}
