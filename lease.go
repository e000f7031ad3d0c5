package picket

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"picket/internal/address"
	"picket/internal/audit"
	"picket/internal/broker"
	"picket/internal/contain"
	"picket/internal/govern"
	"picket/keeper"
	"picket/warden"
)

// requestTimeout leaves time to screen the reply within the 30 seconds of a call.
const requestTimeout = 25 * time.Second

// LeasedRequest is one HTTP call with a leased credential.
type LeasedRequest struct {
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

// Lease returns a handle for using one of the vault's secrets without seeing it.
func (r *Reader) Lease(ctx context.Context, terms keeper.Terms) (grant keeper.Grant, err error) {
	err = r.gate.Pass(ctx, &govern.Call{Name: "keeper_lease"}, func(ctx context.Context) (err error) {
		grant, err = r.gate.Keeper.Lease(ctx, terms)
		return err
	})
	return grant, err
}

// Send makes one call with a lease. It follows no redirect, and spends a use of the
// lease only once every check has passed.
func (r *Reader) Send(ctx context.Context, request LeasedRequest) (reply *Reply, err error) {
	call := &govern.Call{Name: "keeper_request"}
	err = r.gate.Pass(ctx, call, func(ctx context.Context) (err error) {
		if reply, err = r.send(ctx, request); err == nil {
			call.Outcome = audit.Entry{Decision: reply.Verdict}
		}
		return err
	})
	if pending, waits := errors.AsType[*govern.Pending](err); waits {
		return &Reply{Verdict: Approve.String(), Approval: pending.ID, Notes: []string{pending.Error()}}, nil
	}
	if err != nil {
		return nil, err
	}
	return reply, nil
}

func (r *Reader) send(ctx context.Context, request LeasedRequest) (*Reply, error) {
	handle := r.gate.Keeper.LeaseHandle(ctx, request.Lease)
	scope, err := r.gate.Keeper.Scope(ctx, handle)
	if err != nil {
		return nil, err
	}
	sending, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	outgoing, err := request.build(sending, scope)
	if err != nil {
		return nil, r.gate.Keeper.Refuse(ctx, scope.Name, "request", err.Error())
	}
	if err := r.checkLeased(ctx, scope, outgoing, request); err != nil {
		return nil, err
	}
	response, err := broker.Send(r.gate.Keeper, r.guard, handle, outgoing)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply := r.readReply(ctx, response, request)
	shown := strings.Join(append(slices.Collect(maps.Values(reply.Headers)), reply.Content), "\n")
	return reply, r.gate.NoteServed(ctx, govern.Served{URL: outgoing.URL.String(), SignedIn: true, Text: shown})
}

func (r LeasedRequest) build(ctx context.Context, scope keeper.Secret) (*http.Request, error) {
	method := strings.ToUpper(cmp.Or(r.Method, http.MethodGet))
	if r.MaxLength < 0 || r.StartIndex < 0 || r.StartIndex > 0 && method != http.MethodGet {
		return nil, errors.New("max_length and start_index cannot be negative, and start_index repeats the request, so it is only for GET")
	}
	address := strings.TrimSpace(r.URL)
	if path, err := url.ParseRequestURI(address); err == nil && path.Scheme == "" && len(scope.Upstreams) == 1 {
		address = broker.Under(scope.Upstreams[0], path).String()
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(r.Body))
	if err != nil || outgoing.URL.Host == "" {
		return nil, errors.New("the url or the method is malformed; give a url such as " + scope.Upstreams[0] + "/")
	}
	for name, value := range r.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("a header's name or value is malformed")
		}
		if broker.IsReserved(name) || strings.EqualFold(name, "Authorization") {
			return nil, fmt.Errorf("the header %.40s is Picket's to set; leave it out", name)
		}
		outgoing.Header.Set(name, value)
	}
	if r.Body != "" && outgoing.Header.Get("Content-Type") == "" && json.Valid([]byte(r.Body)) {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	return outgoing, nil
}

// checkLeased passes a request by warden, the egress guard and the first rule of containment.
func (r *Reader) checkLeased(ctx context.Context, scope keeper.Secret, outgoing *http.Request, request LeasedRequest) error {
	target := outgoing.URL.String()
	input := map[string]any{"url": target, "method": outgoing.Method, "headers": request.Headers, "body": request.Body}
	// Where warden would ask, the binding or the policy has the answer.
	if decision := r.gate.Warden.Check(ctx, warden.Action{Tool: "fetch", Input: input}); decision.Verdict == warden.Block {
		return r.gate.Keeper.Refuse(ctx, scope.Name, decision.Rule, "warden blocks this request: "+decision.Why())
	} else if decision.Rule == "net.send" && !slices.Contains(scope.Methods, outgoing.Method) {
		return r.gate.Keeper.Refuse(ctx, scope.Name, decision.Rule, fmt.Sprintf(
			"this request needs a person's approval (%s); %s", decision.Why(), scope.AdviceFor(outgoing.Method)))
	}
	if err := r.guard.CheckPage(ctx, outgoing.URL); err != nil {
		return r.gate.Keeper.Refuse(ctx, scope.Name, "egress", err.Error())
	}
	if !slices.ContainsFunc(scope.Upstreams, func(upstream string) bool { return address.OriginOf(upstream) == address.Origin(outgoing.URL) }) {
		return nil // keeper refuses it, so nobody is asked.
	}
	if outgoing.Method == http.MethodGet {
		if err := contain.CheckSignedInRead(ctx, r.gate, outgoing.URL); err != nil {
			return err
		}
	}
	if outgoing.Method == http.MethodGet && request.Body == "" && len(request.Headers) == 0 {
		return r.gate.CheckAddress(ctx, target)
	}
	written, err := json.Marshal(input)
	if err != nil {
		return err
	}
	return r.gate.CheckWriting(ctx, govern.Writing{To: target, Kind: "a request", Text: string(written)})
}
