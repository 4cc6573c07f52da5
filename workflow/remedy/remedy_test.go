package remedy_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/web"
	"github.com/stint/stint/workflow/remedy"
)

func TestEveryActionIsACommand(t *testing.T) {
	table := append(all.Commands(), web.Command())
	for _, r := range remedy.Examples() {
		call, _ := r.Call()
		cmd := command.Find(table, call.Path)
		if cmd == nil {
			t.Errorf("action %d: there is no command %q", r.Action(), call.Path)
			continue
		}
		params := cmd.Params()
		for _, a := range call.Args {
			at := slices.IndexFunc(params, func(p command.Param) bool { return p.Name == a.Name })
			if at < 0 {
				t.Errorf("%s: %s has no parameter %q", r, cmd.Usage(), a.Name)
				continue
			}
			p := params[at]
			if a.Positional && !p.Positional || !a.Positional && !p.Flag || a.Switch != (p.Type == command.Boolean) {
				t.Errorf("%s: %+v does not fit %+v", r, a, p)
			}
		}
	}
}

func TestJSONIsTheCommandLine(t *testing.T) {
	const id int64 = 7
	for want, r := range map[string]remedy.Remedy{
		"":                   {},
		"stint task claim 7": remedy.ClaimTask(id),
		"stint task attest 7 --gate 2 --evidence TEXT":  remedy.AttestTask(id, 2),
		"stint task show 7 --bare":                      remedy.ShowTask(id),
		`stint task update 7 --defer-until ""`:          remedy.ClearDeferral(id),
		`stint task update 7 --changelog "fixed: TEXT"`: remedy.AddChangelogLine(id),
		"git fetch, or stint sync":                      remedy.Advice("git fetch, or %s", remedy.Sync()),
	} {
		encoded, err := json.Marshal(r)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if err := json.Unmarshal(encoded, &got); err != nil || got != want {
			t.Errorf("got %s, want %q: %v", encoded, want, err)
		}
	}
}

func TestACallNamesItsRemedy(t *testing.T) {
	for _, r := range remedy.Examples() {
		call, _ := r.Call()
		if found, _ := remedy.OfCall(call); found.String() != r.String() {
			t.Errorf("the call of %q gives %q", r, found)
		}
	}
	if found, ok := remedy.OfCall(remedy.Call{}); ok {
		t.Errorf("no call gives %q", found)
	}
}
