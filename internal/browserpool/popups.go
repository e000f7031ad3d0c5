package browserpool

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

// Handlers take what a context's pages open. They run on the
// connection's reader, so they must never wait.
type Handlers struct {
	// Popup is given each new tab while it is still held. It reports whether it took it.
	Popup func(held proto.TargetAttachedToTarget) bool
	// Download, if set, is given the events of every download in the browser.
	Download func(devtools.Event)
}

// Handle lets the context's pages open tabs, and download files. The browser keeps
// those in a folder of its own profile, each under the guid of its events.
func (c *Context) Handle(ctx context.Context, set Handlers) error {
	c.instance.handlers.Store(c.id, set)
	if set.Download == nil {
		return nil
	}
	return c.Browser().Do(ctx, proto.BrowserSetDownloadBehavior{
		Behavior: proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: c.id, DownloadPath: c.downloadFolder(), EventsEnabled: true,
	}, nil)
}

// downloadFolder is relative to the folder that the browser runs in.
func (c *Context) downloadFolder() string { return "downloads-" + string(c.id) }

// DownloadPath returns where the browser has a download, on its own machine.
func (c *Context) DownloadPath(guid string) string {
	if c.instance.profile == "" {
		return path.Join("/proc/self/cwd", c.downloadFolder(), guid)
	}
	return filepath.Join(c.instance.profile, c.downloadFolder(), guid)
}

// RemoveDownloads deletes the browser's copies. On another machine they go only with
// its profile, so that browser is replaced once its other contexts have ended.
func (c *Context) RemoveDownloads() {
	if c.instance.profile == "" {
		c.pool.fleet.retire(c.instance)
	} else if profile, err := os.OpenRoot(c.instance.profile); err == nil {
		_ = errors.Join(profile.RemoveAll(c.downloadFolder()), profile.Close())
	}
}

// CancelDownload stops a download, and has the browser delete what it has of it.
func (c *Context) CancelDownload(guid string) {
	c.Browser().Start(proto.BrowserCancelDownload{GUID: guid, BrowserContextID: c.id})
}

// Browser returns the session of the context's browser.
func (c *Context) Browser() *devtools.Session { return c.instance.conn.Browser() }

// notice takes the browser's own events. A new tab in one of Picket's contexts
// is closed unless a handler takes it.
func (i *instance) notice(event devtools.Event) {
	var held proto.TargetAttachedToTarget
	switch {
	case event.Method == "Target.detachedFromTarget" && event.Decode(&held):
		i.conn.Detached(held.SessionID)
	case event.Method == "Target.attachedToTarget" && event.Decode(&held) && held.TargetInfo != nil && held.WaitingForDebugger:
		set, ours := i.handlers.Load(held.TargetInfo.BrowserContextID)
		if !ours || set.(Handlers).Popup == nil || !set.(Handlers).Popup(held) {
			i.conn.Dismiss(held, ours)
		}
	case strings.HasPrefix(event.Method, "Browser.download"):
		i.handlers.Range(func(_, set any) bool {
			if download := set.(Handlers).Download; download != nil {
				download(event)
			}
			return true
		})
	}
}
