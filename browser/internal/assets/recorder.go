package assets

import (
	"context"
	"encoding/base64"
	"net/http"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/address"
	"picket/internal/devtools"
)

// maxLoads bounds the requests of one page that are followed.
const maxLoads = 1000

// Recorder follows the requests of a tab's top frame, to keep its assets once the page has been read.
type Recorder struct {
	tab  *devtools.Tab
	main proto.PageFrameID

	mu    sync.Mutex
	loads map[proto.NetworkRequestID]*load
}

// load is one request. Its headers are those on the wire, which a page cannot falsify.
type load struct {
	url, origin    string // empty unless it is for an asset
	redirected     bool
	request, reply http.Header
	status, size   int
	finished       time.Time
}

// NewRecorder returns a Recorder for a tab, whose events must be passed to Notice.
func NewRecorder(tab *devtools.Tab) *Recorder {
	return &Recorder{tab: tab, main: tab.Main().ID, loads: map[proto.NetworkRequestID]*load{}}
}

// notice holds the fields of all the events that a Recorder reads.
type notice struct {
	RequestID              proto.NetworkRequestID
	FrameID                proto.PageFrameID
	LoaderID, DocumentURL  string
	Type                   proto.NetworkResourceType
	Request                struct{ URL string }
	RedirectResponse       *struct{}
	Headers                map[string]string
	StatusCode, DataLength int
}

var handlers = map[string]func(*Recorder, *load, *notice){
	"Network.requestWillBeSent":          (*Recorder).noteRequest,
	"Network.requestWillBeSentExtraInfo": func(_ *Recorder, l *load, n *notice) { l.request = n.header() },
	"Network.responseReceivedExtraInfo":  func(_ *Recorder, l *load, n *notice) { l.reply, l.status = n.header(), n.StatusCode },
	"Network.dataReceived":               func(_ *Recorder, l *load, n *notice) { l.size += n.DataLength },
	"Network.loadingFinished":            func(_ *Recorder, l *load, _ *notice) { l.finished = time.Now() },
}

func (n *notice) header() http.Header {
	header := http.Header{}
	for name, value := range n.Headers {
		header.Add(name, value)
	}
	return header
}

// Notice takes one of the tab's events.
func (r *Recorder) Notice(event devtools.Event) {
	handle := handlers[event.Method]
	var n notice
	if handle == nil || event.Session != r.tab.Session() || !event.Decode(&n) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.loads[n.RequestID] == nil {
		if len(r.loads) == maxLoads {
			return
		}
		r.loads[n.RequestID] = &load{}
	}
	handle(r, r.loads[n.RequestID], &n)
}

// IsAsset reports whether requests of a type are for assets.
func IsAsset(kind proto.NetworkResourceType) bool {
	return kind == proto.NetworkResourceTypeScript || kind == proto.NetworkResourceTypeStylesheet || kind == proto.NetworkResourceTypeFont
}

func (r *Recorder) noteRequest(l *load, n *notice) {
	l.redirected = l.redirected || n.RedirectResponse != nil
	if IsAsset(n.Type) && n.FrameID == r.main && n.LoaderID != "" {
		l.url, l.origin = n.Request.URL, address.OriginOf(n.DocumentURL)
	}
}

// Keep asks the browser for the assets that may be kept, and returns a function that
// waits for them and gives them to a caller's cache. It keeps only those of the page
// that the tab shows.
func (r *Recorder) Keep(cache *Cache, caller string, wasPrivate func(url string) bool) (wait func(context.Context)) {
	origin := address.OriginOf(r.tab.Main().URL)
	r.mu.Lock()
	defer r.mu.Unlock()
	var fetches []func(context.Context)
	for id, l := range r.loads {
		if l.url == "" || l.origin != origin || l.redirected || l.request == nil || l.status != http.StatusOK || l.finished.IsZero() || l.size > maxAssetBytes {
			continue
		}
		fresh := lifetime(l.request, l.reply)
		if fresh == 0 {
			continue
		}
		asset := &Asset{URL: l.url, Private: wasPrivate(l.url), origin: origin, headers: headersToKeep(l.reply), expires: l.finished.Add(fresh)}
		call, size := r.tab.Session().Start(proto.NetworkGetResponseBody{RequestID: id}), l.size
		fetches = append(fetches, func(ctx context.Context) {
			// The browser gives text as it decoded it. If that changed its length, these are not the server's bytes.
			if asset.body = bodyOf(ctx, call); size > 0 && len(asset.body) == size {
				cache.put(caller, asset)
			}
		})
	}
	return func(ctx context.Context) {
		for _, fetch := range fetches {
			fetch(ctx)
		}
	}
}

// bodyOf returns nothing if the browser no longer has the body.
func bodyOf(ctx context.Context, call *devtools.Call) []byte {
	var reply proto.NetworkGetResponseBodyResult
	if call.Wait(ctx, &reply) != nil {
		return nil
	}
	if !reply.Base64Encoded {
		return []byte(reply.Body)
	}
	body, _ := base64.StdEncoding.DecodeString(reply.Body) // a part has the wrong length
	return body
}
