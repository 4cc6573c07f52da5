package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/stint/stint/internal/dev/browser"
)

// All tests share one browser of each kind, and take turns in it,
// since a tab that is not in front does not listen for changes.
var (
	stopBrowser    = func() {}
	sharedChromium = share(browser.StartChromium)
	sharedFirefox  = share(browser.StartFirefox)
)

func share(start func() (browser.Browser, error)) func() (browser.Browser, error) {
	return sync.OnceValues(func() (browser.Browser, error) {
		started, err := start()
		if stopOthers := stopBrowser; err == nil {
			stopBrowser = func() {
				started.Stop()
				stopOthers()
			}
		}
		return started, err
	})
}

// alsoInFirefox marks a test as a main path: as its first line, it runs it once more, as the subtest "firefox".
// Such a test cannot use [tab.do] or the tab's ctx.
func alsoInFirefox(t *testing.T, test func(*testing.T)) {
	if !inFirefox(t) {
		t.Run("firefox", test)
	}
}

func inFirefox(t *testing.T) bool { return strings.Contains(t.Name()+"/", "/firefox/") }

// A tab shows a dashboard. Its test fails if a script throws or breaks the content policy.
type tab struct {
	t      *testing.T
	driver browser.Tab
	// ctx takes chromedp's own calls. It is nil in Firefox.
	ctx context.Context
}

func newTab(t *testing.T) tab {
	t.Helper()
	b := openTab(t)
	t.Cleanup(func() {
		for _, fault := range b.driver.Close() {
			t.Errorf("the browser reported: %s", fault)
		}
	})
	return b
}

// openTab returns a tab that the caller must close.
func openTab(t *testing.T) tab {
	t.Helper()
	if os.Getenv("STINT_TEST_NO_BROWSER") != "" {
		t.Skip("make test-browser runs it")
	}
	start := sharedChromium
	if inFirefox(t) {
		start = sharedFirefox
	}
	shared, err := start()
	if errors.Is(err, browser.ErrMissing) && os.Getenv("STINT_TEST_NO_SKIP") == "" {
		t.Skip(err)
	}
	must(t, err)
	b := tab{t: t}
	b.drive(func(ctx context.Context) (err error) {
		b.driver, err = shared.NewTab(ctx)
		return err
	})
	if chromium, is := b.driver.(*browser.ChromiumTab); is {
		b.ctx = chromium.Context
	}
	b.resize(1280, 800)
	return b
}

// drive makes a call of the driver, which must succeed in time.
func (b tab) drive(call func(context.Context) error) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	must(b.t, call(ctx))
}

func (b tab) navigate(url string) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error { return b.driver.Navigate(ctx, url) })
}

func (b tab) reload() {
	b.t.Helper()
	b.drive(b.driver.Reload)
}

func (b tab) resize(width, height int) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error { return b.driver.Resize(ctx, width, height) })
}

// beforeLoad has each later page run a script before its own.
func (b tab) beforeLoad(script string) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error { return b.driver.BeforeLoad(ctx, script) })
}

// evaluate returns the value of a script, which must be a string.
func (b tab) evaluate(script string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return b.driver.Evaluate(ctx, script)
}

// on loads a site's page afresh, with its token if it has one.
func (b tab) on(s site, page string) tab {
	b.t.Helper()
	if s.token() != "" {
		b.navigate(s.URL)
		b.isAt("")
		b.visit(page)
		return b
	}
	b.navigate(s.origin + "/#/" + page)
	b.isAt(page)
	return b
}

// in returns the tab for a subtest.
func (b tab) in(t *testing.T) tab {
	b.t = t
	return b
}

// do takes steps of chromedp.
func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if b.ctx == nil {
		b.t.Fatal("do works only in Chromium")
	}
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, steps...))
}

// await waits until an expression, as a string, is want.
func (b tab) await(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		got, err := b.evaluate("String(" + expression + ")")
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			page, _ := b.evaluate("document.body.innerText")
			b.t.Fatalf("%s is %q (%v), want %q. The page shows:\n%s", expression, got, err, want, page)
		}
	}
}

func (b tab) isAt(page string) {
	b.t.Helper()
	b.await("document.getElementById('view').dataset.drawn", "#/"+page)
}

func (b tab) visit(page string) {
	b.t.Helper()
	b.await(fmt.Sprintf("location.hash = %q", "#/"+page), "#/"+page)
	b.isAt(page)
}

// shows waits until the elements that a selector picks have exactly these texts.
func (b tab) shows(selector string, texts ...string) {
	b.t.Helper()
	b.await(fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent.trim()).join(' | ')", selector), strings.Join(texts, " | "))
}

func (b tab) counts(selector string, n int) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprint(n))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q).click()", selector), "undefined")
}

func (b tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		b.drive(func(ctx context.Context) error { return b.driver.Press(ctx, key) })
	}
}

// eval runs a statement once.
func (b tab) eval(statement string) {
	b.t.Helper()
	_, err := b.evaluate("{" + statement + "}; ''")
	must(b.t, err)
}

func (b tab) back() {
	b.t.Helper()
	b.eval("history.back()")
}

// pressButton clicks the first button or link with a label, in what a selector picks.
func (b tab) pressButton(within, label string) {
	b.t.Helper()
	const find = "[...document.querySelectorAll(%q)].find(e => e.textContent.trim() === %q).click()"
	b.await(fmt.Sprintf(find, ":is("+within+") :is(button, a)", label), "undefined")
}

// fill replaces the text of a field, as typing would.
func (b tab) fill(selector, value string) {
	b.t.Helper()
	const set = "(e => (e.focus(), e.value = %q, e.dispatchEvent(new Event('input', {bubbles: true})), " +
		"e.dispatchEvent(new Event('change', {bubbles: true})), 'set'))(document.querySelector(%q))"
	b.await(fmt.Sprintf(set, value, selector), "set")
}

// photograph saves what the tab shows as NAME.png, if STINT_SCREENSHOTS names a directory.
func (b tab) photograph(name string) {
	b.t.Helper()
	if dir := os.Getenv("STINT_SCREENSHOTS"); dir != "" {
		image, err := b.driver.Screenshot(b.t.Context())
		must(b.t, err)
		if inFirefox(b.t) {
			name += "-firefox"
		}
		must(b.t, os.WriteFile(filepath.Join(dir, name+".png"), image, 0o666))
	}
}
