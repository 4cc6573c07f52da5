package jsonx

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestExactListsShareNothing(t *testing.T) {
	type item struct {
		Name string   `json:"name"`
		Tags []string `json:"tags"`
		Rank *int     `json:"rank"`
	}
	data := []byte(`[[{"name":"a","tags":["x","y"],"rank":1},{"name":"b"}], [{"tags":["z"],"rank":2}], [{},null], [], null, [{"name":"c"}]]`)
	var got, want [][]item
	if err := ExactLists[item](data, &got); err != nil {
		t.Fatal(err)
	}
	if err := Exact(data, &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
