package insight

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// isBookkeeping reports whether a string is a time, a random id, a hash or one
// of stint's own words. Search leaves those out, or "done", "2027" and "bad"
// would each match most records.
//
// Both the field's name and the value's form must say so. So a hash in a title
// is searched, and so is a sentence in a field called "status". A change to
// these rules needs a new [textsVersion].
func isBookkeeping(name, value []byte) bool {
	switch string(name) {
	case "uid", "token", "claim_token", "hand_off", "origin", "checkout", "linked_in":
		return isToken(value)
	case "commit", "change", "base", "fork", "head", "tree", "files", "stamp":
		return isHash(value)
	case "branch": // as it is recorded with nearly every claim
		return string(value) == "refs/heads/main" || string(value) == "refs/heads/master"
	case "old", "new", "committed": // a mode and a hash
		mode, hash, _ := bytes.Cut(value, []byte(" "))
		return consistsOf(mode, "01234567") && isHash(hash)
	case "status", "role", "kind", "severity", "verdict", "outcome", "resolved_as", "review", "evidence", "source":
		return enumWords()[string(value)]
	case "at", "defer_until":
		return isTime(value)
	}
	return bytes.HasSuffix(name, []byte("_at")) && isTime(value)
}

// isToken reports whether a value could be from [newToken].
func isToken(value []byte) bool {
	return len(value) == 26 && consistsOf(value, "abcdefghijklmnopqrstuvwxyz234567")
}

// isHash reports whether a value could be an object id, or [Tested.Files].
func isHash(value []byte) bool {
	return slices.Contains([]int{32, 40, 64}, len(value)) && consistsOf(value, "0123456789abcdef")
}

func isTime(value []byte) bool { return new(time.Time).UnmarshalText(value) == nil }

func consistsOf(value []byte, alphabet string) bool { return len(bytes.TrimLeft(value, alphabet)) == 0 }

// enumWords is the set of values that stored enums have.
var enumWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, word := range slices.Concat(
		record.TaskStatus("").Choices(), record.PhaseStatus("").Choices(), record.PlanStatus("").Choices(),
		record.AgentRole("").Choices(),
		record.ReviewPolicy("").Choices(), record.EvidencePolicy("").Choices(), record.NoteKind("").Choices(),
		record.Severity("").Choices(),
		record.Resolution("").Choices(), record.LinkKind("").Choices(), record.GateKind("").Choices(),
		wordsOf(record.Approved, record.Rejected), wordsOf(record.Completed, record.OnlyArchived),
		wordsOf(record.FromFlag, record.FromCheck, record.FromTemplate, record.FromGate, record.FromLand),
		wordsOf(record.FieldClash, record.ClaimClash, record.StatusClash, record.DeletedClash, record.CycleClash,
			record.SlugClash),
	) {
		words[word] = true
	}
	return words
})

func wordsOf[Word ~string](words ...Word) []string {
	return lists.Map(words, func(word Word) string { return string(word) })
}
