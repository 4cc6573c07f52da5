package merge3

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stint/stint/internal/lib/jsonx"
)

func TestLines(t *testing.T) {
	const conflict = "!"
	for _, c := range [][4]string{ // base, ours, theirs and the result, with a letter for a line
		{"abc", "Abc", "abC", "AbC"},
		{"abc", "Abc", "aBc", "ABc"},
		{"abc", "xabc", "abcy", "xabcy"},
		{"abc", "ac", "abcd", "acd"},
		{"abc", "aXcd", "aXc", "aXcd"},
		{"abc", "axbc", "aBc", "axBc"},
		{"abc", "aXc", "aYc", conflict},
		{"abc", "ac", "aBc", conflict},
		{"abc", "abcx", "abcy", conflict},
		{"abcd", "ad", "abxcd", conflict},
		{"", "x", "y", conflict},
	} {
		for i := range 3 {
			c[i] = strings.Join(strings.Split(c[i], ""), "\n")
		}
		for _, sides := range [][2]string{{c[1], c[2]}, {c[2], c[1]}} {
			merged, clean := Lines(c[0], sides[0], sides[1])
			if got := strings.ReplaceAll(merged, "\n", ""); clean && got != c[3] || !clean && (c[3] != conflict || merged != sides[1]) {
				t.Errorf("Lines(%q, %q) = %q, %v; want %s", c[0], sides, merged, clean, c[3])
			}
		}
	}
}

func TestFields(t *testing.T) {
	for _, c := range [][5]string{ // base, ours, theirs, the result and what is lost
		{`{"a":1,"b":1}`, `{"a":2,"b":1}`, `{"a":1,"c":3}`, `{"a":2,"c":3}`, `{}`},
		{`{"a":1}`, `{"a":2}`, `{"a":3}`, `{"a":3}`, `{"a":2}`},
		{`{"s":[1,2,3]}`, `{"s":[2,3,4]}`, `{"s":[1,2,5]}`, `{"s":[2,5,4]}`, `{}`},
		{`{"s":[1]}`, `{}`, `{"s":[1,2]}`, `{"s":[2]}`, `{}`},
		{`{"s":[{"uid":"u","a":1}]}`, `{"s":[{"uid":"u","a":2}]}`, `{"s":[{"uid":"u","a":1,"b":1}]}`, `{"s":[{"uid":"u","a":2,"b":1}]}`, `{}`},
		{`{}`, `{"o":{"a":1}}`, `{"o":{"b":1}}`, `{"o":{"b":1,"a":1}}`, `{}`},
		{`{"prose":"a\nb"}`, `{"prose":"A\nb"}`, `{"prose":"a\nB"}`, `{"prose":"A\nB"}`, `{}`},
		{`{"command":"a\nb"}`, `{"command":"A\nb"}`, `{"command":"a\nB"}`, `{"command":"a\nB"}`, `{"command":"A\nb"}`},
	} {
		var sides [3]jsonx.Object
		for i := range sides {
			if err := sides[i].UnmarshalJSON([]byte(c[i])); err != nil {
				t.Fatal(err)
			}
		}
		if m := Fields(sides[0], sides[1], sides[2], []string{"prose"}); string(m.Result.Raw()) != c[3] || string(m.Lost.Raw()) != c[4] {
			t.Errorf("Fields(%s) = %s, losing %s; want %s", c[:3], m.Result.Raw(), m.Lost.Raw(), c[3:])
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\nb\nc", "A\nb\nc", "a\nb\nC")
	f.Add("", "x\n", "y")
	f.Add("a\r\n\xff\n", "a\r\n", "\n\na\r\n\xff\nz")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		for _, sides := range [][2]string{{ours, base}, {base, ours}, {ours, ours}} {
			if merged, clean := Lines(base, sides[0], sides[1]); !clean || merged != ours {
				t.Errorf("Lines(%q, %q) = %q, %v", base, sides, merged, clean)
			}
		}
		merged, clean := Lines(base, ours, theirs)
		if swapped, swappedClean := Lines(base, theirs, ours); clean != swappedClean || clean && merged != swapped || !clean && merged != theirs {
			t.Errorf("the merge is %q, %v, and with the sides swapped %q, %v", merged, clean, swapped, swappedClean)
		}
		old, kept := strings.Split(base, "\n"), strings.Split(merged, "\n")
		for line := range strings.SplitSeq(ours+"\n"+theirs, "\n") {
			if clean && !slices.Contains(old, line) && !slices.Contains(kept, line) {
				t.Errorf("the new line %q is not in %q", line, merged)
			}
		}
	})
}

func FuzzFields(f *testing.F) {
	f.Add(`{"a":1,"s":[1,2]}`, `{"a":2,"s":[2,3]}`, `{"s":[{"uid":"u"}],"o":{"a":null}}`)
	f.Add(`{"prose":"a\nb"}`, `{"prose":"A\nb"}`, `{"prose":[]}`)
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		var sides [3]jsonx.Object
		for i, text := range []string{base, ours, theirs} {
			var fields map[string]any
			if json.Unmarshal([]byte(text), &fields) != nil || fields == nil {
				return
			}
			sides[i] = jsonx.ObjectOf(fields)
		}
		m := Fields(sides[0], sides[1], sides[2], []string{"prose"})
		if !json.Valid(m.Result.Raw()) {
			t.Fatalf("the result is %s", m.Result.Raw())
		}
		ourChanges, theirChanges := jsonx.Changed(sides[0], sides[1]), jsonx.Changed(sides[0], sides[2])
		for _, name := range jsonx.Changed(m.Result, sides[2]) {
			if !slices.Contains(ourChanges, name) {
				t.Errorf("%s differs from theirs, though ours left it alone", name)
			}
		}
		for _, name := range jsonx.Changed(m.Result, sides[1]) {
			if !slices.Contains(theirChanges, name) {
				t.Errorf("%s differs from ours, though theirs left it alone", name)
			}
		}
	})
}
