// Command bench times stint as whole processes, beside a yardstick that does the
// same work on one durable SQLite file. It prints Markdown tables.
//
// The two sides of a comparison run in turn, so only the ratios of one run mean anything.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A bench is the programs under test and a directory to run them in.
type bench struct {
	stint    string
	baseline string // empty if there is none
	realPlan string // empty if there is none
	kept     string // where the old store stays between runs
	runs     int
	scratch  string
	missed   []string
}

type suite struct {
	name, title string
	run         func(*bench)
}

func suites() []suite {
	return []suite{
		{"hot", "Hot commands", hotSuite},
		{"taskwarrior", "Beside Taskwarrior", taskwarriorSuite},
		{"bulk", "Importing and listing", bulkSuite},
		{"race", "16 processes in 4 worktrees", raceSuite},
		{"large", "Large stores and repositories", largeSuite},
		{"query", "Queries and batch edits", querySuite},
		{"shapes", "Other shapes of plan", shapesSuite},
		{"aged", "After 100,000 writes", agedSuite},
		{"every", "Every command, and its slowest interface beside task show", everySuite},
		{"sync", "Sync", syncSuite},
		{"join", "Joining an old store", joinSuite},
		{"verify", "Verify", verifySuite},
		{"landing", "Hand-off and landing, one run each", landingSuite},
		{"run", "stint run, beside the shortest schedule for 8 agents, one run each", runSuite},
		{"mcp", "Through MCP", mcpSuite},
		{"web", "Through HTTP", webSuite},
	}
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.stint, "stint", "stint", "the binary under test")
	flag.StringVar(&b.baseline, "baseline", "", "the yardstick's binary")
	flag.StringVar(&b.realPlan, "plan", "", "a real plan to work to its end")
	flag.StringVar(&b.kept, "keep", "", "a directory in which to keep the store of 100,000 writes, which takes minutes to make")
	flag.IntVar(&b.runs, "runs", 40, "runs of each command")
	chosen := flag.String("suites", "hot,taskwarrior", "a comma list, or all")
	peak := flag.Bool("peak", false, "run the arguments and print their peak memory")
	flag.Parse()
	if *peak {
		printPeak(flag.Args())
		return
	}
	b.prepare()
	fmt.Printf("%s/%s, %d cores. Medians of whole processes, in ms.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, s := range suites() {
		if *chosen == "all" || slices.Contains(strings.Split(*chosen, ","), s.name) {
			columns := "stint | p99 | Yardstick"
			if s.name == "every" {
				columns = "CLI | MCP | HTTP"
			}
			fmt.Printf("\n### %s\n\n| Work | %s | Ratio | Target |\n|---|--:|--:|--:|--:|---|\n", s.title, columns)
			s.run(&b)
		}
	}
	check(os.RemoveAll(b.scratch))
	if len(b.missed) > 0 {
		fmt.Printf("\nMissed: %s.\n", strings.Join(b.missed, "; "))
	}
}

func (b *bench) prepare() {
	for _, path := range []*string{&b.stint, &b.baseline, &b.realPlan, &b.kept} {
		if *path != "" {
			*path = must(filepath.Abs(*path))
		}
	}
	b.scratch = must(os.MkdirTemp("", "stint-bench"))
	b.kept = cmp.Or(b.kept, b.scratch)
	check(os.WriteFile(filepath.Join(b.scratch, ".gitconfig"), []byte("[user]\n\tname = bench\n\temail = bench@example.com\n"), 0o666))
}

// check ends the run at a failure: the time of a call that failed means nothing.
func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
