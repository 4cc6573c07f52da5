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

// everyLimit is how many times as long as task show a bounded step may take.
const everyLimit = 10

// The marks, which every.txt explains.
const (
	bounded    = '='
	wholeStore = '*'
	setUp      = '.'
	inShell    = '$'
)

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

// everySuite prints a row for each command, with its time through each interface that has it.
func everySuite(b *bench) {
	for _, tasks := range []int{100, 10_000, 100_000} {
		b.loaded(b.usualPlan(tasks)).every(fmt.Sprintf("%d tasks", tasks))
	}
	if b.realPlan != "" {
		b.loaded(b.realPlan).every("a real plan")
	}
}

func (p project) every(where string) {
	defer p.remove()
	session := p.connect()
	defer session.Close()
	byCLI := p.timeSteps("1", p.throughCLI)
	byMCP := p.timeSteps("2", throughMCP(session))
	address, stop := p.serve("--write")
	defer stop()
	byHTTP := p.timeSteps("3", throughHTTP(address))
	show := byCLI[0].times.median()
	for i, s := range byCLI {
		if s.mark == setUp || s.mark == inShell {
			continue
		}
		work := fmt.Sprintf("`%s`, %s", commandOf(s.line), where)
		slowest, cells := 0.0, make([]string, 3)
		for column, t := range []timing{s.times, byMCP[i].times, byHTTP[i].times} {
			if t != nil {
				slowest = max(slowest, t.median())
				cells[column] = fmt.Sprintf("%.1f", t.median())
			}
		}
		target := ""
		if s.mark == bounded {
			target = p.verdict(work, fmt.Sprintf("≤ %d×", everyLimit), slowest/show <= everyLimit)
		}
		fmt.Printf("| %s | %s | %s | %s |\n", work, strings.Join(cells, " | "), times(slowest/show), target)
	}
}

// slowest times every command, and reports the three slowest of those that have a target.
func (p project) slowest(where string) {
	steps := p.timeSteps("1", p.throughCLI)
	show := steps[0]
	steps = slices.DeleteFunc(steps, func(s *step) bool { return s.mark != bounded })
	slices.SortFunc(steps, func(a, b *step) int { return cmp.Compare(b.times.median(), a.times.median()) })
	for _, s := range steps[:3] {
		p.row(fmt.Sprintf("`%s`, %s, beside `task show`", commandOf(s.line), where), everyLimit, s.times, show.times)
	}
}

// timeSteps runs the script a few times. The number of each round starts with pass, so that no name is used twice.
func (p project) timeSteps(pass string, through adapter) []*step {
	steps := readSteps()
	for round := range max(p.runs/12, 1) {
		variables := map[string]string{"ROUND": fmt.Sprint(pass, round), "SCRATCH": must(os.MkdirTemp(p.scratch, "round"))}
		for _, s := range steps {
			s.run(p, through, variables)
		}
	}
	for _, s := range steps {
		slices.Sort(s.times)
	}
	return steps
}

func (s *step) run(p project, through adapter, variables map[string]string) {
	line := os.Expand(s.line, func(name string) string { return variables[name] })
	if s.mark == inShell {
		p.output("sh", "-c", strings.ReplaceAll(line, "@stint", shellquote.Join(p.stint)))
		return
	}
	if s.mark == wholeStore && s.times != nil && s.times[0] > time.Second/2 {
		return
	}
	reply := s.call(p, through, must(shellquote.Split(line)))
	for _, capture := range s.capture {
		name, path, _ := strings.Cut(capture, "=")
		variables[name] = gjson.Get(reply, "data."+path).String()
	}
}

// call times a step through an adapter. What that does not offer is left to the CLI, since later steps may need it.
func (s *step) call(p project, through adapter, words []string) string {
	if s.mark == setUp {
		return p.output(p.stint, words...)
	}
	for _, attempt := range through(words) {
		start := time.Now()
		if reply, ok := attempt(); ok {
			s.times = append(s.times, time.Since(start))
			return reply
		}
	}
	if s.mark == wholeStore {
		return ""
	}
	return p.output(p.stint, words...)
}
