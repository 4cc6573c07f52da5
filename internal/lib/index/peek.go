package index

// A Peeker looks up many neighbouring keys without keeping the blocks that it reads.
// Over a long run of keys that is much quicker than [Index.Get], since fresh memory costs more than reading.
type Peeker struct {
	index *Index
	held  []heldBlock // by layer
}

// A heldBlock is the block that was last read from a layer, in a buffer that the next one reuses.
type heldBlock struct {
	number int
	block  block
	buffer []byte
}

// Peeker returns a new [Peeker].
func (x *Index) Peeker() *Peeker { return &Peeker{index: x, held: make([]heldBlock, len(x.layers))} }

// Get returns the value of a key, or "". The next call overwrites it, so clone what must last.
func (p *Peeker) Get(key string) string {
	if changed, ok := p.index.changes.Get(key); ok {
		return changed.value
	}
	for i, l := range p.index.layers {
		b := p.held[i].seek(l, key)
		if b == "" {
			continue
		}
		if e := b.entry(b.search(key)); e.key == key {
			return e.value
		}
	}
	return ""
}

// seek returns the block of a layer in which a key would be, or "" if the key is past them all.
func (h *heldBlock) seek(l *layer, key string) block {
	if h.block != "" && h.block.key(0) <= key && key <= h.block.key(h.block.len()-1) {
		return h.block
	}
	number := l.directory.search(key)
	if number == len(l.blocks) {
		return ""
	}
	if h.block == "" || h.number != number {
		b, err := l.readInto(&h.buffer, []byte(l.directory.entry(number).value))
		if err != nil {
			panic(damage{})
		}
		h.number = number
		h.block = b
	}
	return h.block
}
