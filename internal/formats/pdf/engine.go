// Package pdf reads the visible text of a PDF with PDFium, which runs as
// WebAssembly with no access to files or the network.
//
// A letter counts as seen if drawing the page with and without it changes the
// pixels in its box, so the way in which it was hidden does not matter.
// Package layout then arranges the seen letters.
package pdf

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	_ "unsafe" // for go:linkname

	_ "github.com/klippa-app/go-pdfium/webassembly" // brings in pdfiumModule
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"picket/internal/glyph"
)

// pdfiumModule is go-pdfium's build of PDFium, which that module embeds but does not export.
//
//go:linkname pdfiumModule github.com/klippa-app/go-pdfium/internal/pdfium_wasm.Module
var pdfiumModule []byte

const (
	// maxMemoryPages limits one instance of PDFium to 1 GiB.
	maxMemoryPages = 1 << 14
	// checkpointImport is a function that PDFium imports and that need do nothing, so it can serve as the checkpoint.
	checkpointImport = "emscripten_notify_memory_growth"
)

// Engine reads PDF files. Its zero value is ready; it starts on the first read.
type Engine struct {
	// CacheDir, if set, keeps PDFium's compiled code from one run to the next.
	// Whoever can write to it can run code in this process.
	CacheDir string
	// Interpret runs PDFium without compiling it: quick to start and slow to read.
	Interpret bool

	mu       sync.Mutex
	started  chan struct{} // closed once the fields below are set
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	running  chan struct{} // holds an element for each instance
	err      error

	alphabets atomic.Pointer[[]glyph.Glyph] // the letters of the standard fonts, once drawn
}

// Close frees the engine. It must not be read from afterwards.
func (e *Engine) Close() error {
	e.mu.Lock()
	started := e.started
	e.mu.Unlock()
	select {
	case <-started:
		if len(e.running) == 0 { // an instance's code must not be freed under it
			return e.runtime.Close(context.Background())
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
	config = config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).WithMemoryLimitPages(maxMemoryPages)
	if e.CacheDir != "" {
		// The cache only saves time, so reading goes on without it.
		if cache, err := wazero.NewCompilationCacheWithDir(e.CacheDir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	workers := runtime.GOMAXPROCS(0)
	ctx := experimental.WithCompilationWorkers(context.Background(), workers)
	e.runtime, e.running = wazero.NewRuntimeWithConfig(ctx, config), make(chan struct{}, workers)
	e.err = e.compile(ctx)
}

func (e *Engine) compile(ctx context.Context) error {
	index, err := importIndex(pdfiumModule, checkpointImport)
	if err != nil {
		return err
	}
	module, err := withCheckpoints(pdfiumModule, index)
	if err != nil {
		return err
	}
	if e.compiled, err = e.runtime.CompileModule(ctx, module); err != nil {
		return err
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, e.runtime); err != nil {
		return err
	}
	// The other imports are callbacks, which are never registered and so never called.
	host := e.runtime.NewHostModuleBuilder("env")
	for _, imported := range e.compiled.ImportedFunctions() {
		if from, name, _ := imported.Import(); from == "env" {
			host.NewFunctionBuilder().WithGoFunction(api.GoFunc(stopIfCancelled), imported.ParamTypes(), imported.ResultTypes()).Export(name)
		}
	}
	_, err = host.Instantiate(ctx)
	return err
}

func stopIfCancelled(ctx context.Context, _ []uint64) {
	if err := ctx.Err(); err != nil {
		panic(err) // wazero unwinds the module and returns the error
	}
}

// withFile opens a file in a fresh instance, whose calls fail once ctx ends.
func (e *Engine) withFile(ctx context.Context, content []byte, work func(*file) error) error {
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
	select {
	case <-ctx.Done():
		return ctx.Err()
	case e.running <- struct{}{}:
		defer func() { <-e.running }()
	}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").
		WithFSConfig(wazero.NewFSConfig().WithFSMount(standInFonts(), "/"))
	module, err := e.runtime.InstantiateModule(ctx, e.compiled, config)
	if err == nil {
		defer module.Close(ctx)
		var f *file
		if f, err = newInstance(ctx, module).open(content); err == nil {
			err = work(f)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
