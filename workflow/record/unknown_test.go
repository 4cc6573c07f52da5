package record

import (
	"encoding/json"
	"testing"
)

// FuzzRewriteKeepsUnknownFields edits a task that another program has stored.
// The edit must hold, and so must the field that this version does not know.
func FuzzRewriteKeepsUnknownFields(f *testing.F) {
	for _, members := range []string{
		`"title":"old"`, `"TITLE":"old","Status":"todo"`, `"title":"a","title":"b"`, `"capped":false`, `"Capped":true`, `"ſtatus":"todo"`,
		`"links":[{"id":1,"later":[1]}],"labels":null`, `"work":{"commit":"c","later":{}}`, `"later":[{"twice":0,"twice":[]}]`,
	} {
		f.Add(members)
	}
	f.Fuzz(func(t *testing.T, members string) {
		stored := []byte(`{"id":1,` + members + `,"colour":"red"}`)
		var task, again Task
		if json.Unmarshal(stored, &task) != nil {
			return
		}
		task.Title, task.Status, task.Capped = "new", Done, !task.Capped
		data, err := EncodeKeepingUnknown(&task, stored)
		if err != nil {
			t.Fatal(err)
		}
		var fields map[string]json.RawMessage
		if json.Unmarshal(data, &again) != nil || json.Unmarshal(data, &fields) != nil || !SameJSON(&again, &task) || string(fields["colour"]) != `"red"` {
			t.Errorf("%s was rewritten as %s", stored, data)
		}
	})
}
