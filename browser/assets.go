package browser

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/assets"
	"picket/internal/address"
	"picket/internal/caller"
)

// keptAssets is what one read takes from its caller's cache, and adds to it.
type keptAssets struct {
	origin   string
	fresh    map[string]*assets.Asset
	recorder *assets.Recorder
}

// useAssets lets the tab of a read share assets with the caller's other reads, unless
// it is signed in. It returns the function to call once the page has been measured.
func (t *tab) useAssets(ctx context.Context, cache *assets.Cache) (keep func()) {
	if t.HTML != "" || t.Visit.Credential != nil {
		return func() {}
	}
	name, origin := caller.From(ctx), address.OriginOf(t.URL)
	kept := &keptAssets{origin: origin, fresh: cache.Of(name, origin), recorder: assets.NewRecorder(t.cdp)}
	t.assets.Store(kept)
	return func() {
		wait := kept.recorder.Keep(cache, name, t.Visit.WasPrivate)
		t.context.CloseAfter(wait)
	}
}

var patternEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

// patterns match the requests that the cache can answer.
func (k *keptAssets) patterns() (patterns []*proto.FetchRequestPattern) {
	if k == nil {
		return nil
	}
	for url := range k.fresh {
		patterns = append(patterns, &proto.FetchRequestPattern{URLPattern: patternEscapes.Replace(url)})
	}
	return patterns
}

// keptAsset returns what the cache has for a request, if anything.
func (i *interceptor) keptAsset(p *paused) *assets.Asset {
	kept := i.assets.Load()
	if kept == nil || p.Request.Method != http.MethodGet || !assets.IsAsset(p.ResourceType) ||
		p.FrameID != i.navigation.mainFrame || address.OriginOf(i.cdp.Main().URL) != kept.origin {
		return nil
	}
	// A read must know that it has reached a private address, and a cache would keep that from it.
	if asset := kept.fresh[p.Request.URL]; asset != nil && (!asset.Private || i.Visit.WasPrivate(asset.URL)) {
		return asset
	}
	return nil
}
