package devtools

import "github.com/go-rod/rod/lib/proto"

// HoldNewTabs has the browser report each new tab with Target.attachedToTarget,
// and hold it before its first request. Answer with Conn.Dismiss or Tab.Popup.
var HoldNewTabs = Raw{"Target.setAutoAttach", map[string]any{
	"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true,
	"filter": []map[string]string{{"type": "page"}},
}}

// Dismiss lets go of a held tab, and closes it first if asked to.
func (c *Conn) Dismiss(held proto.TargetAttachedToTarget, closing bool) {
	browser, session := c.Browser(), c.session(held.SessionID)
	if closing {
		// Its opener waits until it runs, and it may run for a moment before it is closed.
		session.Start(Raw{"Fetch.enable", map[string]any{}})
		browser.Start(proto.TargetCloseTarget{TargetID: held.TargetInfo.TargetID})
	}
	resumed := session.Start(proto.RuntimeRunIfWaitingForDebugger{})
	if !closing {
		go func() {
			<-resumed.done
			browser.Start(proto.TargetDetachFromTarget{SessionID: held.SessionID})
		}()
	}
}

// Detached tells a tab's session that the browser has ended it.
func (c *Conn) Detached(id proto.TargetSessionID) {
	c.deliverEvent(&message{SessionID: id, Method: "Inspector.detached"})
	c.forget(c.session(id))
}

// Popup takes on a held tab, and sets it up as t is. It stays held until Resume.
func (t *Tab) Popup(held proto.TargetAttachedToTarget) *Tab {
	popup, _ := newTab(t.session.conn.session(held.SessionID), held.TargetInfo.TargetID)
	t.mu.Lock()
	setup := t.setup[:len(t.setup):len(t.setup)]
	t.mu.Unlock()
	popup.setup = setup
	for _, request := range setup {
		popup.session.Start(request)
	}
	return popup
}

// Resume lets a held tab run.
func (t *Tab) Resume() *Call { return t.session.Start(proto.RuntimeRunIfWaitingForDebugger{}) }

// Close closes the tab.
func (t *Tab) Close() {
	t.session.conn.Browser().Start(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.mainID)})
	t.Release()
}
