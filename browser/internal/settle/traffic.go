package settle

import (
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

// How long something in flight is waited for. What is absent, such as video,
// beacons and prefetches, cannot change the text.
const (
	contentTimeout = 6 * time.Second
	channelTimeout = time.Second // an open socket or stream may never speak
	endlessTimeout = time.Hour   // only the read's own deadline ends it
)

var timeoutByType = map[proto.NetworkResourceType]time.Duration{
	proto.NetworkResourceTypeDocument:    contentTimeout,
	proto.NetworkResourceTypeScript:      contentTimeout,
	proto.NetworkResourceTypeXHR:         contentTimeout,
	proto.NetworkResourceTypeFetch:       contentTimeout,
	proto.NetworkResourceTypeFont:        contentTimeout,
	proto.NetworkResourceTypeImage:       contentTimeout / 2,
	proto.NetworkResourceTypeEventSource: channelTimeout,
	proto.NetworkResourceTypeWebSocket:   channelTimeout,
	// Without its style sheet, a page would show text that the sheet hides.
	proto.NetworkResourceTypeStylesheet: endlessTimeout,
}

// A request counts as polling once its address has been asked for so often. With
// a query that varies, it may instead be a chain of steps, so that takes longer.
const (
	freshRepeats = 2
	freshQueries = 8
)

// pending is a request, or a frame that is loading.
type pending struct {
	kind    proto.NetworkResourceType // empty for a frame
	frame   proto.PageFrameID
	loader  proto.NetworkLoaderID
	polling bool
	giveUp  time.Time

	ofWorker bool
}

// traffic follows what a tab has in flight.
type traffic struct {
	mainFrame proto.PageFrameID
	changed   chan struct{}

	mu        sync.Mutex
	pending   map[string]*pending                         // by request or frame id
	asked     map[string]int                              // requests so far for each address
	arrivals  int                                         // finished requests that may have brought something new
	unhandled bool                                        // the page may not have dealt with one of those yet
	documents int                                         // documents that the main frame has had
	parsing   bool                                        // the main document is not yet all there
	loaders   map[proto.PageFrameID]proto.NetworkLoaderID // of the document that each frame has
	mainURL   string
	sockets   map[string]bool // the open sockets and event streams
	reloads   int             // how often in a row the main frame has loaded mainURL again
	refresh   refresh

	workersCount  bool // see workers.go
	stepped       bool // an agent has taken a step
	stepDocuments int  // the documents that the main frame had had by the latest one
}

func newTraffic(mainFrame proto.PageFrameID) *traffic {
	return &traffic{
		mainFrame: mainFrame,
		changed:   make(chan struct{}, 1),
		pending:   map[string]*pending{},
		loaders:   map[proto.PageFrameID]proto.NetworkLoaderID{},
		asked:     map[string]int{},
		sockets:   map[string]bool{},
	}
}

// notice holds the fields of all the events that traffic reads.
type notice struct {
	RequestID string
	LoaderID  proto.NetworkLoaderID
	FrameID   proto.PageFrameID
	Type      proto.NetworkResourceType
	Request   struct{ URL string }
	Frame     struct {
		ID       proto.PageFrameID
		LoaderID proto.NetworkLoaderID
		URL      string
	}
	Reason, Disposition string
	refresh
}

var trafficHandlers = map[string]func(*traffic, *notice){
	"Network.requestWillBeSent":      (*traffic).start,
	"Network.webSocketCreated":       (*traffic).openSocket,
	"Network.webSocketClosed":        (*traffic).finish,
	"Network.webSocketFrameSent":     (*traffic).expectAnswer,
	"Network.webSocketFrameReceived": (*traffic).takeAnswer,
	"Network.loadingFinished":        (*traffic).finish,
	"Network.loadingFailed":          (*traffic).finish,
	"Page.frameRequestedNavigation":  (*traffic).expectFrame,
	"Page.frameStartedLoading":       (*traffic).startFrame,
	"Page.frameStoppedLoading":       (*traffic).stopFrame,
	"Page.frameDetached":             (*traffic).detachFrame,
	"Page.frameNavigated":            (*traffic).replaceDocument,
	"Page.frameScheduledNavigation":  (*traffic).scheduleRefresh,
}

func (t *traffic) note(event devtools.Event) {
	handle := trafficHandlers[event.Method]
	var n notice
	if handle == nil || !event.Decode(&n) {
		return
	}
	t.mu.Lock()
	handle(t, &n)
	t.mu.Unlock()
	t.signal()
}

func (t *traffic) noteParsed() {
	t.mu.Lock()
	t.parsing = false
	t.mu.Unlock()
	t.signal()
}

// noteStopped forgets the rest of the main document, whose end is not reported when its load is stopped.
func (t *traffic) noteStopped() {
	t.mu.Lock()
	maps.DeleteFunc(t.pending, func(_ string, p *pending) bool {
		return p.kind == proto.NetworkResourceTypeDocument && p.loader == t.loaders[t.mainFrame]
	})
	t.mu.Unlock()
	t.noteParsed()
}

func (t *traffic) signal() {
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

func (t *traffic) start(n *notice) {
	timeout, matters := timeoutByType[n.Type]
	if !matters {
		return
	}
	if n.Type == proto.NetworkResourceTypeEventSource || n.Type == proto.NetworkResourceTypeWebSocket {
		t.sockets[n.RequestID] = true
	}
	polling := t.isPolling(n.Request.URL) && timeout != endlessTimeout
	if n.Type == proto.NetworkResourceTypeDocument && n.FrameID == t.mainFrame {
		timeout, polling = endlessTimeout, false
	}
	ofWorker := n.LoaderID == "" && n.Type != proto.NetworkResourceTypeWebSocket
	t.pending[n.RequestID] = &pending{n.Type, n.FrameID, n.LoaderID, polling, time.Now().Add(timeout), ofWorker}
}

func (t *traffic) isPolling(address string) bool {
	path, _, _ := strings.Cut(address, "?")
	anyQuery := path + "?*"
	t.asked[address]++
	t.asked[anyQuery]++
	return t.asked[address] > freshRepeats || t.asked[anyQuery] > freshQueries
}

func (t *traffic) openSocket(n *notice) {
	n.Type, n.Request.URL = proto.NetworkResourceTypeWebSocket, n.URL
	t.start(n)
}

func (t *traffic) finish(n *notice) {
	if p := t.pending[n.RequestID]; p != nil && !p.polling && !t.ignores(p) && p.kind != proto.NetworkResourceTypeImage {
		t.arrivals++
		// Nothing reports when a script has dealt with these, as the load event does for the rest.
		if p.kind == proto.NetworkResourceTypeFetch || t.pending[string(p.frame)] == nil {
			t.unhandled = true
		}
	}
	delete(t.pending, n.RequestID)
	delete(t.sockets, n.RequestID)
}

// expectFrame covers the moment between a script's navigation and its request.
func (t *traffic) expectFrame(n *notice) {
	if n.Disposition == "currentTab" && t.pending[string(n.FrameID)] == nil {
		t.pending[string(n.FrameID)] = &pending{frame: n.FrameID, giveUp: time.Now().Add(channelTimeout / 4)}
	}
}

func (t *traffic) startFrame(n *notice) {
	t.pending[string(n.FrameID)] = &pending{frame: n.FrameID, giveUp: time.Now().Add(contentTimeout / 2)}
}

func (t *traffic) stopFrame(n *notice) {
	delete(t.pending, string(n.FrameID))
	if n.FrameID == t.mainFrame {
		t.parsing = false
	}
}

func (t *traffic) detachFrame(n *notice) {
	if n.Reason != "swap" {
		maps.DeleteFunc(t.pending, func(_ string, p *pending) bool { return p.frame == n.FrameID })
	}
}

// replaceDocument forgets the old document's requests, whose end is not reported.
func (t *traffic) replaceDocument(n *notice) {
	isMain := n.Frame.ID == t.mainFrame
	maps.DeleteFunc(t.pending, func(_ string, p *pending) bool {
		return (isMain || p.frame == n.Frame.ID) && p.loader != n.Frame.LoaderID
	})
	t.loaders[n.Frame.ID] = n.Frame.LoaderID
	t.startFrame(&notice{FrameID: n.Frame.ID})
	if isMain {
		t.documents++
		t.reloads++
		if n.Frame.URL != t.mainURL {
			t.mainURL, t.reloads = n.Frame.URL, 0
		}
		t.parsing, t.refresh = true, refresh{}
		clear(t.asked)
		clear(t.sockets)
	}
}

func (t *traffic) markUnhandled() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unhandled = true
}

func (t *traffic) takeUnhandled() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	unhandled := t.unhandled
	t.unhandled = false
	return unhandled
}

// Await says whether a request that is open is one to wait for. One that is held for a person is not.
func (p *Page) Await(requestID string, awaited bool) {
	t := p.traffic
	t.mu.Lock()
	if delete(t.pending, requestID); awaited {
		t.pending[requestID] = &pending{kind: proto.NetworkResourceTypeFetch, giveUp: time.Now().Add(contentTimeout)}
	}
	t.mu.Unlock()
	t.signal()
}
