package broker

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"picket"
	"picket/internal/egress"
	"picket/keeper"
)

// SignIn returns the way for a Reader to read the page at address with a lease.
// The secret goes only with reads of what its binding covers, and only if the page is loaded.
func SignIn(ctx context.Context, k *keeper.Keeper, lease, address string) (*picket.SignIn, error) {
	handle := k.LeaseHandle(ctx, lease)
	if _, err := k.Scope(ctx, handle); err != nil {
		return nil, err
	}
	redeem := func() (*egress.Credential, error) {
		target, err := url.Parse(strings.TrimSpace(address))
		if err != nil {
			return nil, egress.ErrBadURL
		}
		credential, err := k.Redeem(ctx, handle, http.MethodGet, target)
		if err != nil {
			return nil, err
		}
		// A page's scripts do not pass warden, so they get to read and nothing more.
		covers := func(method string, other *url.URL) bool {
			return (method == http.MethodGet || method == http.MethodHead) && credential.Covers(method, other)
		}
		return &egress.Credential{Covers: covers, Header: credential.Header, Value: credential.Value.Reveal()}, nil
	}
	return &picket.SignIn{Name: lease, Credential: redeem}, nil
}
