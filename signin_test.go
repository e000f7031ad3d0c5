package picket_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"picket"
	"picket/internal/caller"
	"picket/internal/govern"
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
