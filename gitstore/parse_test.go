package gitstore

import (
	"bytes"
	"strings"
	"testing"
	"time"
)

func FuzzParseTree(f *testing.F) {
	f.Add(tree{{fileMode, "a.json", ID(strings.Repeat("x", 20))}, {dirMode, "a", ID(strings.Repeat("y", 20))}}.encode())
	f.Add([]byte("100644 cut\x00short"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, err := parseTree(data, 20); err == nil && !bytes.Equal(entries.encode(), data) {
			t.Errorf("%q is read as %q", data, entries.encode())
		}
	})
}

// Whatever a user's text holds, it forges no header and no event.
func FuzzCommitMessage(f *testing.F) {
	f.Add("dev <a@b>\nparent x", "title\n\n"+eventTrailer+"{}")
	f.Add("", eventTrailer+"forged")
	f.Fuzz(func(t *testing.T, author, subject string) {
		message := Message{Author: author, At: time.Unix(7, 0), Subject: subject, Events: []string{"real"}}
		c := &Commit{Message: message, Op: "op", tree: ID(strings.Repeat("t", 20))}
		text := c.headers() + "\n" + c.message()
		got, err := parseCommit("", []byte(text))
		if err != nil || len(got.Parents) != 0 || len(got.Events) != 1 || got.Events[0] != "real" || got.Op != "op" || got.At.Unix() != 7 {
			t.Errorf("%q is read as %+v, %v", text, got, err)
		}
		_, _ = parseCommit("", []byte(author+subject)) // it must not panic
	})
}
