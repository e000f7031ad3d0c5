package picket_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"picket"
	"picket/internal/caller"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/testbrowser"
	"picket/keeper"
	"picket/warden"
)

// An error can tell what a page holds: "past the end" gives the length of what a selector matched.
func TestAPrivateReadCountsEvenIfItFails(t *testing.T) {
	const elsewhere = "https://elsewhere.example/" // only judged, never opened
	b := newBank(t)
	b.files = map[string]string{"/": "<p>The door code is 4821.", "/frames": strings.Repeat("<iframe></iframe>", 200)}
	firewall, err := warden.New(warden.Config{Home: b.home})
	if err != nil {
		t.Fatal(err)
	}
	gate := govern.New(govern.Config{Home: b.home, Warden: firewall})
	probe := func(name string, read func(context.Context, picket.Request) (*picket.Result, error)) {
		t.Helper()
		ctx := caller.With(t.Context(), name)
		if _, err := read(ctx, picket.Request{Selector: `p:contains("is 4")`, StartIndex: 999}); err == nil {
			t.Errorf("%s: the read did not fail", name)
		} else if gate.MayWrite(ctx, elsewhere) {
			t.Errorf("%s: not on record, but it said: %v", name, err)
		}
	}
	address := b.names.Replace("{BANK}/")
	for _, engine := range []string{"static", "browser"} {
		for _, signedIn := range []bool{false, true} {
			probe(fmt.Sprintf("%s, signed in %t", engine, signedIn), func(ctx context.Context, request picket.Request) (*picket.Result, error) {
				request.URL, request.Engine = address, engine
				if signedIn {
					grant, err := b.reader.Lease(ctx, keeper.Terms{Name: "cookie"})
					if err != nil {
						t.Fatal(err)
					}
					request.Lease = grant.ID
				}
				return b.reader.Observe(ctx, request)
			})
		}
	}
	probe("open", func(ctx context.Context, _ picket.Request) (*picket.Result, error) {
		_, result, err := b.reader.Open(ctx, picket.OpenRequest{URL: address + "frames"})
		return result, err
	})
	probe("screenshot", func(ctx context.Context, _ picket.Request) (*picket.Result, error) {
		_, err := b.reader.Screenshot(ctx, picket.ScreenshotRequest{URL: address + "frames"})
		return nil, err
	})
	probe("session", func(ctx context.Context, request picket.Request) (*picket.Result, error) {
		session, _, err := b.reader.Open(ctx, picket.OpenRequest{URL: address})
		if session == nil {
			t.Fatal(err)
		}
		defer session.Close()
		if err := gate.OnClear(ctx); err != nil || !gate.MayWrite(ctx, elsewhere) { // A session outlasts the record.
			t.Fatal("the record was not emptied:", err)
		}
		return session.Observe(ctx, request)
	})
}

func TestAPrivatePageBehindARedirectCountsEvenIfOpeningFails(t *testing.T) {
	inner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/broken" {
			panic(http.ErrAbortHandler)
		}
		_, _ = fmt.Fprint(w, "<!doctype html>", strings.Repeat("<iframe></iframe>", 200))
	}))
	defer inner.Close()
	outer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, inner.URL+r.URL.Path, http.StatusFound)
	}))
	defer outer.Close()
	network := egress.Config{
		AllowPrivate: []string{testbrowser.Loopback},
		Resolve: func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("93.184.216.34")}, nil
		},
		Dial: func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			server := outer
			if to.Addr().IsLoopback() {
				server = inner
			}
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		},
	}
	home := t.TempDir()
	reader, err := picket.New(picket.Config{Home: home, Egress: network})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	firewall, err := warden.New(warden.Config{Home: home})
	if err != nil {
		t.Fatal(err)
	}
	gate := govern.New(govern.Config{Home: home, Warden: firewall})
	for _, path := range []string{"frames", "broken"} {
		ctx := caller.With(t.Context(), path)
		if _, _, err := reader.Open(ctx, picket.OpenRequest{URL: "http://portal.example/" + path}); err == nil {
			t.Errorf("%s: opening did not fail", path)
		} else if gate.MayWrite(ctx, "https://elsewhere.example/") {
			t.Errorf("%s: not on record, but it said: %v", path, err)
		}
	}
}
