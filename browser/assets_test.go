package browser_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"picket/browser"
	"picket/internal/caller"
	"picket/internal/egress"
)

func TestOnlyPublicAssetsPassBetweenACallersReads(t *testing.T) {
	t.Parallel()
	const script = `document.write('<p>Café ' + (localStorage.n = +(localStorage.n ?? 0) + 1) + ' [' + document.cookie + ']')`
	digest := sha256.Sum256([]byte(script))
	s := serve(t, files{"/": `<link rel=stylesheet href="{OTHER}/kept.css">{FILL}<b>Orphan</b>
		<script src="/kept.js?v=*" integrity="sha256-` + base64.StdEncoding.EncodeToString(digest[:]) + `"></script>
		<link rel=stylesheet href=/kept.css><script src=/private.js></script><script src=/latin.js></script><script src=/cookie.js></script>
		<script>fetch('/data.js')</script><link rel=prefetch href=/never>`})
	for path, reply := range map[string][]string{ // type, body, and more headers
		"/kept.js":    {"text/javascript; charset=utf-8", script},
		"/kept.css":   {"text/css", "b{display:none}"},
		"/data.js":    {"text/javascript", "0"},
		"/latin.js":   {"text/javascript; charset=iso-8859-1", "'caf\xe9'"},
		"/private.js": {"text/javascript", "0", "Cache-Control", "private, max-age=600"},
		"/cookie.js":  {"text/javascript", "0", "Set-Cookie", "seen=1; Path=/elsewhere"},
	} {
		s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", reply[0])
			w.Header().Set("Cache-Control", "public, max-age=600")
			if len(reply) > 2 {
				w.Header().Set(reply[2], reply[3])
			}
			fmt.Fprint(w, reply[1])
		})
	}
	// fetched reads the page, and returns what it asked of the server under its own name.
	fetched := func(ctx context.Context, request browser.Request) []string {
		s.mu.Lock()
		s.requests = nil
		s.mu.Unlock()
		doc, err := tryRead(ctx, request)
		if err != nil {
			t.Fatal(err)
		}
		expectation{want: []string{"Café 1 []"}, avoid: []string{"Orphan"}}.check(t, doc)
		return s.log(func(r *http.Request) bool {
			return strings.HasSuffix(request.URL, r.Host) && r.URL.Path != "/favicon.ico"
		})
	}
	always := []string{"GET /", "GET /cookie.js", "GET /data.js", "GET /latin.js", "GET /private.js"}
	all := slices.Sorted(slices.Values(append([]string{"GET /kept.css", "GET /kept.js"}, always...)))
	ada, page := caller.With(t.Context(), "ada"), browser.Request{URL: s.URL}

	got := fetched(ada, page)
	for try := 0; try < 5 && !slices.Equal(got, always); try++ { // assets are kept after a read has returned
		got = fetched(ada, page)
	}
	if !slices.Equal(got, always) {
		t.Errorf("the same caller fetched %v, want %v", got, always)
	}
	signedIn := &egress.Visit{Credential: &egress.Credential{
		Covers: func(string, *url.URL) bool { return false }, Header: "X-Key", Value: "not-a-real-key",
	}}
	for name, got := range map[string][]string{
		"another caller":   fetched(caller.With(t.Context(), "grace"), page),
		"another origin":   fetched(ada, browser.Request{URL: s.other()}),
		"a signed-in read": fetched(ada, browser.Request{URL: s.URL, Visit: signedIn}),
	} {
		if !slices.Equal(got, all) {
			t.Errorf("%s fetched %v, want %v", name, got, all)
		}
	}
}
