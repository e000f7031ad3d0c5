// Package browserpool keeps browsers running and hands out fresh browser contexts,
// each with one tab and its own proxy. None is used twice.
package browserpool

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"picket/internal/chromium"
	"picket/internal/devtools"
	"picket/internal/egress"
)

// ErrClosed says that the pool has been closed.
var ErrClosed = errors.New("the browser has been shut down")

const (
	// maxDisposeDelay bounds how long a used context waits to be cleared away. The wait
	// leaves the processor to the caller, who still has a page to screen.
	maxDisposeDelay = 150 * time.Millisecond
	// defaultRecycleAfter is in contexts.
	defaultRecycleAfter = 250
)

// Config says where browsers come from and how their tabs are made ready.
type Config struct {
	Local     chromium.Options
	Endpoints []string // DevTools addresses to use instead of a local browser
	Guard     *egress.Guard

	Spares       int // how many contexts to keep ready
	RecycleAfter int // how many contexts one browser serves; 250 if zero

	// Prepare, if set, runs in every new tab. WarmUp, if set, follows it in a
	// tab that nobody is waiting for.
	Prepare, WarmUp func(context.Context, *devtools.Tab) error
}

// Pool is safe for concurrent use. It starts nothing until it is asked to.
type Pool struct {
	config Config
	fleet  *fleet
	ctx    context.Context
	stop   context.CancelCauseFunc

	mu     sync.Mutex
	spares []*spare
	inUse  int
	taken  int
	warmed bool
}

// spare is a context that is being made ahead of need.
type spare struct {
	made    chan struct{}
	wanted  chan struct{} // closed when a caller starts to wait for it
	context *Context
	err     error
}

// New returns an empty pool.
func New(config Config) *Pool {
	if config.RecycleAfter == 0 {
		config.RecycleAfter = defaultRecycleAfter
	}
	p := &Pool{config: config}
	p.ctx, p.stop = context.WithCancelCause(context.Background())
	p.fleet = newFleet(p.ctx, config)
	return p
}

// Warm starts to make the spare contexts, one after another.
func (p *Pool) Warm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.warmed = true
	for len(p.spares) < p.config.Spares && p.ctx.Err() == nil {
		var previous *spare
		if len(p.spares) > 0 {
			previous = p.spares[len(p.spares)-1]
		}
		p.spares = append(p.spares, p.startSpare(previous))
	}
}

func (p *Pool) startSpare(previous *spare) *spare {
	s := &spare{made: make(chan struct{}), wanted: make(chan struct{})}
	go func() {
		defer close(s.made)
		if previous != nil {
			select {
			case <-previous.made:
			case <-s.wanted:
			}
		}
		s.context, s.err = p.makeContext(s.wanted)
	}()
	return s
}

// Take returns a context, which the caller must Close.
func (p *Pool) Take(ctx context.Context) (*Context, error) {
	for {
		s, madeAhead := p.nextSpare()
		close(s.wanted)
		select {
		case <-s.made:
		case <-ctx.Done():
			go s.discard()
			return nil, context.Cause(ctx)
		}
		if madeAhead && (s.err != nil || s.context.Broken()) {
			s.discard()
			continue
		}
		if s.err != nil {
			return nil, s.err
		}
		p.mu.Lock()
		p.inUse++
		p.taken++
		p.mu.Unlock()
		s.context.taken = time.Now()
		return s.context, nil
	}
}

func (p *Pool) nextSpare() (next *spare, madeAhead bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spares) == 0 {
		return p.startSpare(nil), false
	}
	next, p.spares = p.spares[0], p.spares[1:]
	return next, true
}

func (s *spare) discard() {
	<-s.made
	if s.err == nil {
		s.context.dispose()
	}
}

// Rest says that the context stays open but mostly idle, so that spares are made beside it.
func (c *Context) Rest() {
	c.stopCounting()
	c.pool.refill()
}

func (c *Context) stopCounting() {
	c.uncounted.Do(func() {
		c.pool.mu.Lock()
		defer c.pool.mu.Unlock()
		c.pool.inUse--
	})
}

// CloseAfter gives Close something to run in the background, while the tab still answers.
func (c *Context) CloseAfter(lastUse func(context.Context)) { c.lastUse = lastUse }

// Close cuts the context off from the network at once, and clears it away soon.
func (c *Context) Close() {
	c.Proxy.Close()
	p := c.pool
	c.stopCounting()
	disposeAt := time.Now().Add(min(time.Since(c.taken)/2, maxDisposeDelay))
	go func() {
		if c.lastUse != nil {
			ctx, cancel := context.WithTimeout(p.ctx, contextTimeout)
			defer cancel()
			c.lastUse(ctx)
		}
		time.Sleep(time.Until(disposeAt))
		c.dispose()
		p.refill()
	}()
}

func (p *Pool) refill() {
	if p.shouldRefill() {
		p.Warm()
	}
}

// shouldRefill is false for a program that may read only once, and while reads
// need the processors: two each, one for the renderer and one for all the rest.
func (p *Pool) shouldRefill() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return (p.warmed || p.taken > 1) && p.inUse < max(1, runtime.GOMAXPROCS(0)/2)
}

// Close ends the browsers that the pool started, and its contexts in any others.
func (p *Pool) Close() {
	p.stop(ErrClosed)
	p.fleet.wait()
}
