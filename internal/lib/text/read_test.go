package text

import (
	"errors"
	"strings"
	"testing"
)

func TestReadKeepsAllUpToItsLimit(t *testing.T) {
	const limit = 2 * pieceBytes
	for _, size := range []int{0, pieceBytes - 1, pieceBytes, limit} {
		want := strings.Repeat("x", size)
		if got, err := Read(strings.NewReader(want), limit); err != nil || string(got) != want {
			t.Errorf("of %d bytes it read %d: %v", size, len(got), err)
		}
	}
	long := strings.NewReader(strings.Repeat("x", 3*limit))
	if _, err := Read(long, limit); !errors.Is(err, ErrTooLarge) || long.Len() == 0 {
		t.Errorf("past the limit it left %d bytes unread: %v", long.Len(), err)
	}
}
