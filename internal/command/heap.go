package command

import (
	"runtime/debug"
	"sync"
)

// heapBudget belongs to the process, as the collector's settings do.
var heapBudget sync.Mutex

// budgetHeap lets the heap grow to what a large import needs, and little more.
// Nearly all that it builds stays alive, so the collector's own pace would take
// a fifth of the time and end with twice the memory. Large imports take turns.
func budgetHeap(fileBytes, tasks int) (restore func()) {
	const large, perByte, perTask = 5000, 3, 2500
	if tasks < large {
		return func() {}
	}
	heapBudget.Lock()
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(int64(16<<20+perByte*fileBytes+perTask*tasks))
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
		heapBudget.Unlock()
	}
}
