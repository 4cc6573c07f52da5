package doctest_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stint/stint/internal/dev/doctest"
)

func TestAGuideBecomesSteps(t *testing.T) {
	page := "```text title=a.txt\nhi\n```\n\n```sh\nnot run\n```\n\n<!-- meanwhile: it rains -->\n\n" +
		"```console\n$ cd \\\n.\n$ cat a.txt\nhi\n```\n"
	want := []doctest.Step{
		{Command: "printf %s 'hi\n' >a.txt"},
		{Meanwhile: "it rains"},
		{Command: "cd ."},
		{Command: "cat a.txt", Shown: "hi\n"},
	}
	if diff := cmp.Diff(want, doctest.Steps(page)); diff != "" {
		t.Error(diff)
	}
}

func TestShownOutputMustBeTheRealOne(t *testing.T) {
	const output = "09:15:02 task 1:  landed as 3f2a9c1d07 in 12ms\n\ndone (2)\n"
	for shown, want := range map[string]bool{
		"14:00:00 task 1: landed as a407a65ecf in 1.5s\ndone (2)\n": true,
		"… task 1: landed …\n…\n":                                   true,
		"…\n…\ndone (2)\n…\n":                                       true,
		"… task 2: landed …\n…\n":                                   false,
		"… task 1: …\n":                                             false,
		"done (2)\n":                                                false,
		"…\ndone (.)\n":                                             false,
		"":                                                          false,
	} {
		if got := (doctest.Step{Shown: shown}).Shows(output); got != want {
			t.Errorf("%q: got %t", shown, got)
		}
	}
}
