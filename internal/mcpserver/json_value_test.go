package mcpserver

import (
	"slices"
	"strings"
	"testing"
)

func TestFlagText(t *testing.T) {
	list := jsonValue{raw: []byte(`[ "a\u00e9,b", 9007199254740993, 1.0, 1e3, -0.5, true, false, null, {"a": 1} ]`)}
	var got []string
	for _, item := range list.children() {
		got = append(got, flagText(item))
	}
	want := []string{"aé,b", "9007199254740993", "1", "1000", "-0.5", "true", "false", "", `{"a": 1}`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShrinkKeepsOrderAndValues(t *testing.T) {
	const row = `{"z":null,"<a>":[null,1.50,"\n"]}`
	got, err := shrink([]byte(`{"ok":true,"data":[`+strings.Repeat(row+",", 999)+row+`]}`), "ask again")
	want := `{"ok":true,"data":[` + strings.Repeat(row+",", 399) + row + `],` +
		`"meta":{"truncated":true,"cut":["data: the first 400 of 1000","ask again"]}}`
	if err != nil || got != want {
		t.Errorf("got %.100s … %s, %v", got, got[max(len(got)-120, 0):], err)
	}
}
