package selfupdate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"runtime"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const (
	checksumsFile = "checksums.txt"
	maxDownload   = 256 << 20
)

// A Source is the URL of a folder with the latest release's files. The names in
// its checksums.txt give the version, so any static host will do.
type Source string

// A Release is one version's archive for one platform.
type Release struct {
	Version string // its tag
	archive string
	sha256  string
}

// Latest finds the release for this platform.
func (s Source) Latest(ctx context.Context) (Release, error) {
	data, err := s.fetch(ctx, checksumsFile, 30*time.Second)
	if err != nil {
		return Release{}, err
	}
	return findRelease(data, runtime.GOOS, runtime.GOARCH)
}

func findRelease(checksums []byte, goos, goarch string) (latest Release, _ error) {
	checksums, err := text.Read(bytes.NewReader(checksums), maxDownload)
	if err != nil {
		return latest, record.Invalid.Errorf("cannot read %s: %w", checksumsFile, err)
	}
	suffix := "_" + goos + "_" + goarch + ".tar.gz"
	if goos == "windows" {
		suffix = "_" + goos + "_" + goarch + ".zip"
	}
	for line := range strings.Lines(string(checksums)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		name = strings.TrimLeft(name, " *") // sha256sum marks a binary file with *
		version := "v" + strings.TrimSuffix(strings.TrimPrefix(name, "stint_"), suffix)
		if name == "stint_"+version[1:]+suffix && semver.Compare(version, latest.Version) > 0 {
			latest = Release{version, name, sum}
		}
	}
	if latest.Version == "" {
		return latest, record.NotFound.Errorf("the release's %s lists no archive for %s/%s", checksumsFile, goos, goarch).
			WithHint("build stint from source, then run stint upgrade --scaffold-only")
	}
	return latest, nil
}

// download fetches a release's archive, and verifies its checksum.
func (s Source) download(ctx context.Context, r Release) ([]byte, error) {
	data, err := s.fetch(ctx, r.archive, 10*time.Minute)
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(data); !strings.EqualFold(hex.EncodeToString(sum[:]), r.sha256) {
		return nil, record.Invalid.Errorf("%s has the checksum %x, and %s says %s",
			r.archive, sum, checksumsFile, text.Cut(r.sha256, 64)).
			WithHint("nothing was changed; try again, and if it repeats tell whoever publishes stint")
	}
	return data, nil
}

func (s Source) fetch(ctx context.Context, name string, limit time.Duration) ([]byte, error) {
	data, err := get(ctx, strings.TrimSuffix(string(s), "/")+"/"+name, limit)
	if err != nil {
		return nil, record.Unavailable.Errorf("cannot download %s: %w", name, err).
			WithHint("nothing was changed; try again")
	}
	return data, nil
}

func get(ctx context.Context, address string, limit time.Duration) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: secureTransport{http.DefaultTransport}, Timeout: limit}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxDownload))
}

// secureTransport refuses plain HTTP off this machine, after a redirect too: the
// checksums come the same way as the archive, and are worth only as much.
type secureTransport struct{ next http.RoundTripper }

// RoundTrip implements [http.RoundTripper].
func (t secureTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isSecure(request.URL) {
		return nil, errors.New("a release must come over https")
	}
	return t.next.RoundTrip(request)
}

func isSecure(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	return address.Scheme == "https" || ip.IsLoopback() || address.Hostname() == "localhost"
}
