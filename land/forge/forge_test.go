package forge

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParseAddress(t *testing.T) {
	for remote, want := range map[string]Address{
		"git@GitHub.com:team/app.git":                  {Host: "github.com", Path: "team/app"},
		"ssh://git@example.com:2222/group/sub/app":     {Host: "example.com", Path: "group/sub/app"},
		"https://me:pw@example.com:8443/team/app.git/": {Host: "example.com", Port: "8443", Path: "team/app"},
		"/srv/team/app.git":                            {},
		"../a:b/app":                                   {},
		"C:/team/app":                                  {},
		"file:///srv/team/app":                         {},
		"example.com:app":                              {},
		"-x:team/app":                                  {},
	} {
		got, hosted := ParseAddress(remote)
		if hosted != (want != Address{}) || hosted && got != want {
			t.Errorf("%s is %+v, %t", remote, got, hosted)
		}
	}
}

func TestHostsDoNotActOnText(t *testing.T) {
	for text, want := range map[string]string{
		"ask @all":                            "ask @_all",
		"#1#2, fixes a/b#3, !4 and gh-5":      "#_1#_2, fixes a/b#_3, !_4 and gh-_5",
		"closes https://h.test/a/b/issues/12": "closes https://h.test/a/b/issues/_12",
		"a/b\n/merge\n  /close":               "a/b\n_/merge\n  _/close",
		"[skip ci] [ci]":                      "[_skip ci] [ci]",
		"# Proof&#10;":                        "# Proof&#10;",
	} {
		if got := strings.ReplaceAll(inert(text), joiner, "_"); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestBodyIsCutAndKeepsWhatPeopleWrote(t *testing.T) {
	proof := strings.Repeat("- ünï\n", 20_000)
	body := Body("Mine, for @ada.\n\n"+Body("", "old"), proof)
	if len(body) > longestBody || !utf8.ValidString(body) || !strings.HasSuffix(body, "\n- ünï") {
		t.Errorf("it has %d bytes, and ends in %q", len(body), body[len(body)-20:])
	}
	if !strings.HasPrefix(body, "Mine, for @ada.\n\n"+marker+"\n\n"+cutNote) {
		t.Errorf("it starts with %.200q", body)
	}
	if Body(body, proof) != body {
		t.Error("the same proof changes it again")
	}
}
