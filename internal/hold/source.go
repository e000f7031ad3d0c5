package hold

import (
	"context"
	"net/http"
	"net/url"

	"picket/internal/address"
)

// Source is what is known of where in the browser a request comes from.
type Source struct {
	// Navigates says that the reply would replace a frame's document, and Top that the frame is a tab's own.
	Navigates, Top bool
	// Passive says that it fetches a part of a page, such as an image, and not data for a script.
	Passive bool
	// Beacon says that no script will read the reply.
	Beacon bool
	// FirstParty says that no other origin's frame or redirect had a hand in it.
	FirstParty bool
	// Foreign says that it may come from a frame of another origin than the tab's.
	Foreign bool
	// Fragment, with its #, is the part of the address that goes to the next page and not to its server.
	Fragment string
	// Frame is nil if the browser did not announce the request, as for a WebSocket.
	Frame Frame
}

// Frame is the document that made a request, as far as holding the request concerns it.
type Frame interface {
	// Suspend stops the tab's waiting for the request. It reports false if the page is stuck until it has an answer.
	Suspend(ctx context.Context) bool
	// Resume has the tab wait for the request again.
	Resume()
	// Navigate sends the frame to an address.
	Navigate(ctx context.Context, address string) error
}

// maxSources bounds what a page can make its Filter remember.
const maxSources = 4096

func sourceKey(method string, target *url.URL) string {
	return method + " " + address.Origin(target) + target.RequestURI()
}

// Announce tells the Filter where a request that is on its way to the proxy comes
// from. It reports whether the request stands in for a held navigation.
func (f *Filter) Announce(method string, target *url.URL, source Source) (replays bool) {
	if f.rules != nil && !f.inspectsAll() && f.rules.Watches(&Request{Method: method, URL: target, Source: source}) {
		f.InspectAll()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.sources) >= maxSources {
		clear(f.sources)
	}
	f.sources[sourceKey(method, target)] = source
	return source.Navigates && f.replay.isFor(target)
}

// sourceOf falls back on the headers that only the browser can set.
func (f *Filter) sourceOf(request *http.Request) Source {
	f.mu.Lock()
	defer f.mu.Unlock()
	if source, announced := f.sources[sourceKey(request.Method, request.URL)]; announced && request.Header.Get("Upgrade") == "" {
		return source
	}
	navigates := request.Header.Get("Sec-Fetch-Mode") == "navigate" || request.Header.Get("Upgrade-Insecure-Requests") != ""
	return Source{
		Navigates:  navigates,
		Top:        navigates,
		FirstParty: request.Header.Get("Sec-Fetch-Site") == "same-origin" || address.OriginOf(request.Header.Get("Origin")) == address.Origin(request.URL),
	}
}
