package browserpool

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

const (
	pulseInterval = 2 * time.Second
	pulseTimeout  = 10 * time.Second
)

// instance is one connection to one browser.
type instance struct {
	started   chan struct{} // closed once conn or err is set
	conn      *devtools.Conn
	err       error
	proxyHost netip.Addr // Picket's address as the browser sees it
	tabs      sync.Map   // the one target that belongs in each of Picket's contexts

	// The fleet's lock guards these.
	occupied int
	served   int
	retired  bool
}

// run connects, and then watches the browser until it ends or ctx does. A
// browser that stops answering is dropped, so that its reads move elsewhere.
func (i *instance) run(ctx context.Context, from source) {
	var transport devtools.Transport
	if transport, i.proxyHost, i.err = from.connect(ctx); i.err != nil {
		close(i.started)
		return
	}
	// Only this Close is sure to wait until a local browser has been cleared away.
	defer transport.Close()
	i.conn = devtools.NewConn(transport)
	defer i.conn.Close()
	i.conn.Browser().Listen(i.closeIfPopup)
	i.conn.Browser().Start(devtools.Raw{Method: "Target.setDiscoverTargets", Params: map[string]any{
		"discover": true, "filter": []map[string]string{{"type": "page"}},
	}})
	close(i.started)
	for i.answers(ctx) {
		select {
		case <-ctx.Done():
		case <-i.conn.Done():
		case <-time.After(pulseInterval):
		}
	}
}

func (i *instance) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pulseTimeout)
	defer cancel()
	return i.conn.Browser().Do(ctx, proto.BrowserGetVersion{}, nil) == nil
}

// ended reports whether the instance failed to start or has stopped since.
func (i *instance) ended() bool {
	return isClosed(i.started) && (i.err != nil || isClosed(i.conn.Done()))
}

// closePopups has every later tab in a context closed.
func (i *instance) closePopups(browserContext proto.BrowserBrowserContextID, own *devtools.Tab) {
	i.tabs.Store(browserContext, proto.TargetTargetID(own.Main().ID))
}

func (i *instance) closeIfPopup(event devtools.Event) {
	var created proto.TargetTargetCreated
	if event.Method != "Target.targetCreated" || !event.Decode(&created) || created.TargetInfo == nil {
		return
	}
	target := created.TargetInfo
	if own, ours := i.tabs.Load(target.BrowserContextID); ours && own != target.TargetID {
		event.Session.Start(proto.TargetCloseTarget{TargetID: target.TargetID})
	}
}
