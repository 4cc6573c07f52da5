package scaffold

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
)

// LockPath is the record of what stint wrote. It is committed with the files.
const LockPath = ".stint/scaffold.lock"

const lockSchema = 2

type lock struct {
	Schema  int      `json:"schema"`
	Targets []Target `json:"targets"`
	// Dirs are the outermost directories that stint made.
	Dirs []string `json:"dirs"`
	// Files has the slots of one file in the order in which they were added.
	Files []record `json:"files"`
}

// A record tells what stint put in one slot, and how to take it out again.
type record struct {
	Path   string   `json:"path"`
	Slot   slotName `json:"slot,omitempty"`
	SHA256 string   `json:"sha256"`
	// Created is set if the file was made for this slot.
	Created bool   `json:"created,omitempty"`
	Fixup   *fixup `json:"mend,omitempty"`
}

// A fixup is an edit that gives the user's file back exactly, once a slot is cut
// out of it. For example, adding a block to a file with no final newline adds
// one, and the fixup removes it. It applies only to the text whose hash is Fits.
type fixup struct {
	Fits string `json:"fits"`
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
}

// fixupFor returns the edit from got to want, or nil if they are the same.
func fixupFor(got, want string) *fixup {
	if got == want {
		return nil
	}
	from, to, end := 0, len(got), len(want)
	for from < min(to, end) && got[from] == want[from] {
		from++
	}
	for min(to, end) > from && got[to-1] == want[end-1] {
		to--
		end--
	}
	return &fixup{Fits: hash(got), From: from, To: to, Text: want[from:end]}
}

func (m *fixup) apply(doc string) string {
	if m == nil || m.Fits != hash(doc) || !slices.IsSorted([]int{0, m.From, m.To, len(doc)}) {
		return doc
	}
	return span{m.From, m.To}.replace(doc, m.Text)
}

func hash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

func parseLock(content string) (l lock, err error) {
	data, err := text.Read(strings.NewReader(content), 16<<20)
	if err == nil {
		err = json.Unmarshal(data, &l)
	}
	unknownTarget := slices.ContainsFunc(l.Targets, func(t Target) bool { return !slices.Contains(Targets(), t) })
	switch {
	case err != nil:
		return l, fmt.Errorf("%w; restore it from git, or delete it", err)
	case l.Schema > lockSchema || unknownTarget:
		return l, errors.New("a newer stint wrote it; upgrade this one")
	}
	return l, nil
}

// guessLock stands in for a lock that was lost. It owns what this stint would
// write for each target whose agents are there.
func guessLock(t tree) (l lock) {
	for _, target := range Targets() {
		if t.has(target.client().agentPath("stint-developer")) {
			l.Targets = append(l.Targets, target)
		}
	}
	for _, p := range render(l.Targets) {
		l.Files = append(l.Files, record{Path: p.path, Slot: p.slot, SHA256: p.hash(), Created: true})
		if dir, _, nested := strings.Cut(p.path, "/"); nested {
			l.Dirs = append(l.Dirs, dir)
		}
	}
	return l
}

// hash returns what the lock records once the piece is in its slot.
func (p piece) hash() string {
	alone, _ := p.slot.slot().put("", p.content)
	held, _ := p.slot.slot().get(alone)
	return hash(held)
}

func (l lock) String() string {
	data, _ := jsonx.Indented(l) // it holds only strings and numbers
	return string(data)
}
