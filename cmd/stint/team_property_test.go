//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stint/stint/internal/dev/githttp"
)

const (
	publishedWrite   milestone = "a write that was reported as published"
	strandedWrite    milestone = "a write that was reported as unpublished"
	vanishedWithOne  milestone = "a clone that vanished after a published write"
	contestedClaim   milestone = "a claim that lost"
	unansweredChange milestone = "a push whose answer was lost"
)

// TestPropertyOfATeam has clones join, write, lose the network and vanish. No write that was reported
// as published may be lost, and no task may be given to two agents at once.
func TestPropertyOfATeam(t *testing.T) {
	milestones := []milestone{publishedWrite, strandedWrite, vanishedWithOne, contestedClaim, unansweredChange}
	checkProperty(t, []int{1}, milestones, func(w *walk) {
		f := newRovers(w)
		for range 45 {
			w.takeOne([]weightedMove{
				{2, f.join}, {2, f.vanish}, {4, f.changeNetwork}, {7, f.write}, {4, f.claim}, {1, f.release}, {1, f.look},
			})
		}
		f.checkNothingIsLost()
	})
}

// A network is how the remote answers one clone.
type network string

const (
	networkUp     network = "up"
	networkDown   network = "down"
	losingAnswers network = "down after the next push"
)

const roverTasks = 4

// rovers are the clones of a walk, and what their replies have promised.
type rovers struct {
	*walk
	team   team
	clones []place
	// networks holds each clone's network, by its directory.
	networks sync.Map
	// promised holds the markers of the writes that must last, and stranded those that last if their clone does.
	promised []string
	stranded map[string][]string
	wrote    map[string]bool
	// holders has the agent that was told that it holds each task, and the clone where.
	holders map[int]roverHolder
}

type roverHolder struct {
	agent string
	clone place
}

func newRovers(w *walk) *rovers {
	f := &rovers{
		walk: w, team: newHTTPTeam(w.t),
		stranded: map[string][]string{}, wrote: map[string]bool{}, holders: map[int]roverHolder{},
	}
	f.team.founder(roverTasks)
	f.team.serveWith(func(w http.ResponseWriter, r *http.Request, host http.Handler) {
		clone := r.Header.Get("Clone")
		switch state, _ := f.networks.Load(clone); {
		case state == losingAnswers && githttp.IsPush(r):
			host.ServeHTTP(httptest.NewRecorder(), r)
			f.networks.Store(clone, networkDown)
			fallthrough
		case state == networkDown:
			w.WriteHeader(http.StatusInternalServerError)
		default:
			host.ServeHTTP(w, r)
		}
	})
	f.join()
	f.join()
	return f
}

// join makes a clone, whose first command will find the store.
func (f *rovers) join() {
	p := f.team.clone(f.marker())
	p.git("config", "http.extraHeader", "Clone: "+p.dir)
	f.note(p, "git clone")
	f.clones = append(f.clones, p)
}

func (f *rovers) vanish() {
	if len(f.clones) < 3 {
		return
	}
	at := f.random.IntN(len(f.clones))
	p := f.clones[at]
	f.note(p, "vanishes")
	if f.wrote[p.dir] {
		f.reach(vanishedWithOne)
	}
	must(f.t, os.RemoveAll(p.dir))
	delete(f.stranded, p.dir)
	f.clones = slices.Delete(f.clones, at, at+1)
}

func (f *rovers) changeNetwork() {
	p, state := anyOf(f.walk, f.clones...), anyOf(f.walk, networkUp, networkUp, networkDown, losingAnswers)
	f.note(p, "its network is %s", state)
	f.networks.Store(p.dir, state)
}

func (f *rovers) run(p place, args ...string) reply {
	before, _ := f.networks.Load(p.dir)
	r := p.run(args...)
	f.note(p, "stint %s  # %s %s", strings.Join(args, " "), r.Get("error"), r.Get("meta"))
	if after, _ := f.networks.Load(p.dir); after != before {
		f.reach(unansweredChange)
	}
	if r.code() == "internal" || r.code() == "usage" {
		f.t.Fatalf("stint %q broke down: %s%s", args, r.stdout, r.stderr)
	}
	return r
}

func (f *rovers) write() {
	p, marker := anyOf(f.walk, f.clones...), f.marker()
	args := anyOf(f.walk, []string{"task", "create", marker}, []string{"note", "add", "--task", "1", "--body", marker})
	if f.oneIn(6) {
		args = append(args, "--offline")
	}
	switch r := f.run(p, args...); {
	case r.exit != 0:
	case r.Get("meta.unpublished").Exists():
		f.reach(strandedWrite)
		f.stranded[p.dir] = append(f.stranded[p.dir], marker)
	default:
		f.reach(publishedWrite)
		f.wrote[p.dir] = true
		f.promised = append(f.promised, marker)
	}
}

func (f *rovers) claim() {
	p, task, agent := anyOf(f.walk, f.clones...), 1+f.random.IntN(roverTasks), f.marker()
	r := f.run(p, "task", "claim", fmt.Sprint(task), "--actor", agent)
	holder, held := f.holders[task]
	switch {
	case r.exit == 0 && held:
		f.t.Fatalf("%s got task %d, which %s holds", agent, task, holder.agent)
	case r.exit == 0:
		f.holders[task] = roverHolder{agent, p}
	case r.code() == "conflict":
		f.reach(contestedClaim)
	}
}

func (f *rovers) release() {
	task := 1 + f.random.IntN(roverTasks)
	holder, held := f.holders[task]
	if !held || !slices.ContainsFunc(f.clones, func(p place) bool { return p.dir == holder.clone.dir }) {
		return
	}
	if f.run(holder.clone, "task", "release", fmt.Sprint(task), "--actor", holder.agent).exit == 0 {
		delete(f.holders, task)
	}
}

func (f *rovers) look() {
	p := anyOf(f.walk, f.clones...)
	if f.run(p, "ready").exit == 0 {
		p.age(time.Minute)
	}
}

// checkNothingIsLost reads the remote before and after the clones that are left have synced.
func (f *rovers) checkNothingIsLost() {
	check := func(markers []string) {
		witness := f.team.clone(f.marker())
		texts := witness.ok("task", "list").Raw + witness.ok("note", "list", "--task", "1").Raw
		for _, marker := range markers {
			equal(f.t, "the copies of "+marker, strings.Count(texts, `"`+marker+`"`), 1)
		}
		for task, holder := range f.holders {
			witness.shows(fmt.Sprint("task show --bare ", task), "claimed_by", holder.agent)
		}
	}
	check(f.promised)
	f.networks.Clear()
	all := f.promised
	for _, p := range f.clones {
		holds(f.t, p.sync(), "renumbered", "[]")
		all = append(all, f.stranded[p.dir]...)
	}
	check(all)
}
