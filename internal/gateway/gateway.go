// Package gateway puts other MCP servers behind Picket's guards. It serves their
// tools, prompts and resources as one server: canon decides what is listed, the
// gate what is called, and the screen what comes back.
package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"picket/canon"
	"picket/internal/gateway/screen"
	"picket/internal/pause"
	"picket/mcp"
)

const (
	// startPatience is how long slow servers may keep a ready one from being served. With
	// listPatience it stays well inside the ten seconds that Codex gives a server to start.
	startPatience = 2 * time.Second
	// lonePatience is how long they may take while none is ready.
	lonePatience = 20 * time.Second
	pollInterval = 250 * time.Millisecond
)

// Scanner is the part of canon that the gateway uses.
type Scanner interface {
	Scan(context.Context, []canon.Item) ([]canon.Finding, error)
}

// Config describes a Gateway.
type Config struct {
	// Server is the side that faces the client, with the gate.
	Server  mcp.Config
	Servers []canon.Launch
	// Expand fills in a launch's references, at each start.
	Expand func(context.Context, canon.Launch) (canon.Launch, error)
	// ServerLog returns where the named server's own messages go.
	ServerLog func(name string) func(line string)

	Scanner Scanner
	Pins    canon.LockFile
	// Held is where the items that are not served are left for a person.
	Held canon.LockFile
	// Strict serves only what a person has pinned, and a key in Trust, if it has any, has signed.
	Strict bool
	Trust  canon.TrustList

	Screen screen.Screen

	// Timeout ends a call after that long without an answer or progress.
	Timeout time.Duration
	// Sampling names the servers that may ask the client's model for text.
	Sampling []string
}

// Gateway is a set of supervised servers, and the one server in front of them.
type Gateway struct {
	config   Config
	server   *mcp.Server
	backends []*backend
	ledger   screen.Ledger
	// slowAfter is when lists stop waiting for a server that has never run.
	slowAfter time.Time

	vetting   sync.Mutex
	view      atomic.Pointer[view]
	published published

	stop    context.CancelFunc
	running sync.WaitGroup
}

// Start starts the servers, and returns once they are vetted or have failed. A
// server that is slow joins later. They run until Close.
func Start(ctx context.Context, config Config) (*Gateway, error) {
	g := &Gateway{config: config}
	var err error
	if g.backends, err = newBackends(config.Servers, config.Sampling); err != nil {
		return nil, err
	}
	config.Server.Options = append(config.Server.Options, server.WithToolCapabilities(true),
		server.WithPromptCapabilities(true), server.WithResourceCapabilities(false, true))
	g.addHooks(&config.Server.Hooks)
	g.server = mcp.NewServer(config.Server)
	if err := g.vet(ctx).err; err != nil {
		return nil, err
	}

	lifetime, stop := context.WithCancel(context.WithoutCancel(ctx))
	g.stop = stop
	for _, b := range g.backends {
		g.running.Go(func() { g.supervise(lifetime, b) })
	}
	g.running.Go(func() { g.watchPins(lifetime) })
	g.awaitStart(ctx)
	return g, nil
}

// Server returns the server that faces the client.
func (g *Gateway) Server() *mcp.Server { return g.server }

// Close ends every server's process tree.
func (g *Gateway) Close() error {
	g.stop()
	g.running.Wait()
	return nil
}

// awaitStart waits for all servers for a moment, and after that for any one.
func (g *Gateway) awaitStart(ctx context.Context) {
	const interval = 50 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, lonePatience)
	defer cancel()
	for patience := startPatience; !awaitAll(ctx, g.backends, patience) && ctx.Err() == nil; patience = interval {
		if slices.ContainsFunc(g.backends, (*backend).hasRun) {
			break
		}
	}
	g.slowAfter = time.Now().Add(listPatience)
}

// awaitAll reports whether, before patience ended, no server was being started or listed any more.
func awaitAll(ctx context.Context, backends []*backend, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, b := range backends {
		_, _ = b.await(ctx) // its supervisor reports a failure
	}
	return ctx.Err() == nil
}

// watchPins lists a held tool as soon as a person has pinned it.
func (g *Gateway) watchPins(ctx context.Context) {
	for pause.For(ctx, pollInterval) {
		g.currentView(ctx)
	}
}

// screened returns err with whatever a server put into its text screened.
func (g *Gateway) screened(ctx context.Context, err error) error {
	return errors.New(g.config.Screen.Text(context.WithoutCancel(ctx), err.Error()))
}
