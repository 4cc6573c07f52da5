package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/internal/lib/proc"
)

// preferences keep Firefox on loopback: it resolves no name, and sends all else to a proxy of ours that refuses it.
const preferences = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]d);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]d);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("media.peerconnection.enabled", false);
user_pref("intl.locale.requested", "en-US");
user_pref("layout.css.prefers-color-scheme.content-override", 1); // light
`

const startLimit = 2 * time.Minute

type firefox struct {
	*bidi
	// tabs has each open [firefoxTab], by its id.
	tabs sync.Map
	// cleanups undo the start, last first.
	cleanups []func()
}

// StartFirefox starts a Firefox that can reach only 127.0.0.1.
func StartFirefox() (Browser, error) {
	program, err := find("STINT_FIREFOX", "firefox-esr", "firefox")
	if err != nil {
		return nil, err
	}
	f := &firefox{}
	if err := f.start(program); err != nil {
		f.Stop()
		return nil, err
	}
	return f, nil
}

func (f *firefox) Stop() {
	for _, cleanup := range slices.Backward(f.cleanups) {
		cleanup()
	}
}

func (f *firefox) start(program string) error {
	profile, err := f.newProfile()
	if err != nil {
		return err
	}
	address, err := f.launch(program, profile)
	if err != nil {
		return err
	}
	if f.bidi, err = dialBiDi(address, f.logged); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	if err := f.call(ctx, "session.new", object{"capabilities": object{}}, nil); err != nil {
		return err
	}
	return f.call(ctx, "session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
}

func (f *firefox) newProfile() (dir string, err error) {
	if dir, err = os.MkdirTemp("", "stint-firefox"); err != nil {
		return "", err
	}
	proxy := httptest.NewServer(http.NotFoundHandler())
	f.cleanups = append(f.cleanups, proxy.Close, func() { _ = os.RemoveAll(dir) })
	port := proxy.Listener.Addr().(*net.TCPAddr).Port
	return dir, os.WriteFile(filepath.Join(dir, "user.js"), fmt.Appendf(nil, preferences, port), 0o666)
}

// launch returns the address that Firefox says it listens on.
func (f *firefox) launch(program, profile string) (address string, _ error) {
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", bidiOrigin, "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	output, err := cmd.StderrPipe()
	if err != nil {
		return "", err
	}
	family, err := proc.Start(cmd)
	if err != nil {
		return "", err
	}
	end := sync.OnceFunc(func() {
		family.End(time.Second)
		_ = cmd.Wait() // it was ended by a signal
	})
	f.cleanups = append(f.cleanups, end)
	defer time.AfterFunc(startLimit, end).Stop()
	var said []string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return address, nil
		}
		said = append(said, lines.Text())
	}
	return "", errors.New("the browser did not start: " + strings.Join(said, "\n"))
}

// logged takes an entry of a page's log, which is the only event that is subscribed to.
func (f *firefox) logged(params json.RawMessage) {
	var entry struct {
		Level, Text string
		Source      struct{ Context string }
	}
	if json.Unmarshal(params, &entry) != nil || entry.Level != "error" {
		return
	}
	if tab, open := f.tabs.Load(entry.Source.Context); open {
		tab.(*firefoxTab).faults.add(entry.Text)
	}
}
