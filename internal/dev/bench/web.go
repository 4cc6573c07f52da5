package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/dev/browser"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// webSuite times one running dashboard: its reads beside whole processes of the yardstick, and its page in Chromium.
func webSuite(b *bench) {
	p := b.loaded(b.usualPlan(10_000))
	defer p.remove()
	p.transact(2000, func(tx *workflow.Tx, i int) {
		id := must(tx.ClaimNext(record.TaskFilter{}, fmt.Sprint("dev-", i%16)))[0].ID
		if i < 1984 {
			must(tx.HandOff(id, nil))
			must(tx.ApproveTask(id, ""))
		}
	})
	url, stop := p.serve()
	defer stop()
	b.compare("`GET /api/tasks/50`, 10000 tasks", 2, getJob(url+"/api/tasks/50"), p.theirs("show", "50"))
	b.compare("`GET /api/ready?limit=20`", 2, getJob(url+"/api/ready?limit=20"), p.theirs("ready"))
	b.compare("`GET /api/status`", 2, getJob(url+"/api/status"), p.theirs("status"))
	largest := int64(0)
	for _, path := range []string{"attention", "board?limit=30", "list?limit=50", "graph", "timeline", "burnup", "plans/1"} {
		largest = max(largest, get(url+"/api/"+path))
		b.compare("`GET /api/"+path+"`", 0, getJob(url+"/api/"+path), nil)
	}
	b.figure("The largest of those replies", float64(largest)/1000, "kB", 0)
	p.timePage(url)
}

// serve starts stint serve on a free port.
func (p project) serve(flags ...string) (url string, stop func()) {
	cmd := p.command(p.stint, append([]string{"serve", "--bind", "127.0.0.1:0"}, flags...)...)
	stdout := must(cmd.StdoutPipe())
	check(cmd.Start())
	return gjson.Get(must(bufio.NewReader(stdout).ReadString('\n')), "data.url").Str, func() {
		check(cmd.Process.Kill())
		_ = cmd.Wait() // it reports the kill
	}
}

func getJob(url string) job { return func(int) { get(url) } }

// get returns the size of a reply.
func get(url string) int64 {
	reply, err := http.Get(url)
	check(err)
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		check(fmt.Errorf("GET %s: %s", url, reply.Status))
	}
	return must(io.Copy(io.Discard, reply.Body))
}

func (p project) timePage(url string) {
	tab, stop, err := browser.Start()
	if errors.Is(err, browser.ErrMissing) {
		fmt.Println("| Chromium is not installed | | | | | |")
		return
	}
	check(err)
	defer stop()
	const runs = 5
	for _, view := range []string{"graph", "timeline", "burnup", "plan/1", "task/50", "board", "tasks", "overview"} {
		times := make([]float64, runs)
		for i := range times {
			times[i] = firstPaint(tab, url+"/#/"+view)
		}
		slices.Sort(times)
		p.figure("First paint of `#/"+view+"` with its data, nothing cached", times[runs/2], "ms", 1000)
	}
	live := timeInTurn(runs, func(int) { time.Sleep(time.Second) }, func(run int) {
		title := fmt.Sprint("Live ", run)
		p.ours("task", "update", "50", "--title", title)(run)
		must(chromedp.Run(tab, chromedp.Poll[bool](fmt.Sprintf("document.body.textContent.includes(%q)", title), chromedp.WithPollingMutation())))
	})
	p.figure("From the start of a write until the overview shows it", live[1].median(), "ms", 1000)
	p.timeEdits(tab)
	p.timeScrolling(tab)
}

// scrollScript scrolls by 100 pixels a frame, and returns the milliseconds that 19 frames in 20 stay under.
const scrollScript = `(async () => {
	const frames = [];
	for (let last = await new Promise(requestAnimationFrame); frames.length < 300;) {
		scrollBy(0, 100);
		const now = await new Promise(requestAnimationFrame);
		frames.push(now - last);
		last = now;
	}
	return scrollY < 30000 ? Infinity : frames.sort((a, b) => a - b)[285];
})()`

// timeScrolling scrolls through a change of 5,000 lines.
func (b *bench) timeScrolling(tab context.Context) {
	p := b.phaseOf(1)
	defer p.remove()
	p.start(1, func(p project, _ int) {
		var code strings.Builder
		for i := range 5000 {
			fmt.Fprintf(&code, "\tif total := sum(items[%d:]); total > limit { return \"over\" } // a line\n", i)
		}
		p.write("large.go", code.String())
	})
	p.data("task", "update", "1", "--status", "review", "--actor", "dev")
	url, stop := p.serve()
	defer stop()
	p.figure("First paint of a diff of 5,000 lines", firstPaint(tab, url+"/#/task/1/diff"), "ms", 1000)
	slow := must(chromedp.Run(tab, chromedp.Evaluate[float64](scrollScript, chromedp.EvalAwaitPromise)))
	p.figure("A frame while that scrolls, at the 95th percentile", slow, "ms", 34)
}

// editScript gives the first task another priority, and returns the milliseconds from the click in the menu
// until the frame that shows it is drawn.
const editScript = `(async () => {
	const until = async test => { while (!test()) await new Promise(requestAnimationFrame); };
	await new Promise(resolve => setTimeout(resolve, 600)); // the last edit's redraws are over
	const first = document.querySelector('[data-task] a');
	const badge = () => document.querySelector('[data-key=' + first.dataset.key + '] .urgent');
	const wasUrgent = Boolean(badge());
	first.focus();
	document.querySelector('[data-hotkey=p]').click();
	await until(() => document.querySelector('.option'));
	const start = performance.now();
	document.querySelectorAll('.option')[wasUrgent ? 1 : 0].click();
	await until(() => Boolean(badge()) !== wasUrgent);
	await new Promise(resolve => setTimeout(resolve));
	window.editTook = performance.now() - start;
})(), window.editTook = 0`

func (p project) timeEdits(tab context.Context) {
	url, stop := p.serve("--write")
	defer stop()
	check(chromedp.Do(tab, chromedp.Navigate(url)))
	await := func(expression string) float64 {
		return must(chromedp.Run(tab, chromedp.Poll[float64](expression, chromedp.WithPollingInterval(200*time.Millisecond))))
	}
	for _, view := range []string{"#/tasks", "#/board"} {
		await("Number('drawn' in document.getElementById('view').dataset)")
		must(chromedp.Run(tab, chromedp.Evaluate[string](fmt.Sprintf("location.hash = %q", view))))
		await(fmt.Sprintf("Number(document.getElementById('view').dataset.drawn === %q)", view))
		times := make([]float64, 7)
		for i := range times {
			must(chromedp.Run(tab, chromedp.Evaluate[float64](editScript)))
			times[i] = await("window.editTook")
		}
		slices.Sort(times)
		p.figure("From the click until `"+view+"` shows an edit", times[len(times)/2], "ms", 100)
	}
}

// firstPaint returns the milliseconds from navigation until the frame that shows the view is drawn.
func firstPaint(tab context.Context, url string) float64 {
	must(chromedp.Call(tab, network.ClearBrowserCache, cdp.Empty{}))
	check(chromedp.Do(tab, chromedp.Navigate("about:blank"), chromedp.Navigate(url)))
	painted := `!document.title.includes('Error') && performance.getEntriesByName('painted')[0]?.startTime`
	return must(chromedp.Run(tab, chromedp.Poll[float64](painted, chromedp.WithPollingInterval(50*time.Millisecond))))
}
