package picket

import (
	"context"
	"net/http"
	"net/url"

	"picket/browser"
	"picket/internal/contain"
	"picket/internal/egress"
)

// prepareVisit gives a read of an address its credential, and the checks on where the page leads.
func (r *Reader) prepareVisit(ctx context.Context, request Request, address *url.URL, job *browser.Request) error {
	visit, signedIn := request.visit, request.Lease != ""
	visit.CheckRedirect = func(ctx context.Context, next *url.URL) error {
		if err := r.gate.CheckRedirect(ctx, request.URL, next.String()); err != nil || !visit.Credential.AppliesTo(http.MethodGet, next) {
			return err
		}
		return contain.CheckSignedInRead(ctx, r.gate, next)
	}
	job.Visit = visit
	if rules := contain.ForRead(ctx, r.gate, address); rules != nil {
		job.Rules, visit.AdmitsPart = rules, rules.AdmitsPart
	}
	if !signedIn {
		return nil
	}
	handle := r.gate.Keeper.LeaseHandle(ctx, request.Lease)
	if _, err := r.gate.Keeper.Scope(ctx, handle); err != nil {
		return err
	}
	if err := contain.CheckSignedInRead(ctx, r.gate, address); err != nil {
		return err
	}
	credential, err := r.gate.Keeper.Redeem(ctx, handle, http.MethodGet, address)
	if err != nil {
		return err
	}
	// Nobody can be asked about what the page itself sends, so it gets to read and nothing more.
	covers := func(method string, other *url.URL) bool {
		return (method == http.MethodGet || method == http.MethodHead) && credential.Covers(method, other)
	}
	visit.Credential = &egress.Credential{Covers: covers, Header: credential.Header, Value: credential.Value.Reveal(), Scrub: r.gate.Keeper.ScrubbingWriter}
	return nil
}
