// Package assets keeps the scripts, style sheets and fonts that a server lets any
// cache keep, so that the next page of a site does not fetch them again. They are
// all that passes from one read to another.
package assets

import (
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

const (
	maxLifetime       = time.Hour
	maxAssetBytes     = 8 << 20
	maxBytesPerCaller = 32 << 20
	// minAssetCost is what a small asset counts for, which bounds their number.
	minAssetCost = 32 << 10
)

// Asset is one reply.
type Asset struct {
	URL     string
	Private bool // it came from an address that is not public

	origin  string // of the page that asked for it
	headers []*proto.FetchHeaderEntry
	body    []byte
	expires time.Time
}

// Answer returns the command that gives the asset to a paused request.
func (a *Asset) Answer(request proto.FetchRequestID) proto.Request {
	return proto.FetchFulfillRequest{RequestID: request, ResponseCode: 200, ResponseHeaders: a.headers, Body: a.body}
}

// Cache holds assets apart for each caller, and for each origin whose pages
// asked for them. Its zero value is empty, and it is safe for concurrent use.
type Cache struct {
	mu       sync.Mutex
	byCaller map[string][]*Asset // oldest first
}

// Of returns the fresh assets that a caller has for the pages of an origin, by address.
func (c *Cache) Of(caller, origin string) map[string]*Asset {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := map[string]*Asset{}
	for _, a := range c.byCaller[caller] {
		if a.origin == origin && time.Now().Before(a.expires) {
			found[a.URL] = a
		}
	}
	return found
}

// put keeps an asset, at the cost of the caller's oldest ones.
func (c *Cache) put(caller string, added *Asset) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byCaller == nil {
		c.byCaller = map[string][]*Asset{}
	}
	kept := append(slices.DeleteFunc(c.byCaller[caller], func(a *Asset) bool {
		return a.origin == added.origin && a.URL == added.URL || time.Now().After(a.expires)
	}), added)
	first := len(kept)
	for size := 0; first > 0; first-- {
		if size += max(len(kept[first-1].body), minAssetCost); size > maxBytesPerCaller {
			break
		}
	}
	c.byCaller[caller] = slices.Delete(kept, 0, first)
}
