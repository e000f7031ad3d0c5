package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"

	"picket"
	"picket/internal/egress"
)

// checkEgress reads a page of its own that tries to reach a second listener of its own.
func (e *examination) checkEgress(ctx context.Context) (string, error) {
	var reached atomic.Bool
	barred, err := e.serveOnLoopback(func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	if err != nil {
		return "", err
	}
	allowed, err := e.serveOnLoopback(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><link rel="stylesheet" href="http://%[1]s/"><script src="http://%[1]s/"></script><p>read</p>`, barred)
	})
	if err != nil {
		return "", err
	}
	// The test page is no read of the user's, and must be read even while Picket is stopped.
	home, err := os.MkdirTemp("", "picket-doctor-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	reader, err := picket.New(picket.Config{Home: home, Egress: egress.Config{AllowPrivate: []string{allowed}}, Browser: e.browserConfig()})
	if err != nil {
		return "", err
	}
	defer reader.Close()

	request := picket.Request{URL: "http://" + allowed}
	if e.browserErr != nil {
		request.Engine = "static"
	}
	result, err := reader.Observe(ctx, request)
	switch {
	case err != nil:
		return "", fmt.Errorf("a test page on loopback could not be read: %w", err)
	case reached.Load():
		return "", errors.New("a test page reached a private address; do not use this browser, and see SECURITY.md")
	case !strings.Contains(result.Content(), "read"):
		return "", errors.New("a test page on loopback came back empty; try another browser with PICKET_BROWSER")
	}
	finding := "a test page was read, and could not reach a private address"
	if len(e.allowPrivate) > 0 {
		finding += "; your settings allow " + strings.Join(e.allowPrivate, ", ")
	}
	return finding, nil
}

func (a *app) serveOnLoopback(handler http.HandlerFunc) (address string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener) }()
	a.onClose(server.Close)
	return listener.Addr().String(), nil
}
