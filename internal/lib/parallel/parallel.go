// Package parallel spreads work over the machine's cores. It keeps no state.
package parallel

import (
	"runtime"
	"sync"
)

// minShare is the least number of items that are worth a goroutine.
const minShare = 256

// Map returns fn of each item, in order, or the first error.
func Map[In, Out any](items []In, fn func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	workers := max(1, min(runtime.GOMAXPROCS(0), len(items)/minShare))
	errs := make([]error, workers)
	work := func(w int) {
		for i := w * len(items) / workers; i < (w+1)*len(items)/workers && errs[w] == nil; i++ {
			results[i], errs[w] = fn(items[i])
		}
	}
	var group sync.WaitGroup
	for w := 1; w < workers; w++ {
		group.Go(func() { work(w) })
	}
	work(0)
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Start runs fn in the background. The function that it returns waits for the result, and may be called again.
func Start[Out any](fn func() (Out, error)) func() (Out, error) {
	result := sync.OnceValues(fn)
	go result() //nolint:errcheck // whoever waits gets it
	return result
}
