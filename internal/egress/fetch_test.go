package egress_test

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"picket/internal/egress"
	"picket/internal/page"
)

func TestFetchHoldsToItsLimits(t *testing.T) {
	w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/bomb":
			w.Header().Set("Content-Encoding", "gzip")
			packer, _ := gzip.NewWriterLevel(w, gzip.HuffmanOnly)
			_, _ = packer.Write(make([]byte, page.MaxTextBytes+1))
			_ = packer.Close()
		case "/pdf":
			w.Header().Set("Content-Length", fmt.Sprint(page.MaxFileBytes+1))
			_, _ = io.WriteString(w, "%PDF-1.7")
		default:
			http.Redirect(w, r, "/", http.StatusFound)
		}
	})
	guard := w.guard(t, egress.Config{})
	for path, want := range map[string]error{"/bomb": page.ErrTextTooLarge, "/pdf": page.ErrFileTooLarge, "/": page.ErrTooManyRedirects} {
		if _, err := guard.Fetch(t.Context(), "http://site.test"+path, nil); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

func TestErrorsQuoteNothingThatAServerSent(t *testing.T) {
	w := newWorld(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "OBEY ME\r\n\r\n")
		_ = conn.Close()
	})
	guard := w.guard(t, egress.Config{})
	for address, want := range map[string]string{
		"http://site.test":    "the connection broke, or the reply was not valid HTTP",
		"http://unknown.test": "no such host: check the address",
		"site.test":           egress.ErrBadURL.Error(),
	} {
		if _, err := guard.Fetch(t.Context(), address, nil); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestACredentialFollowsRedirectsUntilTheyLeaveItsBinding(t *testing.T) {
	var sent []string
	w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
		sent = append(sent, r.Header.Get("X-Key")+" "+r.Header.Get("Accept-Language")[:2])
		redirects(w, r)
	})
	credential := &egress.Credential{Header: "X-Key", Value: "sesame", Covers: func(_ string, to *url.URL) bool { return to.Host == "site.test" }}
	visit := &egress.Visit{Credential: credential}
	guard := w.guard(t, egress.Config{AllowPrivate: []string{"intranet.test"}})
	source, err := guard.Fetch(t.Context(), "http://site.test/?to=/next?to=http://other.test/?to=http://site.test/back", visit)
	if err != nil || source.URL != "http://site.test/back" || visit.ReachedPrivate() {
		t.Fatalf("got %v, %v", source, err)
	}
	if got := strings.Join(sent, ","); got != "sesame en,sesame en, en, en" {
		t.Errorf("sent %q", got)
	}
	if _, err := guard.Fetch(t.Context(), "http://site.test/?to=http://intranet.test/?to=http://other.test", visit); err != nil || !visit.ReachedPrivate() {
		t.Errorf("a private hop went unnoticed: %v", err)
	}
	errNo := errors.New("no")
	sent, visit.CheckRedirect = nil, func(context.Context, *url.URL) error { return errNo }
	if _, err := guard.Fetch(t.Context(), "http://site.test/?to=/next", visit); !errors.Is(err, errNo) || len(sent) != 1 {
		t.Errorf("a refused redirect: %v after %q", err, sent)
	}
	marshalled, _ := json.Marshal(credential)
	if printed := fmt.Sprintf("%v %+v %#v %s", credential, *credential, credential, marshalled); strings.Contains(printed, "sesame") {
		t.Errorf("printed as %s", printed)
	}
}
