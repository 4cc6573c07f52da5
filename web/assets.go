package web

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"hash/crc32"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

//go:embed assets
var assets embed.FS

// serveAsset sends a file of the page. A browser asks again on each visit, so it never mixes two versions.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		writeEnvelope(w, command.Failure(record.NotFound.Errorf("there is nothing at %s", r.URL.Path), nil))
		return
	}
	w.Header().Set("Content-Type", contentType(name))
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%08x"`, crc32.ChecksumIEEE(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// contentType does not ask the system: some Windows machines call scripts plain text, and browsers then refuse them.
func contentType(name string) string {
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	return types[path.Ext(name)] + "; charset=utf-8"
}
