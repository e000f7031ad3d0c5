package govern

import (
	"context"
	"fmt"
	"net/url"

	"picket/internal/govern/record"
)

// Effect is a request of a page that would change something, held before a byte of it has left.
type Effect struct {
	Method, URL string
	// Details are its fields as the person is shown them: anything that encodes as JSON.
	Details any
	// Digest, of its whole body, ties an approval to that very request.
	Digest string
	// Picture is a PNG of the control that caused it.
	Picture []byte
	// Consequential marks one that pays, books, deletes, grants access, changes credentials or uploads.
	Consequential bool
	// Bound means that the secret's binding names the method, which frees it unless it is Consequential.
	Bound bool
}

// CheckEffect admits a request that the policy or a person's answer allows.
func (g *Gate) CheckEffect(ctx context.Context, e Effect) error {
	d := destinationOf(e.URL)
	q := &question{
		shown: struct {
			Method string `json:"method"`
			URL    string `json:"url"`
			Fields any    `json:"fields,omitzero"`
		}{e.Method, e.URL, e.Details},
		target:  e.Digest,
		picture: e.Picture,
	}
	if _, err := g.checkPolicy(q, d); err != nil || g.Warden.Allows(e.URL) {
		return err
	}
	if e.Bound && !e.Consequential {
		return g.ask(ctx, q)
	}
	target, err := url.Parse(e.URL)
	if err != nil {
		return &Denial{Rule: "net.address", Message: "the request's address cannot be read, so it cannot be judged"}
	}
	q.host, q.path = target.Hostname(), target.Path
	// An answer about a search must not cover a payment that is sent to the same path.
	rule, reason := "request", "would change something in your name"
	if e.Consequential {
		rule, reason = "consequential", "would pay, delete, grant access or upload in your name"
	}
	origin := "That site is not in your request."
	err = g.withRecord(ctx, func(r *record.Record) error {
		if requestNames(r, d) {
			origin = "Your request names that site."
		}
		return nil
	})
	if err != nil {
		return err
	}
	q.add("effect."+rule, fmt.Sprintf("a %.10s request to %s %s", e.Method, d.origin, reason), origin,
		fmt.Sprintf("%s(%s %s%s)", rule, e.Method, d.origin, target.EscapedPath()))
	return g.ask(ctx, q)
}
