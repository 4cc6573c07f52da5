package command

import (
	"slices"
	"testing"
)

func TestJSONValuesBecomeWhatWouldBeTyped(t *testing.T) {
	args := Args{}
	args.AddJSON(Param{Name: "x"}, []byte(`[ "a\u00e9,b", 9007199254740993, 1.0, 1e3, -0.5, true, false, null, {"a": 1} ]`))
	want := []string{"aé,b", "9007199254740993", "1", "1000", "-0.5", "true", "false", "", `{"a": 1}`}
	if !slices.Equal(args["x"], want) {
		t.Errorf("got %q, want %q", args["x"], want)
	}
}
