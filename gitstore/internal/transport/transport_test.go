package transport

import (
	"strings"
	"testing"
)

func TestWithoutPassword(t *testing.T) {
	for given, want := range map[string]string{
		"https://dev:secret@host/a.git":       "https://host/a.git",
		"'https://secret@host:8443':":         "'https://host:8443':",
		"https://dev:100%secret@host/a.git":   "https://host/a.git",
		"https://dev:se#c^r?et@host/a.git":    "https://host/a.git",
		"https://dev:se/cr@et@host/a.git":     "https://host/a.git",
		"https://me@example.com:secret@host/": "https://host/",
		"helper::https://dev:secret@host/a":   "helper::https://host/a",
		"ssh://git:secret@host/a.git":         "ssh://git@host/a.git",
		"https://dev:12/secret@host/a.git":    "https://host/a.git",
		"dev:secret@host/a.git":               "dev:***@host/a.git",
		"https:/dev:secret@host/a.git":        "https:***@host/a.git",
		"https://host/a.git?token=secret":     "https://host/a.git?***",
		"'https://dev:secret@host/?secret/':": "'https://host/?***':",
		"https://host/a.git?token=se@cret":    "https://host/a.git?***",
		"https://host:8443/a?token=se@cret":   "***",
		"https://dev:se?c=ret@host/a.git":     "***",
		"/cwd/host/a.git?token=secret":        "/cwd/host/a.git?***",
		"/srv/why?.git":                       "",
		"https://host/a@b.git":                "",
		"ssh://git@host/a.git":                "",
		"git@host:a.git":                      "",
		"https://host:8443/@team/a.git":       "",
		"file:///srv/a@b.git":                 "",
	} {
		if got := WithoutPassword(given); got != want && (want != "" || got != given) {
			t.Errorf("WithoutPassword(%q) = %q, want %q", given, got, want)
		}
	}
}

// FuzzPushOutput checks that only git's own verdict decides, whatever reason the remote gives.
func FuzzPushOutput(f *testing.F) {
	for _, reason := range []string{"stale info", "hook declined", "[rejected]", "a\tb", "https://dev:secret@host", ""} {
		f.Add(reason)
	}
	f.Fuzz(func(t *testing.T, reason string) {
		newFailure(reason, reason, nil).HostSaid()
		for given, want := range map[string]bool{"[rejected]": true, "[remote rejected]": true, "[remote failure]": false} {
			out := "To origin\n!\tabc:refs/stint/state\t" + given + " (" + strings.ReplaceAll(reason, "\n", " ") + ")\nDone\n"
			if told := verdict(out); (told != "") != want || want && !strings.HasPrefix(told, given) {
				t.Errorf("%q reads as %q", out, told)
			}
		}
	})
}
