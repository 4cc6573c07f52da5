package web

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// accessiblePages are those of [shop] that TestAccessibility checks.
var accessiblePages = []string{
	"overview", "plans", "plan/shop", "plan/shop/changes", "phase/2", "board", "tasks", "task/2", "task/2/diff", "runs",
	"graph?task=3&finished=true", "timeline?limit=4", "burnup?at=30m", "search?q=cart",
	"match/plan/1?q=refunds", "note/2", "artifact/1", "task/2/history", "nowhere",
}

func TestAccessibility(t *testing.T) {
	b := newTab(t)
	b.loadAxe() // to skip before the work
	b = b.on(shop(t).serveWritable(), "plans")
	for _, width := range []int64{1280, 390} {
		b.do(chromedp.EmulateViewport(width, 800))
		for _, page := range accessiblePages {
			name := fmt.Sprint(strings.NewReplacer("/", "-", "?", "-").Replace(page), "-", width)
			t.Run(name, func(t *testing.T) {
				b := b.in(t)
				b.visit(page)
				b.await("document.title.includes('Error ·')", fmt.Sprint(page == "nowhere"))
				b.fitsTheWidth()
				b.isAccessible()
				b.photograph(name)
			})
		}
	}
	b.press("?")
	b.counts("dialog[open]", 1)
	b.isAccessible()

	b.eval("document.querySelector('#keys button').textContent = ''")
	equal(t, "the faults of a button without a name", len(b.accessibilityFaults()), 1)
}

func TestTheHeaderFitsAnyWidth(t *testing.T) {
	p := agedProjectCalled(t, "A project with a name that goes on and on")
	p.plan(twoTasks)
	p.as("dev").handOff("1")
	b := newTab(t).on(p.serve(), "plans")
	b.counts("#nav .count", 1)
	for _, width := range []int64{320, 390, 561, 768, 1001, 1201, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.fitsTheWidth()
		for _, part := range []string{".brand img", "#nav a:first-child", "#nav a:last-child", "#search input", "#theme"} {
			b.inView(part)
		}
	}
}

func (b tab) fitsTheWidth() {
	b.t.Helper()
	b.await("document.documentElement.scrollWidth <= document.documentElement.clientWidth", "true")
}

// loadAxe puts axe-core in the page, unless it is there. Without axe-core it skips the test.
func (b tab) loadAxe() {
	b.t.Helper()
	loaded, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("'axe' in window"))
	must(b.t, err)
	if loaded {
		return
	}
	source, err := os.ReadFile("node_modules/axe-core/axe.min.js")
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("STINT_TEST_NO_SKIP") == "" {
		b.t.Skip("axe-core is not installed: make web/node_modules")
	}
	must(b.t, err)
	b.eval(string(source) + "\n")
}

// isAccessible fails the test for each serious or critical fault that axe-core finds in the page, in either theme.
func (b tab) isAccessible() {
	b.t.Helper()
	for _, fault := range b.accessibilityFaults() {
		b.t.Error(fault)
	}
}

func (b tab) accessibilityFaults() []string {
	b.t.Helper()
	b.loadAxe()
	// A theme changes only colours, so the second needs only their rules.
	const audit = `(async () => {
		const faults = [];
		for (const [theme, runOnly] of [['dark'], ['light', ['color-contrast', 'link-in-text-block']]]) {
			document.documentElement.dataset.theme = theme;
			await Promise.allSettled(document.getAnimations().filter(a => a instanceof CSSTransition).map(a => a.finished));
			const { violations } = await axe.run({ runOnly, resultTypes: ['violations'], preload: false });
			for (const { id, nodes } of violations.filter(v => ['serious', 'critical'].includes(v.impact))) {
				faults.push(...nodes.map(node => [theme, id, node.target, node.failureSummary].join(': ')));
			}
		}
		return faults;
	})()`
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	faults, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](audit, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return faults
}
