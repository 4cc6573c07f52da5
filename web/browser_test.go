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

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/stint/stint/internal/dev/browser"
)

// All tests share one browser, and take turns in it, since a tab that is not in front does not listen for changes.
var (
	stopBrowser   = func() {}
	sharedBrowser = sync.OnceValues(func() (context.Context, error) {
		ctx, stop, err := browser.Start()
		if err == nil {
			stopBrowser = stop
		}
		return ctx, err
	})
)

// A tab shows a dashboard. Its test fails if a script throws or breaks the content policy.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	t.Helper()
	shared, err := sharedBrowser()
	if errors.Is(err, browser.ErrMissing) && os.Getenv("STINT_TEST_NO_SKIP") == "" {
		t.Skip(err)
	}
	must(t, err)
	ctx, closeTab := chromedp.NewContext(shared)
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)))
	var faults sync.Map
	must(t, chromedp.Listen(ctx, func(event any) {
		if fault := faultIn(event); fault != "" {
			faults.Store(fault, true)
		}
	}))
	t.Cleanup(func() {
		closeTab()
		for fault := range faults.Range {
			t.Errorf("the browser reported: %s", fault)
		}
	})
	return tab{t: t, ctx: ctx}
}

func faultIn(event any) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error()
	case *log.EventEntryAdded:
		if e.Entry.Source == "security" {
			return e.Entry.Text
		}
	}
	return ""
}

// on loads a site's page afresh, with its token if it has one.
func (b tab) on(s site, page string) tab {
	b.t.Helper()
	if s.token() != "" {
		b.do(chromedp.Navigate(s.URL))
		b.isAt("")
		b.visit(page)
		return b
	}
	b.do(chromedp.Navigate(s.origin + "/#/" + page))
	b.isAt(page)
	return b
}

// in returns the tab for a subtest.
func (b tab) in(t *testing.T) tab {
	b.t = t
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, steps...))
}

// await waits until an expression, as a string, is want.
func (b tab) await(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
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
		down := *kb.Encode(key)[0]
		// Sent apart, as chromedp.KeyEvent does it, the text would be typed even where the page prevents that.
		down.Type, down.Text = "keyDown", kb.Keys[key].Text
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, down)
		must(b.t, err)
	}
}

// eval runs a statement once.
func (b tab) eval(statement string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("{"+statement+"}; ''"))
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
		image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b.t, err)
		must(b.t, os.WriteFile(filepath.Join(dir, name+".png"), image, 0o666))
	}
}
