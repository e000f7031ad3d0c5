package mcp

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"picket/internal/frame"
)

// stallIn sends the start of a large body, and returns how reading it ends.
func stallIn(t *testing.T, bodies *bodyReader) <-chan error {
	t.Helper()
	ended := make(chan error, 1)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, err := bodies.read(w, r)
		ended <- err
	}))
	t.Cleanup(web.Close)
	client, err := new(net.Dialer).DialContext(t.Context(), "tcp", web.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	fmt.Fprintf(client, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n%s", frame.MaxBytes, strings.Repeat(" ", smallBody+1))
	return ended
}

func TestAStalledBodyIsGivenUp(t *testing.T) {
	bodies := newBodyReader(t.Context())
	bodies.stall = 50 * time.Millisecond
	if err := <-stallIn(t, bodies); err == nil || !bodies.budget.TryAcquire(largeBodies) {
		t.Errorf("got %v, or its memory was not given back", err)
	}
}

func TestStalledBodiesShareOneBudgetAndEndAtAStop(t *testing.T) {
	serving, stop := context.WithCancel(t.Context())
	defer stop()
	bodies := newBodyReader(serving)
	bodies.stall = time.Hour
	var reads []<-chan error
	for range largeBodies/frame.MaxBytes + 2 {
		reads = append(reads, stallIn(t, bodies))
	}
	for bodies.budget.TryAcquire(1) {
		bodies.budget.Release(1)
		time.Sleep(time.Millisecond)
	}
	stop()
	for _, ended := range reads {
		if err := <-ended; err == nil {
			t.Error("half a body was taken for a whole one")
		}
	}
}
