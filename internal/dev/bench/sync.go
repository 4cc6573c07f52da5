package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/stint/stint/internal/dev/githttp"
)

const (
	syncLimit      = 1.5
	firstSyncLimit = 1.2
	latency        = 50 * time.Millisecond
)

// syncSuite has bare git as its yardstick.
func syncSuite(b *bench) {
	for _, tasks := range []int{100, 100_000} {
		p := b.loaded(b.usualPlan(tasks))
		p.share()
		p.compareWithGit(fmt.Sprintf("%d tasks", tasks))
		p.remove()
	}
	p := b.loaded(b.usualPlan(10_000))
	p.share()
	p.claimsOverHTTP()
	p.remove()
}

func (p project) beside(name string) project { return p.in(filepath.Join(filepath.Dir(p.db), name)) }

// share publishes the store in a bare repository beside the project.
func (p project) share() {
	remote := p.beside("origin.git")
	p.git("init", "--quiet", "--bare", remote.dir)
	remote.git("config", "gc.auto", "0") // a host does that in its own time
	p.git("remote", "add", "origin", "file://"+remote.dir)
	p.data("sync")
}

// teammate returns another shared clone.
func (p project) teammate(name, url string) project {
	other := p.beside(name)
	check(os.Mkdir(other.dir, 0o777))
	other.git("init", "--quiet")
	other.data("sync", "--remote", url)
	return other
}

func (p project) compareWithGit(where string) {
	// The yardstick is a second clone, which pushes changes of its own to another ref.
	plain := p.teammate("plain", "file://"+p.beside("origin.git").dir)
	plain.git("remote", "add", "origin", "file://"+p.beside("origin.git").dir)
	plain.git("config", "gc.auto", "0")
	plain.git("push", "--quiet", "origin", "refs/stint/state:refs/plain/state")
	p.data("sync")
	runs := min(p.runs, int(p.data("ready", "--limit", fmt.Sprint(p.runs)).Get("#").Int()))
	note := []string{"note", "add", "--task", "50", "--body", "note %d"}
	change := func(in project) job { return in.ours(append(note, "--offline")...) }
	fetch := plain.job("git", "fetch", "origin", "+refs/plain/state:refs/plain/fetched")
	push := plain.job("git", "push", "origin", "refs/stint/state:refs/plain/state")
	compare := func(name string, prepare, ours, theirs job) {
		t := timeInTurn(runs, prepare, ours, theirs)
		p.row(name+", "+where, syncLimit, t[1], t[2])
	}
	compare("`sync` of one change, beside a fetch and a push", inOrder(change(plain), change(p)), p.ours("sync"),
		inOrder(fetch, push))
	compare("`note add`, live, beside a push", change(plain), p.ours(note...), push)
	compare("`task next`, live, beside a push", change(plain), p.ours("task", "next", "--agent", "dev-%d"), push)
}

func inOrder(first, second job) job {
	return func(run int) {
		first(run)
		second(run)
	}
}

// joinSuite times a new clone's first sync beside a mirror of the same remote.
func joinSuite(b *bench) {
	const runs, writes = 3, 50_000
	p := b.loaded(b.usualPlan(10_000))
	defer p.remove()
	p.age()
	remote := p.beside("origin.git")
	url := "file://" + remote.dir
	p.git("init", "--quiet", "--bare", remote.dir)
	remote.git("config", "gc.auto", "0")
	p.git("push", "--quiet", url, fmt.Sprintf("refs/stint/state~%d:refs/stint/state", agedWrites-writes))
	remote.git("gc", "--quiet") // as a host would have
	settle()
	mirror := func(run int) { p.git("clone", "--quiet", "--mirror", url, p.beside(fmt.Sprint("mirror-", run)).dir) }
	// Unlike a clone, a fetch walks all that it has brought, to see that nothing is missing.
	fetch := func(run int) {
		plain := p.beside(fmt.Sprint("fetched-", run))
		p.git("init", "--quiet", plain.dir)
		plain.git("fetch", "--quiet", url, "refs/stint/state:refs/stint/state")
	}
	t := timeInTurn(runs, func(run int) { p.teammate(fmt.Sprint("new-", run), url) }, mirror, fetch)
	p.row("A new clone's first `sync` after 50,000 writes, beside `git clone --mirror`", firstSyncLimit, t[0], t[1])
	p.row("A plain `git fetch` of that store, beside the same", 0, t[2], t[1])
}

// claimsOverHTTP races clones through git http-backend, with every request delayed.
func (p project) claimsOverHTTP() {
	host := must(githttp.Handler(filepath.Dir(p.db)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(latency)
		host.ServeHTTP(w, r)
	}))
	defer server.Close()
	var clones []project
	for i := range 4 {
		clones = append(clones, p.teammate(fmt.Sprint("clone-", i), server.URL+"/origin.git"))
	}
	var claimed claims
	for _, racing := range [][]project{clones[:1], clones} {
		var group sync.WaitGroup
		start := time.Now()
		for _, clone := range racing {
			group.Go(func() {
				for range p.runs / 2 {
					claimed.add(clone.data("task", "next", "--agent", filepath.Base(clone.dir)).Get("id").Int())
				}
			})
		}
		group.Wait()
		work := fmt.Sprintf("Live claims from %d of 4 clones, %v added to each request", len(racing), latency)
		p.figure(work, float64(len(racing)*(p.runs/2))/time.Since(start).Seconds(), "a second", 0)
	}
}
