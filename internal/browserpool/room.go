package browserpool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/egress"
)

const roomTimeout = 20 * time.Second

// Room is one tab in a context of its own, whose only way out is its gate.
type Room struct {
	Tab  *devtools.Tab
	Gate *egress.Gate // not yet open

	pool     *Pool
	instance *instance
	context  proto.BrowserBrowserContextID
	taken    time.Time
}

// Gone is closed when the room's browser has died.
func (r *Room) Gone() <-chan struct{} { return r.instance.conn.Done() }

// Broken reports whether the room's tab or browser has died.
func (r *Room) Broken() bool {
	return isClosed(r.Tab.Crashed()) || isClosed(r.Gone())
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// makeRoom skips the warm-up if the room is already wanted by then.
func (p *Pool) makeRoom(wanted <-chan struct{}) (*Room, error) {
	instance, err := p.fleet.enter()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(p.ctx, roomTimeout)
	defer cancel()
	room := &Room{pool: p, instance: instance}
	err = room.open(ctx)
	if err == nil && p.config.Prepare != nil {
		err = p.config.Prepare(ctx, room.Tab)
	}
	if err == nil && p.config.WarmUp != nil && !isClosed(wanted) {
		err = p.config.WarmUp(ctx, room.Tab)
	}
	if err != nil {
		room.dispose()
		return nil, fmt.Errorf("opening a browser tab: %w", err)
	}
	return room, nil
}

func (r *Room) open(ctx context.Context) (err error) {
	if r.Gate, err = r.pool.config.Guard.Listen(r.instance.gateHost); err != nil {
		return err
	}
	browser := r.instance.conn.Browser()
	created, err := proto.TargetCreateBrowserContext{
		DisposeOnDetach: true,
		ProxyServer:     r.Gate.URL(),
		ProxyBypassList: "<-loopback>", // or loopback would skip the proxy
	}.Call(browser.With(ctx))
	if err != nil {
		return err
	}
	r.context = created.BrowserContextID
	noDownloads := browser.Start(proto.BrowserSetDownloadBehavior{
		Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: r.context,
	})
	if r.Tab, err = devtools.OpenTab(ctx, r.instance.conn, r.context); err != nil {
		return err
	}
	r.instance.closePopups(r.context, r.Tab)
	if err := noDownloads.Wait(ctx, nil); err != nil {
		return err
	}
	return r.signInToGate(ctx)
}

var errGateUnreachable = errors.New("the browser cannot reach Picket's proxy: " +
	"it must be able to connect back to the address that Picket connects from")

// signInToGate answers one challenge from the gate. The context remembers the
// password from then on, and no page can read it.
func (r *Room) signInToGate(ctx context.Context) error {
	session := r.Tab.Session()
	r.Tab.Listen(func(event devtools.Event) {
		var paused struct{ RequestID proto.FetchRequestID }
		switch {
		case event.Method == "Fetch.requestPaused" && event.Decode(&paused):
			session.Start(proto.FetchContinueRequest{RequestID: paused.RequestID})
		case event.Method == "Fetch.authRequired" && event.Decode(&paused):
			session.Start(proto.FetchContinueWithAuth{
				RequestID: paused.RequestID,
				AuthChallengeResponse: &proto.FetchAuthChallengeResponse{
					Response: proto.FetchAuthChallengeResponseResponseProvideCredentials,
					Username: egress.GateUser,
					Password: r.Gate.Password(),
				},
			})
		}
	})
	defer r.Tab.Listen(nil)
	if err := session.Do(ctx, proto.FetchEnable{HandleAuthRequests: true}, nil); err != nil {
		return err
	}
	err := r.Tab.Main().CallAsPage(ctx, nil, `() => fetch("http://gate.invalid/", {mode: "no-cors", credentials: "include"})`)
	if errors.Is(err, devtools.ErrScript) && !r.Broken() {
		return errGateUnreachable
	}
	if err != nil {
		return err
	}
	return session.Do(ctx, proto.FetchDisable{}, nil)
}

func (r *Room) dispose() {
	if r.Gate != nil {
		r.Gate.Close()
	}
	if r.context != "" {
		ctx, cancel := context.WithTimeout(r.pool.ctx, roomTimeout)
		defer cancel()
		if r.instance.conn.Browser().Do(ctx, proto.TargetDisposeBrowserContext{BrowserContextID: r.context}, nil) != nil {
			r.pool.fleet.retire(r.instance) // it still holds the page
		}
		r.instance.tabs.Delete(r.context)
	}
	if r.Tab != nil {
		r.Tab.Release()
	}
	r.pool.fleet.leave(r.instance)
}
