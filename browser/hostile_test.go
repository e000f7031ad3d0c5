package browser_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/browser"
	"picket/internal/page"
)

var silent = log.New(io.Discard, "", 0)

func TestFailuresNameTheirCause(t *testing.T) {
	s := serve(t, files{"/loop": "<script>location = '/loop?' + Math.random()</script>"})
	s.mux.HandleFunc("/circle", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/circle", http.StatusFound) })
	s.mux.HandleFunc("/gone", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	s.mux.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	})
	s.mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	closed := serve(t, nil)
	closed.Close()
	for address, cause := range map[string]string{
		"http://unknown.test/": "no such host",
		closed.URL:             "connection refused",
		"http://[::1":          "not a valid URL",
		s.URL + "/circle":      "10 redirects",
		s.URL + "/loop":        "10 redirects",
		s.URL + "/broken":      "the connection broke",
	} {
		if _, err := tryRead(t.Context(), browser.Request{URL: address}); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: got %v, want %q", address, err, cause)
		}
	}
	for path, status := range map[string]string{"/gone": "HTTP 410", "/locked": "HTTP 401"} {
		_, err := tryRead(t.Context(), browser.Request{URL: s.URL + path})
		if _, refetch := errors.AsType[*browser.NotHTMLError](err); !refetch && !strings.Contains(fmt.Sprint(err), status) {
			t.Errorf("%s: got %v, want %s", path, err, status)
		}
	}
}

func TestStatusAndFinalAddressAreKept(t *testing.T) {
	s := serve(t, nil)
	s.mux.HandleFunc("/missing", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, "<title>Lost</title><p>No such page")
	})
	doc := read(t, browser.Request{URL: strings.Replace(s.URL, "//", "//user:secret@", 1) + "?to=/missing%23part"})
	if doc.Status != http.StatusNotFound || doc.URL != s.URL+"/missing#part" || doc.Title != "Lost" {
		t.Errorf("got status %d, address %s, title %q", doc.Status, doc.URL, doc.Title)
	}
}

func TestAPageThatBreaksOffSaysSo(t *testing.T) {
	s := serve(t, nil)
	s.mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "9999")
		_, _ = io.WriteString(w, "<!doctype html><meta charset=utf-8>"+strings.Repeat(filler, 4))
	})
	expectation{note: "connection broke"}.check(t, read(t, browser.Request{URL: s.URL + "/cut"}))
}

func TestOtherTypesAreLeftToTheCaller(t *testing.T) {
	s := serve(t, files{"/a.json": "{}", "/a.pdf": "%PDF-1.4", "/a.zip": "PK", "/": "<script>location = 'a.json'</script>"})
	for path, want := range map[string]string{"/a.json": "/a.json", "/a.pdf": "/a.pdf", "/?to=/a.zip": "/a.zip", "/": "/a.json"} {
		_, err := tryRead(t.Context(), browser.Request{URL: s.URL + path})
		if other, ok := errors.AsType[*browser.NotHTMLError](err); !ok || other.Source == nil || other.Source.URL != s.URL+want || len(other.Source.Body) == 0 {
			t.Errorf("%s: got %#v", path, err)
		}
	}
}

// endless writes a start and then a part for ever.
func endless(encoding, start, part string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", encoding)
		for _, err := io.WriteString(w, start); err == nil && r.Context().Err() == nil; _, err = io.WriteString(w, part) {
			_ = http.NewResponseController(w).Flush()
			time.Sleep(pause)
		}
	}
}

// bomb is endless, compressed. A flushed block of spaces can be repeated as it is.
func bomb(start, spaces string) http.HandlerFunc {
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	pack := func(text string) string {
		packed.Reset()
		_, _ = io.WriteString(packer, text)
		_ = packer.Flush()
		return packed.String()
	}
	return endless("gzip", pack(start+spaces), pack(spaces), time.Millisecond)
}

func TestHostilePagesGetAnAnswer(t *testing.T) {
	s := serve(t, files{
		"/plain":  "Plain",
		"/loop":   "<p>Before<script>setInterval(() => { for (;;); }); for (;;);</script>",
		"/heap":   "<script>for (const all = [];;) all.push(new Array(1e7).fill(0.5))</script>",
		"/buffer": "<script>const all = []; try { for (;;) all.push(new Uint8Array(1 << 28)) } catch { document.write('Stopped below 2 GiB: ', all.length < 8) }</script>",
		"/nodes":  "<body hidden><script>document.body.innerHTML = '<br>'.repeat(1e6)</script>",
		"/deep":   "<body><script>let at = document.body; for (let i = 0; i < 1e4; i++) at = at.appendChild(document.createElement('div')); at.append('Deep')</script>",
		"/frames": "<body><script>for (;;) document.body.append(document.createElement('iframe'))</script>",
		"/popups": "<a id=a href=/plain target=_blank>Storm</a><script>for (let i = 0; i < 200; i++) { open('/plain'); a.click(); alert(i) }</script>",
		"/hungry": "<script>fetch('/endless')</script>",
	})
	chunk := strings.Repeat(" ", 1<<16)
	s.mux.Handle("/endless", endless("identity", "<p><!--", chunk, 0))
	s.mux.Handle("/bomb", bomb("<p><!--", strings.Repeat(chunk, 4)))
	s.mux.Handle("/trickle", endless("identity", "<!doctype html><meta charset=utf-8><p>Begun"+chunk, " ", 50*time.Millisecond))

	for path, answers := range map[string][]string{
		"/loop":    {"Before [A script on the page ran without end"},
		"/heap":    {browser.ErrCrashed.Error()},
		"/buffer":  {"Stopped below 2 GiB: true", browser.ErrCrashed.Error()},
		"/nodes":   {page.ErrTooManyNodes.Error()},
		"/deep":    {"Deep", browser.ErrCrashed.Error(), "over the limit"},
		"/frames":  {"150 frames"},
		"/popups":  {"Storm"},
		"/hungry":  {page.ErrTransferTooLarge.Error()},
		"/endless": {page.ErrTextTooLarge.Error()},
		"/bomb":    {page.ErrTextTooLarge.Error()},
		"/trickle": {"Begun [The page was still loading"},
	} {
		t.Run(path[1:], func(t *testing.T) {
			t.Parallel()
			request := browser.Request{URL: s.URL + path}
			if path == "/loop" || path == "/trickle" {
				request.Patience = time.Second
			}
			got := answerTo(t, request)
			if !slices.ContainsFunc(answers, func(answer string) bool { return strings.Contains(got, answer) }) {
				t.Errorf("got %.200q, want one of %q", got, answers)
			}
			wants("Plain").check(t, read(t, browser.Request{URL: s.URL + "/plain"}))
		})
	}
}

func answerTo(t *testing.T, request browser.Request) string {
	t.Helper()
	doc, err := tryRead(t.Context(), request)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(strings.TrimSpace(doc.Root.SeenText()), " ", doc.Notes)
}
