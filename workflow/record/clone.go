package record

import (
	"slices"
)

// HighestID is the last integer that every reader of JSON keeps exact.
const HighestID = 1<<53 - 1

// Random reports whether the range was picked at random, without asking the other clones.
func (r IDRange) Random() bool { return r.First > FirstRandomBlock*IDBlockSize }

// Unused returns the range to take the next id from, or nil. Small ids come first.
func (c *Clone) Unused(kind string) (best *IDRange) {
	for i := range c.IDs[kind] {
		if r := &c.IDs[kind][i]; r.Next <= r.Last && (best == nil || best.Random() && !r.Random()) {
			best = r
		}
	}
	return best
}

// Where clones are recorded, and how they share out the ids.
const (
	ClonesDir    = "clones"
	IdentityFile = "clone"
	// ReservedFile is this clone's record as its last draft left it.
	ReservedFile = "reserved.json"

	// A clone's first block has FirstBlockSize ids. Each later one doubles what it has, up to IDBlockSize.
	FirstBlockSize = 50
	IDBlockSize    = 1000
	// A clone that cannot agree on a block with the others picks one at random
	// from the RandomBlocks that start at FirstRandomBlock.
	FirstRandomBlock = 1_000_000_000 / IDBlockSize
	RandomBlocks     = 1_000_000_000
)

// IDKinds lists what is numbered.
var IDKinds = []string{"plan", "phase", "task", "note", "link", "artifact"}

// A Clone records the ids that one clone may give out. Only that clone writes
// it, so clones create records without meeting.
type Clone struct {
	Token string `json:"token"`
	// IDs holds, for each kind, the ranges that the clone owns in the order of their use.
	IDs map[string][]IDRange `json:"ids"`
}

// An IDRange is one or more blocks of ids, from First to Last. Next is its first unused id.
type IDRange struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	Next  int64 `json:"next"`
}

// IDBlock returns the n-th block of full size, counted from zero, with none of them used.
func IDBlock(n int64) IDRange {
	return IDRange{First: n*IDBlockSize + 1, Last: (n + 1) * IDBlockSize, Next: n*IDBlockSize + 1}
}

// ClonePath returns where the record of the clone with a token is stored.
func ClonePath(token string) string { return ClonesDir + "/" + token + ".json" }

// StorePath implements [Record].
func (c *Clone) StorePath() string { return ClonePath(c.Token) }

// Faults implements [Record].
func (c *Clone) Faults() (f Faults) {
	if c.IDs == nil {
		f.Add("ids", "must be given")
	}
	for kind, ranges := range c.IDs {
		if slices.ContainsFunc(ranges, func(r IDRange) bool {
			return r.First < 1 || r.Next < r.First || r.Next > r.Last+1 || r.Last > 2*HighestID
		}) {
			f.Add("ids."+kind, "holds a range that is out of order")
		}
	}
	return f
}

// RangeFrom returns the clone's range of a kind that starts at first, or nil.
func (c *Clone) RangeFrom(kind string, first int64) *IDRange {
	if i := slices.IndexFunc(c.IDs[kind], func(r IDRange) bool { return r.First == first }); i >= 0 {
		return &c.IDs[kind][i]
	}
	return nil
}

// UseUp marks all the clone's ids as given out.
func (c *Clone) UseUp() {
	for _, ranges := range c.IDs {
		for i := range ranges {
			ranges[i].Next = ranges[i].Last + 1
		}
	}
}

// Stock counts the ids of a kind that a clone has agreed on with the others, and those of them that are unused.
func (c *Clone) Stock(kind string) (owned, spare int64) {
	for _, r := range c.IDs[kind] {
		if !r.Random() {
			owned += r.Last + 1 - r.First
			spare += r.Last + 1 - r.Next
		}
	}
	return owned, spare
}
