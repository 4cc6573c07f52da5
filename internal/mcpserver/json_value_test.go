package mcpserver

import (
	"strings"
	"testing"
)

func TestShrinkKeepsOrderAndValues(t *testing.T) {
	const row = `{"z":null,"<a>":[null,1.50,"\n"]}`
	got, err := shrink([]byte(`{"ok":true,"data":[`+strings.Repeat(row+",", 999)+row+`]}`), "ask again")
	want := `{"ok":true,"data":[` + strings.Repeat(row+",", 399) + row + `],` +
		`"meta":{"truncated":true,"cut":["data: the first 400 of 1000","ask again"]}}`
	if err != nil || got != want {
		t.Errorf("got %.100s … %s, %v", got, got[max(len(got)-120, 0):], err)
	}
}
