package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/chromedp/kb"
)

type firefoxTab struct {
	browser *firefox
	id      string
	faults  faultSet
}

func (f *firefox) NewTab(ctx context.Context) (Tab, error) {
	var created struct{ Context string }
	if err := f.call(ctx, "browsingContext.create", object{"type": "tab"}, &created); err != nil {
		return nil, err
	}
	t := &firefoxTab{browser: f, id: created.Context}
	f.tabs.Store(t.id, t)
	return t, nil
}

// call sends a command about this tab.
func (t *firefoxTab) call(ctx context.Context, method string, params object, result any) error {
	params["context"] = t.id
	return t.browser.call(ctx, method, params, result)
}

func (t *firefoxTab) Navigate(ctx context.Context, url string) error {
	return t.call(ctx, "browsingContext.navigate", object{"url": url, "wait": "complete"}, nil)
}

func (t *firefoxTab) Reload(ctx context.Context) error {
	return t.call(ctx, "browsingContext.reload", object{"wait": "complete"}, nil)
}

func (t *firefoxTab) BeforeLoad(ctx context.Context, script string) error {
	params := object{"functionDeclaration": "() => {" + script + "}", "contexts": []string{t.id}}
	return t.browser.call(ctx, "script.addPreloadScript", params, nil)
}

func (t *firefoxTab) Evaluate(ctx context.Context, script string) (string, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	params := object{"expression": script, "target": object{"context": t.id}, "awaitPromise": false}
	if err := t.browser.call(ctx, "script.evaluate", params, &reply); err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil {
		return "", errors.New(reply.ExceptionDetails.Text)
	}
	return reply.Result.Value, nil
}

func (t *firefoxTab) Press(ctx context.Context, key rune) error {
	named := map[string]string{ // as WebDriver spells them
		kb.Backspace: "\ue003", kb.Tab: "\ue004", kb.Enter: "\ue006", kb.Escape: "\ue00c", kb.Delete: "\ue017",
		kb.PageUp: "\ue00e", kb.PageDown: "\ue00f", kb.End: "\ue010", kb.Home: "\ue011",
		kb.ArrowLeft: "\ue012", kb.ArrowUp: "\ue013", kb.ArrowRight: "\ue014", kb.ArrowDown: "\ue015",
	}
	value := cmp.Or(named[string(key)], string(key))
	strokes := []object{{"type": "keyDown", "value": value}, {"type": "keyUp", "value": value}}
	keyboard := object{"type": "key", "id": "keyboard", "actions": strokes}
	return t.call(ctx, "input.performActions", object{"actions": []object{keyboard}}, nil)
}

func (t *firefoxTab) Resize(ctx context.Context, width, height int) error {
	return t.call(ctx, "browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}}, nil)
}

func (t *firefoxTab) Screenshot(ctx context.Context) ([]byte, error) {
	var image struct{ Data []byte }
	err := t.call(ctx, "browsingContext.captureScreenshot", object{}, &image)
	return image.Data, err
}

func (t *firefoxTab) Close() []string {
	t.browser.tabs.Delete(t.id)
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	if err := t.call(ctx, "browsingContext.close", object{}, nil); err != nil {
		t.faults.add(err.Error())
	}
	return t.faults.list()
}
