package egress_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"picket/internal/egress"
)

func TestRobotsFileBindsFetchesOnlyWhenAskedTo(t *testing.T) {
	for _, c := range []struct {
		status        int
		obey, refused bool
	}{{200, true, true}, {200, false, false}, {404, true, false}, {403, true, false}, {429, true, true}, {503, true, true}} {
		w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/robots.txt" {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, "User-agent: Picket\nDisallow: /closed")
				return
			}
			redirects(w, r)
		})
		_, err := w.guard(t, egress.Config{ObeyRobots: c.obey}).Fetch(t.Context(), "http://site.test/?to=/closed", nil)
		if _, refused := errors.AsType[*egress.Refusal](err); refused != c.refused || !refused && err != nil {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestANameThatCannotBeSentIsRefused(t *testing.T) {
	if _, err := egress.New(egress.Config{UserAgent: "Bot\r\nCookie: a"}); err == nil || !strings.Contains(err.Error(), "PICKET_USER_AGENT") {
		t.Errorf("got %v", err)
	}
}
