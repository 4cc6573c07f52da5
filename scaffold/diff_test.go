package scaffold

import "testing"

func TestDiffIsUnified(t *testing.T) {
	const middle = "1\n2\n3\n4\n5\n6\n7\n"
	c := &Change{files: map[string]*file{
		"edited": {path: "edited", before: state{exists: true, text: "old\n" + middle + "end"}, after: state{exists: true, text: middle + "end\nnew\n"}},
		"new":    {path: "new", after: state{exists: true, text: "a\n"}},
		"same":   {path: "same", before: state{exists: true, text: "a\n"}, after: state{exists: true, text: "a\n"}},
	}}
	same(t, "the diff", c.Diff(), "--- a/edited\n+++ b/edited\n@@ -1,4 +1,3 @@\n-old\n 1\n 2\n 3\n"+
		"@@ -6,4 +5,5 @@\n 5\n 6\n 7\n-end\n\\ No newline at end of file\n+end\n+new\n"+
		"--- /dev/null\n+++ b/new\n@@ -0,0 +1,1 @@\n+a\n")
}
