package devtools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"
)

// Tab is one page with all of its frames, cross-site ones too.
type Tab struct {
	session *Session
	mainID  proto.PageFrameID
	crashed chan struct{}

	hiddenWindow atomic.Pointer[proto.BrowserWindowID] // nil while the tab is shown
	shrunk       atomic.Bool

	mu       sync.Mutex
	frames   map[proto.PageFrameID]*frameState
	sheets   sheetLog
	sessions []*Session      // the tab's own, then one for each cross-site frame
	workers  []*Session      // watched only for their requests
	setup    []proto.Request // what each new frame session gets before it runs
	pauses   map[*Session]chan struct{}
	frozen   bool
	listener func(Event)
	onAttach func(session *Session, isWorker bool)
}

// autoAttach holds new cross-site frames and workers until they are set up.
var autoAttach = Raw{"Target.setAutoAttach", map[string]any{
	"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true,
	"filter": []map[string]string{{"type": "iframe"}, {"type": "worker"}},
}}

// watchRequests reports requests. It has room for the bodies that a page lets go of, such as those of fonts.
var watchRequests = Raw{"Network.enable", map[string]any{
	"maxTotalBufferSize": 8 << 20, "maxResourceBufferSize": 1 << 20, "maxPostDataSize": 1,
}}

// OpenTab opens a blank tab of the standard size in a browser context. Disposing
// of the context closes it; call Release then.
func OpenTab(ctx context.Context, conn *Conn, browserContext proto.BrowserBrowserContextID) (*Tab, error) {
	browser := conn.Browser().With(ctx)
	target, err := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: browserContext}.Call(browser)
	if err != nil {
		return nil, err
	}
	attached, err := proto.TargetAttachToTarget{TargetID: target.TargetID, Flatten: true}.Call(browser)
	if err != nil {
		return nil, err
	}
	t, window := newTab(conn.session(attached.SessionID), target.TargetID)
	err = t.Apply(ctx, proto.PageEnable{}, proto.RuntimeEnable{}, watchRequests, autoAttach)
	if err == nil {
		err = window.Wait(ctx, nil)
	}
	if err != nil {
		t.Release()
		return nil, err
	}
	return t, nil
}

// newTab also returns the command that gives the tab the standard size.
func newTab(session *Session, target proto.TargetTargetID) (*Tab, *Call) {
	mainID := proto.PageFrameID(target)
	t := &Tab{
		session:  session,
		mainID:   mainID,
		crashed:  make(chan struct{}),
		frames:   map[proto.PageFrameID]*frameState{mainID: {session: session}},
		sheets:   newSheetLog(),
		sessions: []*Session{session},
	}
	session.Listen(t.handle)
	return t, session.Start(standardSize(1))
}

// Session returns the session of the tab itself, which also serves its main frame.
func (t *Tab) Session() *Session { return t.session }

// Crashed is closed if the main frame's process dies or the tab is closed.
func (t *Tab) Crashed() <-chan struct{} { return t.crashed }

// Size counts the tab's frames, and its sessions with those of workers.
func (t *Tab) Size() (frames, sessions int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.frames), len(t.sessions) + len(t.workers)
}

// Listen sets the function that gets the events of all the tab's sessions, under
// the rules of Session.Listen. The tab's frames already reflect each event.
func (t *Tab) Listen(listener func(Event)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.listener = listener
}

// OnAttach sets the function that gets each new cross-site frame and worker before
// its scripts run. It may Start commands, but must neither wait nor call the tab.
func (t *Tab) OnAttach(setUp func(session *Session, isWorker bool)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.onAttach = setUp
}

// Workers returns the sessions of the tab's workers.
func (t *Tab) Workers() []*Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.workers)
}

// Apply runs commands in the session of every frame, present and future. Later
// workers get those of the Network and Target domains.
func (t *Tab) Apply(ctx context.Context, requests ...proto.Request) error {
	t.mu.Lock()
	t.setup = append(t.setup, requests...)
	var calls []*Call
	for _, session := range t.sessions {
		for _, request := range requests {
			calls = append(calls, session.Start(request))
		}
	}
	t.mu.Unlock()
	return t.waitForLiving(ctx, calls)
}

// waitForLiving is WaitAll, except that a frame may go away meanwhile.
func (t *Tab) waitForLiving(ctx context.Context, calls []*Call) error {
	for _, call := range calls {
		if err := call.Wait(ctx, nil); t.matters(call.session, err) {
			return err
		}
	}
	return nil
}

// matters is false for no error, and for that of a frame which has gone away.
func (t *Tab) matters(session *Session, err error) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	// Nothing reports the end of a session whose parent ended first.
	if refusal, ok := errors.AsType[*Error](err); ok && strings.HasPrefix(refusal.Message, "Session with given id not found") {
		t.drop(session)
	}
	return err != nil && (session == t.session || slices.Contains(t.sessions, session))
}

// Release frees what the connection holds for the tab.
func (t *Tab) Release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, session := range slices.Concat(t.sessions, t.workers) {
		t.drop(session)
	}
}

func (t *Tab) handle(event Event) {
	t.mu.Lock()
	switch event.Method {
	case "Target.attachedToTarget":
		t.adopt(event)
	case "Target.detachedFromTarget":
		var detached proto.TargetDetachedFromTarget
		if event.Decode(&detached) {
			t.drop(t.session.conn.session(detached.SessionID))
		}
	case "Inspector.targetCrashed", "Inspector.detached":
		t.drop(event.Session)
	case "Debugger.paused":
		t.notePause(event.Session)
	case "Network.requestWillBeSent":
		t.sheets.noteRequest(event)
	case "Network.loadingFailed":
		t.sheets.noteFailure(event)
	default:
		t.trackFrames(event)
	}
	listener := t.listener
	t.mu.Unlock()
	if listener != nil {
		listener(event)
	}
}

// adopt sets up a new cross-site frame or worker, and lets it run.
func (t *Tab) adopt(event Event) {
	var attached struct {
		SessionID  proto.TargetSessionID `json:"sessionId"`
		TargetInfo struct {
			ID     proto.PageFrameID `json:"targetId"`
			Type   string            `json:"type"`
			Parent proto.PageFrameID `json:"parentFrameId"`
		} `json:"targetInfo"`
	}
	if !event.Decode(&attached) {
		return
	}
	session := t.session.conn.session(attached.SessionID)
	session.Listen(t.handle)
	if info := attached.TargetInfo; info.Type == "iframe" {
		t.sessions = append(t.sessions, session)
		t.place(info.ID, info.Parent, session)
		for _, request := range t.setup {
			session.Start(request)
		}
	} else {
		t.workers = append(t.workers, session)
		for _, request := range t.setup {
			if domain, _, _ := strings.Cut(request.ProtoReq(), "."); domain == "Network" || domain == "Target" {
				session.Start(request)
			}
		}
	}
	if t.onAttach != nil {
		t.onAttach(session, attached.TargetInfo.Type != "iframe")
	}
	session.Start(proto.RuntimeRunIfWaitingForDebugger{})
}

func (t *Tab) drop(session *Session) {
	if session == t.session && slices.Contains(t.sessions, session) {
		close(t.crashed)
	}
	isIt := func(other *Session) bool { return other == session }
	t.sessions = slices.DeleteFunc(t.sessions, isIt)
	t.workers = slices.DeleteFunc(t.workers, isIt)
	t.session.conn.forget(session)
}
