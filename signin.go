package picket

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"picket/browser"
	"picket/internal/address"
	"picket/internal/contain"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/page"
)

// prepareVisit gives a read of an address its credential, and the checks on where the page leads.
func (r *Reader) prepareVisit(ctx context.Context, request Request, target *url.URL, job *browser.Request) error {
	visit, signedIn := request.visit, request.Lease != ""
	visit.CheckRedirect = func(ctx context.Context, next *url.URL) error {
		if err := r.gate.CheckRedirect(ctx, request.URL, next.String()); err != nil || !visit.Credential.AppliesTo(http.MethodGet, next) {
			return err
		}
		return contain.CheckSignedInRead(ctx, r.gate, next)
	}
	job.Visit = visit
	if rules := contain.ForRead(ctx, r.gate, target); rules != nil {
		job.Rules, visit.AdmitsPart = rules, rules.AdmitsPart
	}
	if !signedIn {
		return nil
	}
	handle := r.gate.Keeper.LeaseHandle(ctx, request.Lease)
	if _, err := r.gate.Keeper.Scope(ctx, handle); err != nil {
		return err
	}
	if err := contain.CheckSignedInRead(ctx, r.gate, target); err != nil {
		return err
	}
	credential, err := r.gate.Keeper.Redeem(ctx, handle, http.MethodGet, target)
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

// provenance is where a read came from.
type provenance struct {
	address string // unscreened
	// private says whether it is on a private network, and askedPrivate says the same of the address that redirected to it.
	private, askedPrivate bool
}

// provenanceOf describes a load that has ended. doc is nil if it failed.
func provenanceOf(request Request, doc *page.Document) provenance {
	from := provenance{address: request.URL, private: request.visit.ReachedPrivate(), askedPrivate: request.visit.WasPrivate(request.URL)}
	if doc != nil {
		from.address = doc.URL
	}
	return from
}

// noteRead enters the read of an address in the caller's record, with the text that the caller gets.
func (r *Reader) noteRead(ctx context.Context, request Request, from provenance, text string) error {
	served := govern.Served{URL: from.address, SignedIn: request.Lease != "", Private: from.private, Text: text}
	asked, err := url.Parse(strings.TrimSpace(request.URL))
	if err != nil {
		return err
	}
	if rules := contain.ForRead(ctx, r.gate, asked); rules != nil {
		served.Echoes = rules.Echoes
	}
	// What a redirect shows can be the first site's, so both count.
	if address.Origin(asked) != address.OriginOf(served.URL) {
		first := govern.Served{URL: asked.String(), SignedIn: served.SignedIn, Private: from.askedPrivate}
		if err := r.gate.NoteServed(ctx, first); err != nil {
			return err
		}
	}
	return r.gate.NoteServed(ctx, served)
}
