//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A milestone is something that a property test must reach for its pass to mean anything.
type milestone string

// A walk is one seeded series of random steps. It prints them if its test fails.
type walk struct {
	t       *testing.T
	random  *rand.Rand
	steps   []string
	reached map[milestone]int
	markers int
}

// checkProperty takes a walk for each of the fixed seeds, which together must reach every milestone.
//
// STINT_PROPERTY_SEED repeats one walk. STINT_PROPERTY_FOR, a duration, takes
// walks for that long, from that seed on or else from a fresh one.
func checkProperty(t *testing.T, fixed []int, milestones []milestone, take func(*walk)) {
	t.Parallel()
	reached := map[milestone]int{}
	run := func(seed int) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			w := &walk{t: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), reached: reached}
			defer w.explainFailure(seed)
			take(w)
		})
	}
	switch {
	case os.Getenv("STINT_PROPERTY_FOR") != "":
		length, err := time.ParseDuration(os.Getenv("STINT_PROPERTY_FOR"))
		must(t, err)
		end := time.Now().Add(length)
		for seed := setting(t, "STINT_PROPERTY_SEED", rand.IntN(1e9)); time.Now().Before(end); seed++ {
			run(seed)
		}
	case os.Getenv("STINT_PROPERTY_SEED") != "":
		run(setting(t, "STINT_PROPERTY_SEED", 0))
		milestones = nil // one walk need not reach them all
	default:
		for _, seed := range fixed {
			run(seed)
		}
	}
	t.Logf("reached: %v", reached)
	for _, m := range milestones {
		if reached[m] == 0 {
			t.Errorf("no walk reached %q", m)
		}
	}
}

func (w *walk) explainFailure(seed int) {
	if w.t.Failed() {
		w.t.Logf("STINT_PROPERTY_SEED=%d repeats these steps:\n%s", seed, strings.Join(w.steps, "\n"))
	}
}

// note records a step.
func (w *walk) note(p place, format string, args ...any) {
	w.steps = append(w.steps, fmt.Sprintf("%8s: %s", filepath.Base(p.dir), fmt.Sprintf(format, args...)))
}

func (w *walk) reach(m milestone) { w.reached[m]++ }

// marker returns a word that the walk has not used yet.
func (w *walk) marker() string {
	w.markers++
	return fmt.Sprintf("m%04d", w.markers)
}

func (w *walk) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func anyOf[T any](w *walk, choices ...T) T { return choices[w.random.IntN(len(choices))] }

// A weightedMove is a kind of step, and how often it is taken beside the others.
type weightedMove struct {
	weight int
	take   func()
}

func (w *walk) takeOne(moves []weightedMove) {
	total := 0
	for _, m := range moves {
		total += m.weight
	}
	left := w.random.IntN(total)
	for _, m := range moves {
		left -= m.weight
		if left < 0 {
			m.take()
			return
		}
	}
}

// stint runs a command as a step. It may refuse, but must not break down.
func (w *walk) stint(p place, args ...string) reply {
	w.t.Helper()
	r := p.run(args...)
	outcome := ""
	if r.exit != 0 {
		outcome = fmt.Sprintf("  # %s: %s", r.code(), r.Get("error"))
	}
	w.note(p, "stint %s%s", strings.Join(args, " "), outcome)
	if r.exit != 0 && r.code() != "invalid" && r.code() != "conflict" && r.code() != "not_found" {
		w.t.Fatalf("stint %q broke down: %s%s", args, r.stdout, r.stderr)
	}
	return r
}

// tryGit runs git as a step, and reports whether it succeeded.
func (w *walk) tryGit(p place, args ...string) bool {
	if err := p.with("GIT_EDITOR=true").command("git", args...).Run(); err != nil {
		w.note(p, "git %s  # failed", strings.Join(args, " "))
		return false
	}
	w.note(p, "git %s", strings.Join(args, " "))
	return true
}
