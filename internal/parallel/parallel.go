// Package parallel runs work on other goroutines. A panic in the work is raised
// again in the caller, where it denies one call instead of ending the program.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Start starts work and returns a function that waits for its result.
func Start[T any](work func() T) (wait func() T) {
	wait = sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }()
		wait()
	}()
	return wait
}

// Each calls work for each number below count, on as many processors as there are.
func Each(count int, work func(int)) {
	var next atomic.Int64
	drain := func() struct{} {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
		return struct{}{}
	}
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		defer Start(drain)()
	}
	drain()
}
