package contain

import (
	"context"
	"net/http"
	"net/url"

	"picket/internal/govern"
	"picket/internal/hold"
)

// ForRead returns the rules of a plain read: its page may not pass on what the
// agent put in its address. It returns nil if there is nothing to pass on.
func ForRead(ctx context.Context, gate *govern.Gate, target *url.URL) *Rules {
	if target.RawQuery+target.Fragment == "" {
		return nil
	}
	r := New(ctx, gate, "picket_observe")
	r.onlyReads = true
	if r.Open(ctx, target.String()); len(r.written) == 0 {
		return nil
	}
	return r
}

// AdmitsPart is Judge for a style sheet or an image that is fetched without a browser.
func (r *Rules) AdmitsPart(target *url.URL) bool {
	check := r.Judge(&hold.Request{Method: http.MethodGet, URL: target, Header: http.Header{}, Source: hold.Source{Passive: true}})
	return check == nil || check() == nil
}

// CheckSignedInRead admits a GET with a credential, which waits if its address says that it deletes, pays or grants.
func CheckSignedInRead(ctx context.Context, gate *govern.Gate, target *url.URL) error {
	if request := (&hold.Request{Method: http.MethodGet, URL: target}); !addressIsGrave(request) && !overridesMethod(request) {
		return nil
	}
	return gate.CheckEffect(ctx, govern.Effect{Method: http.MethodGet, URL: target.String(), Consequential: true})
}
