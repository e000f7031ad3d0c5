package browserpool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/egress"
)

const contextTimeout = 20 * time.Second

// Context is a browser context with one tab, whose only way out is its proxy.
type Context struct {
	Tab   *devtools.Tab
	Proxy *egress.Proxy // not yet open

	pool     *Pool
	instance *instance
	id       proto.BrowserBrowserContextID
	taken    time.Time
	lastUse  func(context.Context)

	uncounted sync.Once // from the pool's contexts in use
}

// Gone is closed when the context's browser has died.
func (c *Context) Gone() <-chan struct{} { return c.instance.conn.Done() }

// Broken reports whether the context's tab or browser has died.
func (c *Context) Broken() bool {
	return isClosed(c.Tab.Crashed()) || isClosed(c.Gone())
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// makeContext skips the warm-up if the context is already wanted by then.
func (p *Pool) makeContext(wanted <-chan struct{}) (*Context, error) {
	instance, err := p.fleet.enter()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(p.ctx, contextTimeout)
	defer cancel()
	c := &Context{pool: p, instance: instance}
	err = c.open(ctx)
	if err == nil && p.config.Prepare != nil {
		err = p.config.Prepare(ctx, c.Tab)
	}
	if err == nil && p.config.WarmUp != nil && !isClosed(wanted) {
		err = p.config.WarmUp(ctx, c.Tab)
	}
	if err != nil {
		c.dispose()
		return nil, fmt.Errorf("opening a browser tab: %w", err)
	}
	return c, nil
}

func (c *Context) open(ctx context.Context) (err error) {
	if c.Proxy, err = c.pool.config.Guard.Listen(c.instance.proxyHost); err != nil {
		return err
	}
	browser := c.instance.conn.Browser()
	created, err := proto.TargetCreateBrowserContext{
		DisposeOnDetach: true,
		ProxyServer:     c.Proxy.URL(),
		ProxyBypassList: "<-loopback>", // or loopback would skip the proxy
	}.Call(browser.With(ctx))
	if err != nil {
		return err
	}
	c.id = created.BrowserContextID
	noDownloads := browser.Start(proto.BrowserSetDownloadBehavior{
		Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: c.id,
		EventsEnabled: true, // This is the whole browser's, so false would silence other sessions' downloads.
	})
	if c.Tab, err = devtools.OpenTab(ctx, c.instance.conn, c.id); err != nil {
		return err
	}
	c.instance.handlers.Store(c.id, Handlers{})
	if err := noDownloads.Wait(ctx, nil); err != nil {
		return err
	}
	return c.signInToProxy(ctx)
}

var errProxyUnreachable = errors.New("the browser cannot reach Picket's proxy: " +
	"it must be able to connect back to the address that Picket connects from")

// signInToProxy answers one challenge from the proxy. The context remembers the
// password from then on, and no page can read it.
func (c *Context) signInToProxy(ctx context.Context) error {
	session := c.Tab.Session()
	c.Tab.Listen(func(event devtools.Event) {
		var paused struct{ RequestID proto.FetchRequestID }
		switch {
		case event.Method == "Fetch.requestPaused" && event.Decode(&paused):
			session.Start(proto.FetchContinueRequest{RequestID: paused.RequestID})
		case event.Method == "Fetch.authRequired" && event.Decode(&paused):
			session.Start(proto.FetchContinueWithAuth{
				RequestID: paused.RequestID,
				AuthChallengeResponse: &proto.FetchAuthChallengeResponse{
					Response: proto.FetchAuthChallengeResponseResponseProvideCredentials,
					Username: egress.ProxyUser,
					Password: c.Proxy.Password(),
				},
			})
		}
	})
	defer c.Tab.Listen(nil)
	if err := session.Do(ctx, proto.FetchEnable{HandleAuthRequests: true}, nil); err != nil {
		return err
	}
	err := c.Tab.Main().CallAsPage(ctx, nil, `() => fetch("http://proxy.invalid/", {mode: "no-cors", credentials: "include"})`)
	if errors.Is(err, devtools.ErrScript) && !c.Broken() {
		return errProxyUnreachable
	}
	if err != nil {
		return err
	}
	return session.Do(ctx, proto.FetchDisable{}, nil)
}

func (c *Context) dispose() {
	if c.Proxy != nil {
		c.Proxy.Close()
	}
	if c.id != "" {
		ctx, cancel := context.WithTimeout(c.pool.ctx, contextTimeout)
		defer cancel()
		if c.instance.conn.Browser().Do(ctx, proto.TargetDisposeBrowserContext{BrowserContextID: c.id}, nil) != nil {
			c.pool.fleet.retire(c.instance) // it still holds the page
		}
		c.instance.handlers.Delete(c.id)
	}
	if c.Tab != nil {
		c.Tab.Release()
	}
	c.pool.fleet.leave(c.instance)
}
