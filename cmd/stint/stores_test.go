package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// TestStoresOfEachFormatOpenWhole reads what earlier versions wrote. A .stream file is
// "git fast-export refs/stint/state" of such a store, and its .replies file has
// pairs of lines: a call, and the data that it gave then. Never change either.
func TestStoresOfEachFormatOpenWhole(t *testing.T) {
	t.Parallel()
	streams, _ := filepath.Glob("testdata/stores/*.stream")
	equal(t, "there are stores", len(streams) > 0, true)
	for _, path := range streams {
		p := newPlace(t)
		p.git("init", "--quiet")
		stream, err := os.Open(path)
		must(t, err)
		load := p.command("git", "fast-import", "--quiet")
		load.Stdin = stream
		must(t, load.Run())
		must(t, stream.Close())

		replies, err := os.ReadFile(strings.TrimSuffix(path, ".stream") + ".replies")
		must(t, err)
		for lines := strings.Split(strings.TrimSpace(string(replies)), "\n"); len(lines) > 0; lines = lines[2:] {
			stillHas(t, lines[0], p.ok(strings.Fields(lines[0])...), gjson.Parse(lines[1]))
		}
		p.ok("task", "next", "--agent", "newcomer")
		p.ok("task", "create", "Written by this version")
		p.ok("doctor")
		p.fsck()
	}
}

// stillHas allows a reply to have gained fields, and nothing else.
func stillHas(t *testing.T, where string, got, want gjson.Result) {
	t.Helper()
	if !want.IsObject() && !want.IsArray() {
		equal(t, where, got.Value(), want.Value())
		return
	}
	if want.IsArray() {
		equal(t, "the length of "+where, len(got.Array()), len(want.Array()))
	}
	want.ForEach(func(key, value gjson.Result) bool {
		stillHas(t, where+"."+key.String(), got.Get(gjson.Escape(key.String())), value)
		return true
	})
}
