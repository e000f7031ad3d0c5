package devtools

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// Hide minimises the tab's window. Its pages are then laid out on demand but
// never painted, which saves about a third of the work of loading one. A browser
// that cannot do this leaves the tab as it is.
func (t *Tab) Hide(ctx context.Context) {
	browser := t.session.conn.Browser().With(ctx)
	window, err := proto.BrowserGetWindowForTarget{TargetID: proto.TargetTargetID(t.mainID)}.Call(browser)
	if err == nil && setWindow(window.WindowID, proto.BrowserWindowStateMinimized).Call(browser) == nil {
		t.hiddenWindow.Store(&window.WindowID)
	}
}

// Show has a hidden tab painted from now on, and reports whether it was hidden.
// Observers, animation events and screenshots need that.
func (t *Tab) Show(ctx context.Context) (wasHidden bool, err error) {
	window := t.hiddenWindow.Swap(nil)
	if window == nil {
		return false, nil
	}
	return true, setWindow(*window, proto.BrowserWindowStateNormal).Call(t.session.conn.Browser().With(ctx))
}

func setWindow(id proto.BrowserWindowID, state proto.BrowserWindowState) proto.BrowserSetWindowBounds {
	return proto.BrowserSetWindowBounds{WindowID: id, Bounds: &proto.BrowserBounds{WindowState: state}}
}
