package oracle

import (
	"runtime"
	"sync"
)

// minStepsPerGoroutine is the number of steps that repays a goroutine.
const minStepsPerGoroutine = 1 << 14

// parallelMap splits n items of about cost steps each over the cores, and returns what
// work gave for each range, in order.
func parallelMap[T any](n, cost int, work func(from, to int) T) []T {
	parts := max(min(runtime.GOMAXPROCS(0), n, n*cost/minStepsPerGoroutine), 1)
	if parts == 1 {
		return []T{work(0, n)}
	}
	results := make([]T, parts)
	var running sync.WaitGroup
	for i := range parts {
		running.Go(func() { results[i] = work(n*i/parts, n*(i+1)/parts) })
	}
	running.Wait()
	return results
}

// parallel is parallelMap for work that gives nothing.
func parallel(n, cost int, work func(from, to int)) {
	parallelMap(n, cost, func(from, to int) struct{} {
		work(from, to)
		return struct{}{}
	})
}
