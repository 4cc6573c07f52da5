package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stint/stint/internal/app"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	for name, part := range parts(app.Table()) {
		page, err := os.ReadFile("../../../docs/reference/" + name)
		if err != nil {
			t.Fatal(err)
		}
		want, err := fill(string(page), part)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(string(page), want); diff != "" {
			t.Errorf("%s is out of date; run make docs:\n%s", name, diff)
		}
	}
}
