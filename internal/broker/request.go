// Package broker uses keeper's secrets for those who may not hold them: it makes
// an agent's request with a lease, proxies a program's requests with a token, and
// starts a program with either. It is where keeper meets the other guards.
package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"picket"
	"picket/internal/egress"
	"picket/keeper"
	"picket/quarantine"
	"picket/warden"
)

// requestTimeout leaves time to screen the reply within the 30 seconds of a call.
const requestTimeout = 25 * time.Second

// Client makes requests with leases.
type Client struct {
	keeper   *keeper.Keeper
	warden   *warden.Warden
	guard    *egress.Guard
	reader   *picket.Reader
	screener *quarantine.Screener
}

// NewClient returns a Client that reaches what config allows, and reads replies
// as a Reader with that config would. It never starts a browser.
func NewClient(k *keeper.Keeper, w *warden.Warden, config picket.Config) (*Client, error) {
	guard, err := egress.New(config.Egress)
	if err != nil {
		return nil, err
	}
	// The Reader scrubs before it cuts a reply into parts, or a value could be read a piece at a time.
	config.Redact = k.Scrub
	reader, err := picket.New(config)
	if err != nil {
		return nil, err
	}
	return &Client{keeper: k, warden: w, guard: guard, reader: reader, screener: quarantine.NewScreener(config.Judge)}, nil
}

// Close releases what reading replies has started.
func (c *Client) Close() error { return c.reader.Close() }

// Request is one HTTP call.
type Request struct {
	Lease string `json:"lease"`
	// URL may be only a path, if the lease has one upstream.
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	// MaxLength and StartIndex choose the part of the reply, in characters.
	MaxLength  int `json:"max_length"`
	StartIndex int `json:"start_index"`
}

// Do makes one call for the caller named in ctx. It follows no redirect, and
// spends a use of the lease only once every check has passed.
func (c *Client) Do(ctx context.Context, request Request) (*Reply, error) {
	handle := c.keeper.LeaseHandle(ctx, request.Lease)
	scope, err := c.keeper.Scope(ctx, handle)
	if err != nil {
		return nil, err
	}
	sending, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	outgoing, err := request.build(sending, scope)
	if err != nil {
		return nil, c.keeper.Refuse(ctx, scope.Name, "request", err.Error())
	}
	if err := c.check(ctx, scope, outgoing, request); err != nil {
		return nil, err
	}
	response, err := send(c.keeper, c.guard, handle, outgoing)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return c.read(ctx, response, request), nil
}

func (r Request) build(ctx context.Context, scope keeper.Secret) (*http.Request, error) {
	method := strings.ToUpper(cmp.Or(r.Method, http.MethodGet))
	if r.MaxLength < 0 || r.StartIndex < 0 || r.StartIndex > 0 && method != http.MethodGet {
		return nil, errors.New("max_length and start_index cannot be negative, and start_index repeats the request, so it is only for GET")
	}
	address := strings.TrimSpace(r.URL)
	if path, err := url.ParseRequestURI(address); err == nil && path.Scheme == "" && len(scope.Upstreams) == 1 {
		address = under(scope.Upstreams[0], path).String()
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(r.Body))
	if err != nil || outgoing.URL.Host == "" {
		return nil, errors.New("the url or the method is malformed; give a url such as " + scope.Upstreams[0] + "/")
	}
	for name, value := range r.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("a header's name or value is malformed")
		}
		if isReserved(name) || strings.EqualFold(name, "Authorization") {
			return nil, fmt.Errorf("the header %.40s is Picket's to set; leave it out", name)
		}
		outgoing.Header.Set(name, value)
	}
	if r.Body != "" && outgoing.Header.Get("Content-Type") == "" && json.Valid([]byte(r.Body)) {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	return outgoing, nil
}

// check passes the request by warden and by the egress guard.
func (c *Client) check(ctx context.Context, scope keeper.Secret, outgoing *http.Request, request Request) error {
	input := map[string]any{"url": outgoing.URL.String(), "method": outgoing.Method, "headers": request.Headers, "body": request.Body}
	decision := c.warden.Check(ctx, warden.Action{Tool: "fetch", Input: input})
	// Whether a private address may be reached is the egress guard's to say.
	approved := slices.Contains(scope.Methods, outgoing.Method) || decision.Rule == warden.RulePrivateAddress
	switch {
	case decision.Verdict == warden.Block:
		return c.keeper.Refuse(ctx, scope.Name, decision.Rule, "warden blocks this request: "+decision.Why())
	case decision.Verdict == warden.Approve && !approved:
		return c.keeper.Refuse(ctx, scope.Name, decision.Rule, fmt.Sprintf(
			"this request needs a person's approval (%s); they give it by adding %s with --method %.10s", decision.Why(), scope.Name, outgoing.Method))
	}
	if err := c.guard.CheckPage(ctx, outgoing.URL); err != nil {
		return c.keeper.Refuse(ctx, scope.Name, "egress", err.Error())
	}
	return nil
}
