package record

import (
	"testing"
)

func TestScopeOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"internal/scaffold", "internal/scaffold/sub", true},
		{"internal/scaffold", "internal/scaffolding", false},
		{"./a/b/", "a//b/../b/c", true},
		{".", "a", true},
		{"/", "a", true},
		{"src/*.go", "src/a.go", true},
		{"src/*.go", "src/a.md", false},
		{"src/*.go", "src", true},
		{"src/*.go", "src/a*", true},
		{"src/*/a", "src/x/b", false},
		{"src/**/*.go", "src/deep/er", true},
		{"src/**", "docs/**", false},
		{"**/*.md", "src", true},
		{"src/{a,b}", "src/b/c", true},
		{"src/{a,b}", "src/c", false},
		{"{a/b,c}/d", "c/d", true},
		{"Docs/README.md", "docs/*.MD", true},
		{"[!A-Z]", "a", true},
		{"caf\u00e9", "cafe\u0301/menu", true},
		{"app/[id]/page.tsx", "app/[id]", true},
	} {
		if tokensOverlap(c.a, c.b) != c.want || tokensOverlap(c.b, c.a) != c.want {
			t.Errorf("overlap of %q and %q is not %v", c.a, c.b, c.want)
		}
	}
}

func TestAScopeHoldsAFileInEitherUnicodeForm(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	if !InScope([]string{composed}, decomposed+"/menu") || !InScope([]string{decomposed + "/*"}, composed+"/menu") {
		t.Error("it is out of scope")
	}
}

// Two scopes that hold one file must overlap, or two agents could be sent to edit it.
func FuzzScopeOverlap(f *testing.F) {
	f.Add("src/**/*.go", "src/{a,b}", "src/a/x.go")
	f.Add("a[/]b", "a/b", "a/b")
	f.Add(`a\*`, `?\*`, "a*")
	f.Fuzz(func(t *testing.T, a, b, file string) {
		var faults Faults
		faults.scope([]string{a, b, file})
		if faults == nil && file == CleanScope(file) && InScope([]string{a}, file) && InScope([]string{b}, file) && !tokensOverlap(a, b) {
			t.Errorf("%q and %q both hold %q", a, b, file)
		}
	})
}
