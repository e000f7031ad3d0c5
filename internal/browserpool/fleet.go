package browserpool

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// lookupInterval is how long the addresses behind the endpoints are kept.
	lookupInterval = 5 * time.Second
	// restInterval is how long a browser that failed to start is tried last.
	restInterval = 15 * time.Second
)

// fleet spreads contexts over browsers in turn, and replaces those that have died
// or served long enough.
type fleet struct {
	ctx     context.Context
	config  Config
	running sync.WaitGroup

	mu       sync.Mutex
	sources  []source
	lookedUp time.Time
	turn     int
	current  map[string]*instance // by source name
	failed   map[string]time.Time // likewise
}

func newFleet(ctx context.Context, config Config) *fleet {
	return &fleet{ctx: ctx, config: config, current: map[string]*instance{}, failed: map[string]time.Time{}}
}

// enter takes a place in a running browser, to be given up with leave.
func (f *fleet) enter() (*instance, error) {
	if err := f.lookUp(); err != nil {
		return nil, err
	}
	var err error
	for _, from := range f.inOrder() {
		var i *instance
		if i, err = f.place(from); err != nil {
			return nil, err
		}
		<-i.started
		if err = i.err; err == nil {
			return i, nil
		}
		f.mu.Lock()
		f.failed[from.name()] = time.Now()
		f.mu.Unlock()
	}
	return nil, err
}

// lookUp refreshes the sources. The old ones stay if no new one is found.
func (f *fleet) lookUp() error {
	f.mu.Lock()
	fresh := time.Since(f.lookedUp) < lookupInterval
	f.mu.Unlock()
	if fresh {
		return nil
	}
	sources, err := findSources(f.ctx, f.config)
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(sources) > 0 {
		f.sources = sources
	}
	if len(f.sources) == 0 {
		return err
	}
	f.lookedUp = time.Now()
	return nil
}

func (f *fleet) inOrder() []source {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.failed, func(_ string, at time.Time) bool { return time.Since(at) > restInterval })
	var ready, resting []source
	for _, from := range f.sources {
		if _, failed := f.failed[from.name()]; failed {
			resting = append(resting, from)
		} else {
			ready = append(ready, from)
		}
	}
	f.turn++
	first := f.turn % max(1, len(ready))
	return slices.Concat(ready[first:], ready[:first], resting)
}

// place counts one more context in a source's instance, starting one if need be.
func (f *fleet) place(from source) (*instance, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ctx.Err() != nil {
		return nil, ErrClosed
	}
	i := f.current[from.name()]
	if i == nil || i.retired || i.ended() {
		i = &instance{started: make(chan struct{})}
		f.current[from.name()] = i
		f.running.Go(func() { i.run(f.ctx, from) })
	}
	i.occupied++
	i.served++
	i.retired = i.served >= f.config.RecycleAfter
	return i, nil
}

// retire gives an instance no further contexts.
func (f *fleet) retire(i *instance) {
	f.mu.Lock()
	defer f.mu.Unlock()
	i.retired = true
}

func (f *fleet) leave(i *instance) {
	f.mu.Lock()
	i.occupied--
	finished := i.retired && i.occupied == 0
	f.mu.Unlock()
	if finished {
		i.conn.Close()
	}
}

// wait returns once every instance has ended, after the fleet's context has.
func (f *fleet) wait() {
	f.mu.Lock() // keeps place from starting one more
	defer f.mu.Unlock()
	f.running.Wait()
}
