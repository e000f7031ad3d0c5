package picket

import (
	"context"
	"net/http"
	"net/url"

	"picket/internal/egress"
)

// credentialFor spends a use of a lease on the page at address. The secret goes only with reads of what its binding covers.
func (r *Reader) credentialFor(ctx context.Context, lease string, address *url.URL) (*egress.Credential, error) {
	credential, err := r.gate.Keeper.Redeem(ctx, r.gate.Keeper.LeaseHandle(ctx, lease), http.MethodGet, address)
	if err != nil {
		return nil, err
	}
	// A page's scripts do not pass warden, so they get to read and nothing more.
	covers := func(method string, other *url.URL) bool {
		return (method == http.MethodGet || method == http.MethodHead) && credential.Covers(method, other)
	}
	return &egress.Credential{Covers: covers, Header: credential.Header, Value: credential.Value.Reveal()}, nil
}
