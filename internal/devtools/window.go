package devtools

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/page"
)

// Hide minimises the tab's window. Its pages are then laid out on demand but
// never painted, which saves about a third of the work of loading one. A browser
// that cannot do this leaves the tab as it is.
func (t *Tab) Hide(ctx context.Context) {
	if t.Hidden() {
		return
	}
	browser := t.session.conn.Browser().With(ctx)
	window, err := proto.BrowserGetWindowForTarget{TargetID: proto.TargetTargetID(t.mainID)}.Call(browser)
	if err == nil && setWindow(window.WindowID, proto.BrowserWindowStateMinimized).Call(browser) == nil {
		t.hiddenWindow.Store(&window.WindowID)
	}
}

// Hidden reports whether the tab is not being painted.
func (t *Tab) Hidden() bool { return t.hiddenWindow.Load() != nil }

// Shrink has the tab drawn so small that a frame costs next to nothing, until it
// is shown. Its pages are laid out as before, and cannot tell.
func (t *Tab) Shrink(ctx context.Context) error {
	t.shrunk.Store(true)
	return t.session.Do(ctx, standardSize(1.0/32), nil)
}

func standardSize(scale float64) proto.Request {
	const screenHeight = 960 // as scripts are told; media queries must agree
	return proto.EmulationSetDeviceMetricsOverride{
		Width: page.WindowWidth, Height: page.WindowHeight, DeviceScaleFactor: 1, Scale: &scale,
		ScreenWidth: new(page.WindowWidth), ScreenHeight: new(screenHeight),
	}
}

// Show is Unhide at full size, which screenshots and input need.
func (t *Tab) Show(ctx context.Context) (wasHidden bool, err error) {
	if t.shrunk.Swap(false) {
		if err := t.session.Do(ctx, standardSize(1), nil); err != nil {
			return false, err
		}
	}
	return t.Unhide(ctx)
}

// Unhide has a hidden tab painted from now on, and reports whether it was hidden.
// Observers and animation events need that.
func (t *Tab) Unhide(ctx context.Context) (wasHidden bool, err error) {
	window := t.hiddenWindow.Swap(nil)
	if window == nil {
		return false, nil
	}
	return true, setWindow(*window, proto.BrowserWindowStateNormal).Call(t.session.conn.Browser().With(ctx))
}

func setWindow(id proto.BrowserWindowID, state proto.BrowserWindowState) proto.BrowserSetWindowBounds {
	return proto.BrowserSetWindowBounds{WindowID: id, Bounds: &proto.BrowserBounds{WindowState: state}}
}
