package oracle

import (
	"runtime"
	"sync"
)

// grain is the number of steps that repays a goroutine.
const grain = 1 << 14

// gather splits n items of about cost steps each over the cores, and returns what
// work gave for each range, in order.
func gather[T any](n, cost int, work func(from, to int) T) []T {
	parts := max(min(runtime.GOMAXPROCS(0), n, n*cost/grain), 1)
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

// parallel is gather for work that gives nothing.
func parallel(n, cost int, work func(from, to int)) {
	gather(n, cost, func(from, to int) struct{} {
		work(from, to)
		return struct{}{}
	})
}
