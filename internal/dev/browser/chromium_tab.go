package browser

import (
	"context"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type chromium struct {
	ctx  context.Context
	stop func()
}

// StartChromium is [Start] behind the interface that Firefox has too.
func StartChromium() (Browser, error) {
	ctx, stop, err := Start()
	return chromium{ctx, stop}, err
}

func (c chromium) Stop() { c.stop() }

// A ChromiumTab is a [Tab] that also takes chromedp's own calls, with its Context.
type ChromiumTab struct {
	Context context.Context
	close   func()
	faults  faultSet
}

func (c chromium) NewTab(context.Context) (Tab, error) {
	t := &ChromiumTab{}
	t.Context, t.close = chromedp.NewContext(c.ctx)
	if err := chromedp.Do(t.Context); err != nil {
		return nil, err
	}
	return t, chromedp.Listen(t.Context, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.faults.add((&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				t.faults.add(e.Entry.Text)
			}
		}
	})
}

// within returns the tab's context, which then also ends with the caller's.
func (t *ChromiumTab) within(caller context.Context) context.Context {
	ctx, cancel := context.WithCancel(t.Context)
	context.AfterFunc(caller, cancel)
	return ctx
}

// Navigate implements [Tab].
func (t *ChromiumTab) Navigate(ctx context.Context, url string) error {
	return chromedp.Do(t.within(ctx), chromedp.Navigate(url))
}

// Reload implements [Tab].
func (t *ChromiumTab) Reload(ctx context.Context) error {
	return chromedp.Do(t.within(ctx), chromedp.Reload())
}

// BeforeLoad implements [Tab].
func (t *ChromiumTab) BeforeLoad(ctx context.Context, script string) error {
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: script}
	_, err := chromedp.Call(t.within(ctx), page.AddScriptToEvaluateOnNewDocument, params)
	return err
}

// Evaluate implements [Tab].
func (t *ChromiumTab) Evaluate(ctx context.Context, script string) (string, error) {
	return chromedp.Run(t.within(ctx), chromedp.Evaluate[string](script))
}

// Press implements [Tab].
func (t *ChromiumTab) Press(ctx context.Context, key rune) error {
	down := *kb.Encode(key)[0]
	// Sent apart, as chromedp.KeyEvent does it, the text would be typed even where the page prevents that.
	down.Type, down.Text = "keyDown", kb.Keys[key].Text
	_, err := chromedp.Call(t.within(ctx), input.DispatchKeyEvent, down)
	return err
}

// Resize implements [Tab].
func (t *ChromiumTab) Resize(ctx context.Context, width, height int) error {
	return chromedp.Do(t.within(ctx), chromedp.EmulateViewport(int64(width), int64(height)))
}

// Screenshot implements [Tab].
func (t *ChromiumTab) Screenshot(ctx context.Context) ([]byte, error) {
	return chromedp.Run(t.within(ctx), chromedp.CaptureScreenshot())
}

// Close implements [Tab].
func (t *ChromiumTab) Close() []string {
	t.close()
	return t.faults.list()
}
