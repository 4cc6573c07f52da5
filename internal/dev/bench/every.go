package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/app"
)

//go:embed every.txt
var everyScript string

// A step is one line of every.txt.
type step struct {
	mark    byte
	line    string
	capture []string // NAME=PATH
	times   timing
}

func readSteps() (steps []*step) {
	for line := range strings.Lines(everyScript) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			call, captures, _ := strings.Cut(line[2:], " => ")
			steps = append(steps, &step{mark: line[0], line: call, capture: strings.Fields(captures)})
		}
	}
	return steps
}

// commandOf returns the command of the table that a line calls.
func commandOf(line string) (path string) {
	for _, cmd := range app.Table() {
		if strings.HasPrefix(line+" ", cmd.Path+" ") && len(cmd.Path) > len(path) {
			path = cmd.Path
		}
	}
	return path
}

func everySuite(b *bench) {
	for _, tasks := range []int{100, 10_000, 100_000} {
		p := b.loaded(b.usualPlan(tasks))
		steps := p.timeSteps()
		for _, s := range steps {
			p.report(s, steps[0], fmt.Sprintf("%d tasks", tasks))
		}
		p.remove()
	}
}

// slowest times every command, and reports the three slowest of those that have a target.
func (p project) slowest(where string) {
	steps := p.timeSteps()
	bounded := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.mark != '=' })
	slices.SortFunc(bounded, func(a, b *step) int { return cmp.Compare(b.times.median(), a.times.median()) })
	for _, s := range bounded[:3] {
		p.report(s, steps[0], where+", beside `task show`")
	}
}

func (p project) timeSteps() []*step {
	steps := readSteps()
	for round := range max(p.runs/8, 1) {
		variables := map[string]string{"ROUND": fmt.Sprint(round), "SCRATCH": must(os.MkdirTemp(p.scratch, "round"))}
		for _, s := range steps {
			s.run(p, variables)
		}
	}
	for _, s := range steps {
		slices.Sort(s.times)
	}
	return steps
}

func (b *bench) report(s, show *step, where string) {
	if limit, reported := map[byte]float64{'=': 10, '+': 0}[s.mark]; reported {
		b.row(fmt.Sprintf("`%s`, %s", commandOf(s.line), where), limit, s.times, show.times)
	}
}

func (s *step) run(p project, variables map[string]string) {
	line := os.Expand(s.line, func(name string) string { return variables[name] })
	if s.mark == '$' {
		p.output("sh", "-c", strings.ReplaceAll(line, "@stint", shellquote.Join(p.stint)))
		return
	}
	args := must(shellquote.Split(line))
	start := time.Now()
	out := p.output(p.stint, args...)
	s.times = append(s.times, time.Since(start))
	for _, capture := range s.capture {
		name, path, _ := strings.Cut(capture, "=")
		variables[name] = gjson.Get(out, "data."+path).String()
	}
}
