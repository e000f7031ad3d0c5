package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/mark3labs/mcp-go/server"

	"picket/internal/caller"
	"picket/internal/frame"
)

const (
	sessionLifetime = time.Hour
	// stopGrace lets the longest call finish.
	stopGrace = 35 * time.Second
)

// HTTPConfig says where a server listens and whom it serves.
type HTTPConfig struct {
	// Address is host:port, or a port alone. Without a host it is loopback.
	Address string
	Access
}

// ListenAndServe serves Streamable HTTP at /mcp, beside /healthz and /metrics.
// When ctx is done it takes no new call, and returns once those in flight have ended.
func (s *Server) ListenAndServe(ctx context.Context, config HTTPConfig) error {
	listener, err := listen(ctx, config)
	if err != nil {
		return err
	}
	web := &http.Server{
		Handler:     s.handler(ctx, config.Access),
		ReadTimeout: stallLimit, // the reader of a body extends it
		IdleTimeout: 2 * time.Minute,
		ErrorLog:    slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
	s.config.Log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp", "tokens", len(config.Tokens))

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.config.Log.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	if err := web.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	s.config.Log.Warn("closing the connections that have not finished")
	return web.Close()
}

func listen(ctx context.Context, config HTTPConfig) (net.Listener, error) {
	host, port, err := net.SplitHostPort(config.Address)
	if err != nil {
		port = config.Address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fmt.Errorf("cannot listen at %q: give a port, or a host and port, such as :8080", config.Address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	if !isLoopback(host) && len(config.Tokens) == 0 {
		return nil, fmt.Errorf("%q is not a loopback address, so it needs a token: set PICKET_MCP_TOKEN", host)
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
}

func (s *Server) handler(serving context.Context, access Access) http.Handler {
	transport := server.NewStreamableHTTPServer(s.core,
		server.WithStateful(true),
		server.WithSessionOwner(func(r *http.Request) string { return caller.From(r.Context()) }),
		server.WithSessionIdleTTL(sessionLifetime),
		server.WithMaxRequestBodyBytes(frame.MaxBytes),
		server.WithDisableLocalhostProtection(true), // Access checks Host, on every address
		server.WithStreamableHTTPLogger(s.config.Log),
	)
	mux := http.NewServeMux()
	mux.Handle("/mcp", access.guard(s.checked(serving, transport)))
	mux.Handle("GET /metrics", access.guard(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		metrics.WritePrometheus(w, true)
	})))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if s.config.Gate.Halt.Check() != nil {
			http.Error(w, "stopped", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}

// checked puts the intake before the transport and the outlet after it.
func (s *Server) checked(serving context.Context, transport http.Handler) http.Handler {
	bodies := newBodyReader(serving)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w = &outletResponse{ResponseWriter: w, outlet: &outlet{out: deadlineWriter{w}, scrub: s.config.Scrub}}
		if r.Method == http.MethodPost && !s.admitBody(bodies, w, r) {
			return
		}
		// A stream of notifications never ends by itself, and would hold up the stop.
		if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			r = r.WithContext(ctx)
		}
		transport.ServeHTTP(w, r)
	})
}

// admitBody replaces the request's body with the admitted frame, or answers the request.
func (s *Server) admitBody(bodies *bodyReader, w http.ResponseWriter, r *http.Request) bool {
	refuse := func(status int, refusal *frame.Error) bool {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(refusal.Reply())
		return false
	}
	data, err := bodies.read(w, r)
	if errors.Is(err, frame.ErrTooLarge) {
		return refuse(http.StatusRequestEntityTooLarge, frame.Oversized())
	}
	if err != nil {
		return refuse(http.StatusBadRequest, &frame.Error{Code: frame.CodeParseError, Message: "the frame was cut short, or came too slowly"})
	}
	if _, refusal := s.intake.admit(data); refusal != nil {
		return refuse(http.StatusBadRequest, refusal)
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(data)), int64(len(data))
	return true
}

type outletResponse struct {
	http.ResponseWriter
	outlet *outlet
}

func (w *outletResponse) Write(data []byte) (int, error) { return w.outlet.Write(data) }

func (w *outletResponse) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

// Unwrap lets http.ResponseController set deadlines.
func (w *outletResponse) Unwrap() http.ResponseWriter { return w.ResponseWriter }
