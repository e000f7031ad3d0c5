package browser_test

import (
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"picket/browser"
	"picket/internal/page"
	"picket/internal/testbrowser"
)

const filler = `<p>The ferry leaves the north quay every morning, and the crossing takes about forty minutes in calm weather.
Bicycles travel free, and the cafe on the upper deck serves tea until the last run. Tickets are sold on board, and
children under five pay nothing. In winter the last boat leaves at four, and in a storm it does not leave at all.
The harbour office keeps a list of the days on which the service was stopped, which goes back more than eighty years.</p>`

// shared is the browser of every test that needs no other. It ends with the test binary.
var shared = sync.OnceValues(func() (*browser.Browser, error) {
	guard, err := testbrowser.Guard()
	return browser.New(browser.Config{Guard: guard}), err
})

// files maps paths to bodies. In a body, {FILL} is a paragraph of prose, and
// {OTHER} is this server under another site's name.
type files map[string]string

// site is a loopback server with a log. A query can delay any reply (?ms=100),
// withhold it (?hang), or make it a redirect (?to=URL).
type site struct {
	*httptest.Server
	mux *http.ServeMux

	mu       sync.Mutex
	requests []*http.Request
}

func serve(tb testing.TB, content files) *site {
	tb.Helper()
	s := newSite(tb, content)
	s.Start()
	return s
}

func newSite(tb testing.TB, content files) *site {
	tb.Helper()
	s := &site{mux: http.NewServeMux()}
	s.Server = httptest.NewUnstartedServer(s)
	tb.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		body, found := content[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if kind := mime.TypeByExtension(path.Ext(r.URL.Path)); kind != "" {
			w.Header().Set("Content-Type", kind)
		}
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, strings.NewReplacer("{FILL}", filler, "{OTHER}", s.other()).Replace(body))
	})
	return s
}

func (s *site) other() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Clone(context.Background()))
	s.mu.Unlock()
	query := r.URL.Query()
	delay, _ := time.ParseDuration(query.Get("ms") + "ms")
	if query.Has("hang") {
		delay = time.Hour
	}
	select {
	case <-time.After(delay):
	case <-r.Context().Done():
		return
	}
	if query.Has("to") {
		http.Redirect(w, r, query.Get("to"), http.StatusFound)
		return
	}
	s.mux.ServeHTTP(w, r)
}

// log lists the requests so far that match, as "METHOD /path".
func (s *site) log(match func(*http.Request) bool) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines []string
	for _, r := range s.requests {
		if match == nil || match(r) {
			lines = append(lines, r.Method+" "+r.URL.Path)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func tryRead(ctx context.Context, request browser.Request) (*page.Document, error) {
	b, err := shared()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute) // for a loaded machine
	defer cancel()
	return b.Read(ctx, request)
}

func read(t *testing.T, request browser.Request) *page.Document {
	t.Helper()
	doc, err := tryRead(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// expectation is what a read must give.
type expectation struct {
	want  []string // seen, each once and in this order
	avoid []string // not seen
	note  string   // part of a note; if empty, there is no note
}

func (e expectation) check(t *testing.T, doc *page.Document) {
	t.Helper()
	text := doc.Root.SeenText()
	rest := text
	for _, want := range e.want {
		_, after, found := strings.Cut(rest, want)
		if !found || strings.Count(text, want) > 1 {
			t.Errorf("%q is missing, out of order or repeated in %.1500q", want, text)
			break
		}
		rest = after
	}
	for _, avoid := range e.avoid {
		if strings.Contains(text, avoid) {
			t.Errorf("%q is seen", avoid)
		}
	}
	if notes := fmt.Sprint(doc.Notes); !strings.Contains(notes, e.note) || e.note == "" && len(doc.Notes) > 0 {
		t.Errorf("notes are %s, want %q", notes, e.note)
	}
}

// pageCase is a site whose root is read.
type pageCase struct {
	files   files
	request browser.Request
	expectation
}

func runCases(t *testing.T, cases map[string]pageCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, c.files)
			c.request.URL = s.URL
			c.check(t, read(t, c.request))
			if sent := s.log(func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/never") }); len(sent) > 0 {
				t.Errorf("the page sent %v", sent)
			}
		})
	}
}

func wants(texts ...string) expectation { return expectation{want: texts} }
