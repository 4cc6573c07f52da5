package client

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestLastObject(t *testing.T) {
	const verdict = `{"verdict":"reject"}`
	pretty := "{\n  \"body\": \"a } and a \\\" and {\\\"x\\\":1}\",\n  \"more\": {\"a\": [{}]}\n}"
	for text, want := range map[string]string{
		"":                                     "",
		"no {object} here {":                   "",
		`{"verdict":"approve"`:                 "",
		"{ }":                                  "{ }",
		`{"verdict":"approve"} no: ` + verdict: verdict,
		"```json\n" + pretty + "\n```\nDone.":  pretty,
		`if x { y("{") ` + verdict + " }":      verdict,
		`{" ` + verdict:                        verdict,
		`{"unclosed": ` + pretty:               pretty,
		verdict + " because of interface{}":    verdict,
		// These would take hours if each brace were scanned to the end.
		strings.Repeat(`{"a":`, 400_000) + "\n!" + verdict: verdict,
		strings.Repeat(`{`, 2_000_000) + verdict:           verdict,
		strings.Repeat(`{"`, 100_000) + "\n" + verdict:     verdict,
	} {
		if got, found := LastObject(text); string(got) != want || found != (want != "") {
			t.Errorf("in %.80q found %.80q, want %q", text, got, want)
		}
	}
}

func FuzzLastObject(f *testing.F) {
	f.Add(`stray {"a": {"b": "}"} and {`)
	f.Fuzz(func(t *testing.T, text string) {
		if object, found := LastObject(text); found && !json.Valid(object) {
			t.Errorf("found %q", object)
		}
		const last = `{"verdict":{"a":1}}`
		if object, _ := LastObject(text + "\n" + last + "."); string(object) != last {
			t.Errorf("found %q", object)
		}
	})
}
