//go:build unix

package gitstore_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stint/stint/gitstore"
)

func newFixture(t *testing.T) fixture {
	f := fixture{T: t, dir: t.TempDir()}
	f.git("init", "--quiet")
	return f.reopened()
}

// script writes a program, and returns its path.
func (f fixture) script(name, text string) string {
	path := filepath.Join(f.dir, name)
	f.must(os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o777))
	return path
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/origin.git"
}

func TestAPushWaitsForASilentHook(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.git("init", "--quiet", "--bare", "origin.git")
	f.script("origin.git/hooks/pre-receive", "sleep 3")
	remote := gitstore.Remote{Name: filepath.Join(f.dir, "origin.git"), Ref: gitstore.Ref, Patience: 2 * time.Second}
	f.must(f.Push(t.Context(), remote, f.write(map[string]string{"a": "1"}), ""))
}

func TestAPushGivesUpOnASilentHost(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	remote := gitstore.Remote{Name: url, Ref: gitstore.Ref, Patience: 100 * time.Millisecond}
	if err := f.Push(t.Context(), remote, f.write(map[string]string{"a": "1"}), ""); !errors.Is(err, gitstore.ErrSilent) {
		t.Errorf("the push ends with %v", err)
	}
}

func TestOnlyACallThatMayPromptRunsAskpass(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	})
	for _, variable := range []string{"GIT_ASKPASS", "SSH_ASKPASS", "GIT_CONFIG_VALUE_0"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
			t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			t.Setenv("GIT_ASKPASS", "")
			f := newFixture(t)
			f.must(os.Unsetenv("GIT_ASKPASS"))
			askpass := f.script("askpass", `touch "$0.ran"; echo word`)
			t.Setenv(variable, askpass)
			if variable == "GIT_CONFIG_VALUE_0" {
				t.Setenv("GIT_CONFIG_COUNT", "1")
				t.Setenv("GIT_CONFIG_KEY_0", "core.askPass")
			}
			for _, prompt := range []bool{false, true} {
				_, failure := f.Fetch(t.Context(), gitstore.Remote{Name: url, Ref: gitstore.Ref, Patience: time.Minute, Prompt: prompt})
				if _, err := os.Stat(askpass + ".ran"); failure == nil || (err == nil) != prompt {
					t.Errorf("with Prompt %v the fetch ends with %v, and the mark of askpass is: %v", prompt, failure, err)
				}
			}
		})
	}
}

func TestTheNegotiationSettingGoesWithTheStore(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	f := newFixture(t)
	f.git("remote", "add", "origin", f.dir)
	for i := range 64 {
		f.write(map[string]string{"a": time.Duration(i).String()})
	}
	setting := func() string { return f.git("config", "--default=none", "fetch.negotiationAlgorithm") }
	during := setting()
	f.must(f.Destroy(func() error { return nil }))
	if after := setting(); during != "skipping" || after != "none" {
		t.Errorf("the setting is %s, and then %s", during, after)
	}
}
