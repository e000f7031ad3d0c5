package picket_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"picket"
	"picket/browser"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/govern/approval"
	"picket/internal/testbrowser"
)

// pageStart gives every page of a case a place for its outcome.
const pageStart = "<!doctype html><meta charset=utf-8><title>Desk</title><p id=out></p><script>say = (text) => (out.textContent = text)</script>"

// twoSites serves the same files as two sites, with a Reader that may reach only them.
type twoSites struct {
	reader      *picket.Reader
	home        string
	main, other string
	files       sync.Map
	others      *http.ServeMux // serves what is not among the files
}

func newTwoSites(t *testing.T, sessions picket.SessionConfig, endpoints ...string) *twoSites {
	t.Helper()
	s := &twoSites{home: t.TempDir(), others: http.NewServeMux()}
	var allowed []string
	for i, address := range []*string{&s.main, &s.other} {
		server := httptest.NewUnstartedServer(s)
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.%d:0", i+1))
		if err != nil {
			t.Fatal(err)
		}
		_ = server.Listener.Close()
		server.Listener = listener
		server.Start()
		t.Cleanup(server.Close)
		*address, allowed = server.URL, append(allowed, listener.Addr().String())
	}
	var err error
	s.reader, err = picket.New(picket.Config{
		Home: s.home, Sessions: sessions, Browser: browser.Config{Endpoints: endpoints}, Egress: testbrowser.Confine(egress.Config{AllowPrivate: allowed}),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.reader.Close() })
	return s
}

func (s *twoSites) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, found := s.files.Load(r.URL.Path)
	switch {
	case !found:
		s.others.ServeHTTP(w, r)
	case path.Ext(r.URL.Path) == ".html":
		fmt.Fprint(w, pageStart, body)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		fmt.Fprint(w, body)
	}
}

// open serves a page, and starts a session on it.
func (s *twoSites) open(t *testing.T, name, html string) (*picket.Session, *picket.Result) {
	t.Helper()
	s.files.Store(name, html)
	session, view, err := s.reader.Open(t.Context(), picket.OpenRequest{URL: s.main + name})
	if session == nil {
		t.Fatal(view, err)
	}
	t.Cleanup(session.Close)
	return session, view
}

// TestSessionFixtures runs the cases in fixtures/sessions. The README above them gives their format.
func TestSessionFixtures(t *testing.T) {
	sites := newTwoSites(t, picket.SessionConfig{})
	sites.runCases(t, "fixtures/sessions/*.txt", sites.start)
}

// A driver takes a list of steps in a session, and returns the answer and any failure.
type driver func(list string) (string, error)

func (s *twoSites) start(t *testing.T, name, html string) (view string, _ driver) {
	session, result := s.open(t, name, html)
	return result.String(), func(list string) (string, error) { return act(t, s, session, list) }
}

// runCases runs the cases in some files, each in a session that start opens.
func (s *twoSites) runCases(t *testing.T, pattern string, start func(t *testing.T, name, html string) (string, driver)) {
	names, _ := filepath.Glob(pattern)
	if len(names) == 0 {
		t.Fatal("no fixtures")
	}
	for i, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for j, oneCase := range strings.Split("\n"+string(text), "\n=== ")[1:] {
			folder := fmt.Sprintf("/%d/%d/", i, j)
			parts := strings.Split(strings.ReplaceAll(oneCase, "http://other.test/", s.other+folder), "\n--- ")
			title, html, _ := strings.Cut(parts[0], "\n")
			for _, file := range parts[1 : len(parts)-1] {
				name, body, _ := strings.Cut(file, "\n")
				s.files.Store(folder+name, body)
			}
			t.Run(title, func(t *testing.T) {
				view, drive := start(t, folder+"index.html", html)
				play(t, drive, view, strings.TrimPrefix(parts[len(parts)-1], "steps\n"))
			})
		}
	}
}

// play runs a script of steps and expectations.
func play(t *testing.T, drive driver, answer, script string) {
	t.Helper()
	var failure error
	var shown string // the newest answer first
	lines := strings.Split(strings.TrimSpace(script), "\n")
	for i, line := range lines {
		sign, text, _ := strings.Cut(line, " ")
		switch sign {
		case ">":
			shown = answer + shown
			answer, failure = drive(withRefs(text, shown))
			if failure != nil && (i+1 == len(lines) || lines[i+1][0] != '!') {
				t.Fatalf("%s: %v\n%s", line, failure, answer)
			}
		case "!":
			if failure == nil || !strings.Contains(failure.Error(), text) {
				t.Fatalf("%s: got %v, want an error with %q\n%s", lines[i-1], failure, text, answer)
			}
		case "+", "-":
			if strings.Contains(answer, text) != (sign == "+") {
				t.Fatalf("line %d, %s\n%s", i+1, line, answer)
			}
		default:
			t.Fatalf("bad line %q", line)
		}
		if strings.Contains(fmt.Sprint(answer, failure), "UNSEEN") {
			t.Fatalf("unseen text in:\n%s", answer)
		}
	}
}

var controlInScript = regexp.MustCompile(`<([a-z]+) ([^>]+)>`)

// withRefs replaces each <role name> with the ref under which that control was first shown in a text.
func withRefs(steps, shown string) string {
	return controlInScript.ReplaceAllStringFunc(steps, func(control string) string {
		before, _, _ := strings.Cut(shown, controlInScript.ReplaceAllString(control, ` $1 "$2"`))
		return before[strings.LastIndexByte(before, '[')+1:]
	})
}

// act takes steps, and plays a person who approves whatever is asked.
func act(t *testing.T, sites *twoSites, session *picket.Session, list string) (string, error) {
	t.Helper()
	var steps []picket.Step
	if err := json.Unmarshal([]byte("["+list+"]"), &steps); err != nil {
		t.Fatal(err)
	}
	result, err := session.Act(t.Context(), steps...)
	if err == nil && result.Approval() != "" {
		answerFor(t, sites.home, result, approval.Once)
		result, err = session.Act(t.Context(), steps...)
	}
	if failed, ok := errors.AsType[*picket.StepError](err); ok && failed.View != nil {
		return failed.View.String(), err
	}
	if err != nil {
		return "", err
	}
	return result.String(), nil
}

// answerFor plays the person whom a result waits for.
func answerFor(t *testing.T, home string, result *picket.Result, answer approval.Answer) {
	t.Helper()
	gate := govern.New(govern.Config{Home: home})
	if err := errors.Join(gate.Answer(t.Context(), result.Approval(), answer), gate.Trail.Close()); err != nil {
		t.Fatal(err, result)
	}
}
