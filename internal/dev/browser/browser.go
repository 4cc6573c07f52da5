// Package browser starts a headless Chromium or Firefox for the dashboard's tests and its
// benchmark. The stint binary does not import it.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/chromedp"
)

// ErrMissing says that there is no browser to start.
var ErrMissing = errors.New("the browser is not on PATH")

// Start returns the context of a Chromium that can reach only 127.0.0.1. Each
// [chromedp.NewContext] of it is a new tab.
func Start() (ctx context.Context, stop func(), err error) {
	program, err := find("STINT_CHROMIUM", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it does not start with one
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("lang", "en-US"),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(allocator) // it ends with the allocator
	if err := chromedp.Do(ctx); err != nil {
		stop()
		return nil, nil, err
	}
	return ctx, stop, nil
}

// find returns the program that a variable names, or else the first of some on PATH.
func find(variable string, names ...string) (string, error) {
	if program := os.Getenv(variable); program != "" {
		return program, nil
	}
	for _, name := range names {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", fmt.Errorf("%w: install %s, or name it in %s", ErrMissing, names[0], variable)
}
