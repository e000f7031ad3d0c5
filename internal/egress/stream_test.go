package egress

import (
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"picket/internal/page"
)

func TestOnlyHTMLThatKeepsArrivingIsGivenUpOn(t *testing.T) {
	for name, c := range map[string]struct {
		kind  string
		parts int
		pause time.Duration
		want  error
	}{
		"endless":       {"text/html", 1000, 100 * time.Millisecond, page.ErrEndless},
		"slow to go on": {"text/html", 2, 10 * time.Second, nil},
		"events":        {"text/event-stream", 200, 100 * time.Millisecond, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			body, server := io.Pipe()
			go func() {
				for range c.parts {
					time.Sleep(c.pause)
					_, _ = io.WriteString(server, "<p>More")
				}
				_ = server.Close()
			}()
			_, err := ReadBody(&http.Response{Header: http.Header{"Content-Type": {c.kind}}, ContentLength: -1, Body: body})
			if _, _ = io.Copy(io.Discard, body); !errors.Is(err, c.want) {
				t.Errorf("%s: got %v", name, err)
			}
		})
	}
}
