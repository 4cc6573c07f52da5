package plans

import (
	"runtime/debug"
	"sync"
)

// heapBudget belongs to the process, as the collector's settings do.
var heapBudget sync.Mutex

// budgetHeap keeps a large import within its target of 500 MB for 100,000 tasks.
// Until restore is called, the collector runs only when the heap nears what such
// an import needs. Large imports take turns.
//
// On the benchmark's plan of 100,000 tasks, "plan import" peaks at 442 to 451 MB
// with this, and at 473 to 508 MB with the default collector, which missed the
// target in two runs. It costs 6% more CPU time (9 alternating runs of each, on 2 cores).
func budgetHeap(fileBytes, tasks int) (restore func()) {
	const (
		large   = 5000     // tasks
		base    = 16 << 20 // bytes of heap for any import
		perByte = 3        // more for each byte of the file
		perTask = 2500     // and for each task
	)
	if tasks < large {
		return func() {}
	}
	heapBudget.Lock()
	percent := debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(int64(base + perByte*fileBytes + perTask*tasks))
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
		heapBudget.Unlock()
	}
}
