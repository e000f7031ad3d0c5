// Package broker adds keeper's secrets to requests on their way out, and serves the
// loopback proxy through which a program uses one with a token.
package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"time"

	"picket/internal/ascii"
	"picket/internal/caller"
	"picket/internal/egress"
	"picket/internal/halt"
	"picket/internal/listen"
	"picket/keeper"
)

// Proxy swaps a program's token for the secret, and streams the reply back without it.
type Proxy struct {
	Keeper *keeper.Keeper
	Guard  *egress.Guard
	Halt   *halt.Switch
}

// Serve answers requests until ctx ends.
func (p *Proxy) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           p,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		BaseContext:       func(net.Listener) context.Context { return caller.With(ctx, "broker") },
	}
	return listen.Serve(ctx, server, listener)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	ctx, cancel := p.Halt.Watch(incoming.Context())
	defer cancel()
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex() // Without it, a reply that begins early cuts the request's body short.
	response, err := p.forward(ctx, incoming)
	if err != nil {
		p.fail(w, cmp.Or(context.Cause(ctx), err))
		return
	}
	defer response.Body.Close()
	for name, values := range response.Header {
		// A cookie is a credential too, and scrubbing changes the length.
		if IsReserved(name) || name == "Set-Cookie" || strings.HasPrefix(name, "Access-Control-") || p.Keeper.Carries(name) {
			continue
		}
		for _, value := range values {
			w.Header().Add(name, p.Keeper.Scrub(value))
		}
	}
	w.WriteHeader(response.StatusCode)
	out := flushingWriter{w, control}
	body := p.Keeper.ScrubbingWriter(out)
	if _, err = out.Write(nil); err == nil {
		_, err = io.Copy(body, response.Body)
	}
	if err != nil || body.Close() != nil {
		panic(http.ErrAbortHandler) // The client must not take a cut reply for a whole one.
	}
}

func (p *Proxy) forward(ctx context.Context, incoming *http.Request) (*http.Response, error) {
	header := incoming.Header.Clone()
	handle := p.Keeper.TokenHandle(takeToken(header))
	scope, err := p.Keeper.Scope(ctx, handle)
	if err != nil {
		return nil, err
	}
	if incoming.URL.Host != "" || incoming.Header.Get("Upgrade") != "" {
		return nil, p.Keeper.Refuse(ctx, scope.Name, "request", "use the broker as a base URL for plain HTTP requests; it is no forward proxy and takes no WebSocket")
	}
	maps.DeleteFunc(header, func(name string, _ []string) bool { return IsReserved(name) })
	outgoing := &http.Request{
		Method: incoming.Method, URL: Under(scope.Upstreams[0], incoming.URL), Header: header,
		Body: incoming.Body, ContentLength: incoming.ContentLength,
	}
	return Send(p.Keeper, p.Guard, handle, outgoing.WithContext(ctx))
}

// takeToken removes the headers that hold a token, wherever a client library put it, and returns the token.
func takeToken(header http.Header) (token string) {
	if user, password, isBasic := (&http.Request{Header: header}).BasicAuth(); isBasic {
		header.Set("Authorization", user+" "+password)
	}
	for name, values := range header {
		text := strings.Join(values, " ")
		if start := strings.Index(text, keeper.TokenPrefix); start >= 0 {
			token = text[start:ascii.Skip(text, start, func(c byte) bool { return ascii.IsAlnum(c) || c == '_' })]
			delete(header, name)
		}
	}
	header.Del("Authorization")
	return token
}

func (p *Proxy) fail(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	_, refusedAddress := errors.AsType[*egress.Refusal](err)
	switch {
	case errors.Is(err, halt.ErrStopped):
		status = http.StatusServiceUnavailable
	case errors.Is(err, keeper.ErrNoToken) || errors.Is(err, keeper.ErrUsedUp):
		status = http.StatusUnauthorized
	case errors.Is(err, keeper.ErrOverRate):
		status = http.StatusTooManyRequests
	case keeper.IsRefusal(err) || refusedAddress:
		status = http.StatusForbidden
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// This is the shape in which most API clients look for a message.
	message := p.Keeper.Scrub(fmt.Sprint("picket broker: ", err))
	_ = json.NewEncoder(w).Encode(map[string]any{"error": map[string]string{"message": message}})
}

type flushingWriter struct {
	to      io.Writer
	control *http.ResponseController
}

func (w flushingWriter) Write(data []byte) (int, error) {
	n, err := w.to.Write(data)
	if err != nil {
		return n, err
	}
	return n, w.control.Flush()
}
