package importer

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// fuzzReader checks that any input is refused as invalid, or gives items that the rules can account for.
func fuzzReader(f *testing.F, read func([]byte) (*transfer.Backlog, error), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := read(data)
		if err != nil {
			if record.CodeOf(err) != record.Invalid {
				t.Fatalf("%v has the code %s", err, record.CodeOf(err))
			}
			return
		}
		for _, it := range b.Items {
			known := slices.Contains(it.Status.Choices(), string(it.Status))
			if it.Key == "" || !known || it.Priority < -1 || it.Priority > 2 {
				t.Fatalf("%+v", it)
			}
		}
	})
}

func FuzzBeads(f *testing.F) {
	fuzzReader(f, Beads, "", "[1]", "{\"id\":\"a\"}\n{", `{"id":"a","title":"A","status":"hooked","priority":0,"labels":["x"],"created_at":"2025-03-01 10:00",`+
		`"comments":[{"text":"c"}],"dependencies":[{"depends_on_id":"b","type":"parent-child"},"c"]}`)
}

func FuzzGitHub(f *testing.F) {
	fuzzReader(f, GitHub, "[]", `[{"number":1,"title":"A","state":"CLOSED","labels":[{"name":"priority: high"}],"assignees":[{"login":"a"}],`+
		`"url":"https://example.com/o/r/issues/1","blocking":{"nodes":[{"number":2}]},"subIssues":[2]},{"number":2}]`)
}

func FuzzTaskMaster(f *testing.F) {
	fuzzReader(f, TaskMaster, `{"tasks":[{"id":1}]}`, `{"beta":{"tasks":[{"id":1,"status":"done","subtasks":[{"id":1,"dependencies":[2,"1.2"]},{"id":2}]}]}}`)
}

func FuzzBacklogMD(f *testing.F) {
	read := func(data []byte) (*transfer.Backlog, error) {
		return BacklogMD(fstest.MapFS{"tasks/a.md": {Data: data}}, BacklogConfig{})
	}
	fuzzReader(f, read, "---\n---", "---\r\nid: task-1.2\r\nassignee: [@a, @b]\r\ndependencies: 1\r\n---\r\n## Notes\r\n```\r\n## x\r\n",
		"---\nid: T-1\n---\n## Comments\n<!-- COMMENTS:BEGIN -->\nauthor: @a\n---\nhello\n---\n<!-- COMMENTS:END -->\n")
}
