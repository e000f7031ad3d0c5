package gateway

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/time/rate"

	"picket/internal/gateway/upstream"
	"picket/internal/pause"
)

const (
	longestBackoff = 30 * time.Second
	// steadyRun is how long a server must live for its next crash to count as a first.
	steadyRun = 10 * time.Second
	// listingsPerSecond bounds the work that a server can cause by announcing changes.
	listingsPerSecond = 50
)

var errCrashed = errors.New("it exited")

// supervise keeps one server running for as long as it may run.
func (g *Gateway) supervise(ctx context.Context, b *backend) {
	var backoff time.Duration
	for ctx.Err() == nil {
		if err := g.mayStart(ctx, b); err != nil {
			b.settle(nil, err)
			pause.For(ctx, pollInterval)
			continue
		}
		started := time.Now()
		err := g.screened(ctx, g.run(ctx, b))
		if ctx.Err() != nil || g.mayStart(ctx, b) != nil {
			continue
		}
		if time.Since(started) > steadyRun {
			backoff = 0
		}
		g.config.Server.Log.Warn("server failed", "server", b.launch.Name, "cause", err.Error(), "restart_in", backoff.String())
		if backoff > 0 {
			b.settle(nil, err)
			pause.For(ctx, backoff)
		}
		backoff = min(2*backoff+pollInterval, longestBackoff)
	}
	b.settle(nil, errors.New("the gateway is closing"))
}

func (g *Gateway) mayStart(ctx context.Context, b *backend) error {
	if err := g.config.Server.Gate.Halt.Check(); err != nil {
		return err
	}
	_, err := g.currentView(ctx).serves(b.launchID())
	return err
}

// run is one life of a server. It returns the cause of its end.
func (g *Gateway) run(lifetime context.Context, b *backend) error {
	b.starting()
	// Only the kill switch denies a server its moment to exit cleanly.
	untilStop, cancel := g.config.Server.Gate.Halt.Watch(context.WithoutCancel(lifetime))
	defer cancel()
	ctx, cancel := g.config.Server.Gate.Halt.Watch(lifetime)
	defer cancel()

	conn, err := g.connect(ctx, b)
	if err != nil {
		return err
	}
	defer conn.Close(untilStop)
	defer b.starting()

	b.invalidate()
	listings := rate.NewLimiter(listingsPerSecond, listingsPerSecond)
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-conn.Done():
			return errCrashed
		case <-b.stale:
		}
		if err := listings.Wait(ctx); err != nil {
			return err
		}
		if err := g.refresh(ctx, b, conn); err != nil {
			return err
		}
		b.settle(conn, nil)
	}
}

func (g *Gateway) connect(ctx context.Context, b *backend) (*upstream.Conn, error) {
	launch, err := g.config.Expand(ctx, b.launch)
	if err != nil {
		return nil, err
	}
	options := upstream.Options{Version: g.config.Server.Version, Log: g.config.ServerLog(launch.Name), OnListChanged: b.invalidate}
	if b.samples {
		options.Sample = func(_ context.Context, params jsontext.Value) (any, error) { return g.sample(b, params) }
	}
	return upstream.Connect(ctx, launch, options)
}

// refresh reads the server's lists, and vets them if they have changed.
func (g *Gateway) refresh(ctx context.Context, b *backend, conn *upstream.Conn) error {
	offer, err := conn.Offer(ctx)
	if err != nil {
		return err
	}
	for _, list := range [][]jsontext.Value{offer.Resources, offer.Templates} {
		for i := range list {
			if list[i], _, err = g.config.Screen.JSON(ctx, list[i]); err != nil {
				return err
			}
		}
	}
	if !reflect.DeepEqual(offer, b.currentOffer()) {
		b.setOffer(offer)
		g.vet(ctx)
	}
	return nil
}
