package browserpool

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/chromium"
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
	profile   string     // the folder of a local browser
	handlers  sync.Map   // the Handlers of each of Picket's contexts that has its tab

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
	if process, isLocal := transport.(*chromium.Process); isLocal {
		i.profile = process.Profile()
	}
	// Only this Close is sure to wait until a local browser has been cleared away.
	defer transport.Close()
	i.conn = devtools.NewConn(transport)
	defer i.conn.Close()
	i.conn.Browser().Listen(i.notice)
	i.conn.Browser().Start(devtools.HoldNewTabs)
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
