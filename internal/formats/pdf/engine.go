// Package pdf reads the visible text of a PDF with PDFium, which runs as
// WebAssembly with no files and no network.
//
// A letter counts as seen if drawing the page with and without it changes the
// pixels in its box, so the way in which it was hidden does not matter.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxMemoryPages limits one instance of PDFium to 1 GiB.
const maxMemoryPages = 1 << 14

// Engine reads PDF files. Its zero value is ready; it starts on the first read.
type Engine struct {
	// CacheDir, if set, keeps PDFium's compiled code from one run to the next.
	// Whoever can write to it can run code in this process.
	CacheDir string
	// Interpret runs PDFium without compiling it: quick to start and slow to read.
	Interpret bool

	mu      sync.Mutex
	started chan struct{} // closed once pool and err are set
	pool    pdfium.Pool
	err     error
}

// Close frees the engine. It must not be read from afterwards.
func (e *Engine) Close() error {
	e.mu.Lock()
	started := e.started
	e.mu.Unlock()
	select {
	case <-started:
		if e.err == nil {
			return e.pool.Close()
		}
	default: // never started, or still compiling
	}
	return nil
}

func (e *Engine) start() {
	defer close(e.started)
	config := wazero.NewRuntimeConfig()
	if e.Interpret {
		config = wazero.NewRuntimeConfigInterpreter()
	}
	config = config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryPages).WithCloseOnContextDone(true)
	if e.CacheDir != "" {
		// The cache only saves time, so reading goes on without it.
		if cache, err := wazero.NewCompilationCacheWithDir(e.CacheDir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	workers := runtime.GOMAXPROCS(0)
	e.pool, e.err = webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), workers),
		MaxTotal:      workers,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default mounts the whole file system
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

// withInstance runs work in a fresh instance, which is killed if ctx ends first.
func (e *Engine) withInstance(ctx context.Context, work func(pdfium.Pdfium) error) error {
	e.mu.Lock()
	if e.started == nil {
		e.started = make(chan struct{})
		go e.start()
	}
	e.mu.Unlock()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-e.started:
	}
	if e.err != nil {
		return fmt.Errorf("start the PDF engine: %w", e.err)
	}
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return errors.Join(ctx.Err(), errors.New("the PDF engine is busy"))
	}
	keep := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	err = work(instance)
	if !keep() {
		return ctx.Err()
	}
	// Nothing is reused, so the instance is dropped and not tidied.
	_ = instance.Kill()
	return err
}

// withFile opens a file in a fresh instance.
func (e *Engine) withFile(ctx context.Context, content []byte, work func(*file) error) error {
	return e.withInstance(ctx, func(wrapper pdfium.Pdfium) error {
		f, err := newInstance(wrapper).open(content)
		if err != nil {
			return err
		}
		return work(f)
	})
}
