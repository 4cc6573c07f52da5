package selfupdate

import (
	"archive/zip"
	"bytes"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyATagIsARelease(t *testing.T) {
	for version, want := range map[string]bool{
		"v1.2.3": true, "v1.2.3-rc.1": true,
		"": false, "dev": false, "v1.2": false, "v1.2.3-dirty": false, "v1.2.3+dirty": false,
		"v1.2.3-4-gabc1234": false, "v1.2.4-SNAPSHOT-abc": false,
		"v0.0.0-20270102150405-0123456789ab": false, "v1.2.4-0.20270102150405-0123456789ab": false,
	} {
		if got := (Install{Version: version}).IsRelease(); got != want {
			t.Errorf("%q: got %t", version, got)
		}
	}
}

func TestManagerOf(t *testing.T) {
	for path, want := range map[string]string{
		"/opt/homebrew/Cellar/stint/1.0.0/bin/stint":     "Homebrew",
		"/opt/homebrew/Caskroom/stint/1.0.0/stint":       "Homebrew",
		`C:\Users\me\scoop\apps\stint\current\stint.exe`: "Scoop",
		"/srv/apps/stint/stint":                          "",
		"/usr/local/bin/stint":                           "",
	} {
		if got, _ := managerOf(path); got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestFindRelease(t *testing.T) {
	const sums = "\ufeffaa  stint_1.9.0_linux_amd64.tar.gz\r\nbb *stint_1.10.0_linux_amd64.tar.gz\r\n\r\n" +
		"cc  stint_2.0.0_windows_amd64.zip\ndd  stint_../3_linux_amd64.tar.gz"
	for goos, want := range map[string]Release{
		"linux":   {"v1.10.0", "stint_1.10.0_linux_amd64.tar.gz", "bb"},
		"windows": {"v2.0.0", "stint_2.0.0_windows_amd64.zip", "cc"},
		"darwin":  {},
	} {
		if got, err := findRelease([]byte(sums), goos, "amd64"); got != want || (err != nil) != (want == Release{}) {
			t.Errorf("%s: got %v, %v", goos, got, err)
		}
	}
}

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.com": true, "http://127.0.0.1:1": true, "http://[::1]": true,
		"http://example.com": false, "http://127.0.0.1.example.com": false,
	} {
		if parsed, _ := url.Parse(address); isSecure(parsed) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}

func TestWindowsStepsWorkOnAnySystem(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	member, err := files.Create("stint.exe")
	must(err)
	_, err = io.WriteString(member, "new")
	must(err)
	must(files.Close())
	binary, err := Release{archive: "a.zip"}.openBinary(archive.Bytes())
	must(err)

	s := Staged{filepath.Join(t.TempDir(), "stint.exe"), filepath.Join(t.TempDir(), "stint.exe")}
	must(os.WriteFile(s.target, []byte("old"), 0o777))
	if err := renameOverRunning(s.path, s.target); err == nil {
		t.Error("a swap with nothing staged succeeded")
	}
	if got, _ := os.ReadFile(s.target); string(got) != "old" {
		t.Errorf("a failed swap left %q", got)
	}
	must(s.write(binary))
	must(renameOverRunning(s.path, s.target))
	if got, _ := os.ReadFile(s.target); string(got) != "new" {
		t.Errorf("the swap left %q", got)
	}
}
