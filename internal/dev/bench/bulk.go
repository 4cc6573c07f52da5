package main

import "fmt"

func bulkSuite(b *bench) {
	for _, size := range []struct {
		tasks, runs int
		limit       float64
	}{{10_000, 7, 1}, {100_000, 3, 0.8}} {
		file := b.usualPlan(size.tasks)
		fresh := make([]project, size.runs+1)
		for i := range fresh {
			fresh[i] = b.newProject()
		}
		var theirs job
		if b.baseline != "" {
			theirs = func(run int) { fresh[run].theirs("import", file)(run) }
		}
		b.compareN(size.runs, fmt.Sprintf("`plan import` of %d", size.tasks), size.limit, func(run int) { fresh[run].ours("plan", "import", file)(run) }, theirs)
		settle()
		b.compareN(3*size.runs, fmt.Sprintf("`task list` of %d", size.tasks), 0.5, fresh[0].ours("task", "list"), fresh[0].theirs("list"))
		if size.tasks == 100_000 {
			b.figure("Memory of that import", fresh[size.runs].peak("plan", "import", file), "MB", 500)
		}
		for _, p := range fresh {
			p.remove()
		}
	}
}
