package trunk

import (
	"fmt"
	"testing"
)

func TestTasks(t *testing.T) {
	reader := NewReader()
	for message, want := range map[string]string{
		"Add it\n\nStint-Task: 12\nStint-Task: 3\n":                              "[3 12]",
		"Add it\r\n\r\nstint-task: #4, 5 stint#6\r\n":                            "[4 5 6]",
		"Squash (#9)\n\n* one\n\nStint-Task: 1\n\n* two\n\n---------\n":          "[1]",
		"Squashed commit of the following:\n\n    one\n\n    Stint-Task: 2\n":    "[2]",
		"Squash\n\n* Stint-Task: 7\n- Closes stint#8":                            "[7 8]",
		"FIXES Stint#1, stint#2 and stint#3; see stint#4":                        "[1 2 3]",
		"Resolved: stint#5 (#77)":                                                "[5]",
		"Closes #12, prefixes stint#1, closes stint#2x":                          "[]",
		"Explain that Stint-Task: 12 is a trailer\n\nStint-Task: 12 or the like": "[]",
		"Revert \"Closes stint#1\"\n\n> Stint-Task: 2\n\nStint-Task: 3":          "[3]",
		"This does not fix stint#8 yet.":                                         "[]",
		"It doesn’t fully\nresolve stint#1, stint#2":                             "[]",
		"Won't fix: stint#1. **Never** closes stint#2":                           "[]",
		"Fixes stint#1 without closing stint#2":                                  "[1]",
		"Do not crash\nCloses stint#3":                                           "[3]",
		"Don't crash, fixes stint#3\n\nNot slow\n\nfixes stint#4":                "[3 4]",
		"Tie the knot and close stint#5":                                         "[5]",
		"Stint-Task: 0\nStint-Task: 99999999999999999999":                        "[]",
	} {
		if got := fmt.Sprint(reader.Tasks(message)); got != want {
			t.Errorf("%q names %s, want %s", message, got, want)
		}
	}
}

func TestAQuotedTitleNamesNoTask(t *testing.T) {
	if ids := NewReader().Tasks("- " + Quote("Fix STINT#5, and close stint#6") + " (task 1)"); len(ids) > 0 {
		t.Errorf("the title names the tasks %v", ids)
	}
}

func TestAQuotedTitleDoesNothingOnTheHost(t *testing.T) {
	for title, want := range map[string]string{
		"Fixes #12":                              "Fixes (#12)",
		"closes: team/app#1, resolved GH-2":      "closes: (team/app#1), resolved (GH-2)",
		"Implement issue #3":                     "Implement issue (#3)",
		"Fix https://example.com/a/b/-/issues/4": "Fix (https://example.com/a/b/-/issues/4)",
		"Honour [Skip CI] and [ci skip]":         "Honour (Skip CI) and (ci skip)",
		"Fix UTF-8 in the prefix #5 [ci]":        "Fix UTF-8 in the prefix #5 [ci]",
	} {
		if got := Quote(title); got != want {
			t.Errorf("%q became %q, want %q", title, got, want)
		}
	}
}
