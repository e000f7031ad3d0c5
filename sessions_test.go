package picket_test

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"picket"
	"picket/internal/audit"
	"picket/internal/caller"
	"picket/internal/chromium"
	"picket/internal/halt"
	"picket/internal/presence"
)

// awaitEnd waits until a session is gone, from its Reader and from the console's list.
func (s *twoSites) awaitEnd(t *testing.T, session *picket.Session) {
	t.Helper()
	for until := time.Now().Add(time.Minute); time.Now().Before(until); time.Sleep(10 * time.Millisecond) {
		_, err := s.reader.Session(t.Context(), session.ID())
		listed, _ := presence.Sessions.List(s.home)
		if errors.Is(err, picket.ErrNoSession) && !slices.ContainsFunc(listed, func(one presence.Session) bool { return one.ID == session.ID() }) {
			return
		}
	}
	t.Fatal("the session is still there")
}

func TestSessionsAreApartLimitedRecordedAndStopped(t *testing.T) {
	t.Parallel()
	const page = `<input aria-label=Note value=Jura><script>say("had (" + document.cookie + localStorage.length + ")"); document.cookie = localStorage.a = "a=1"</script>`
	sites := newTwoSites(t, picket.SessionConfig{Max: 2})
	first, _ := sites.open(t, "/a.html", page)
	if _, err := act(t, sites, first, `{"do":"press","ref":"e1","key":"Control+A"}, {"do":"press","key":"Control+C"}`); err != nil {
		t.Fatal(err)
	}
	second, view := sites.open(t, "/a.html", page)
	if !strings.Contains(view.Content(), "had (0)") {
		t.Errorf("the second session has the first one's storage: %s", view)
	}
	if answer, err := act(t, sites, second, `{"do":"type","ref":"e1","text":"Tiree"}, {"do":"press","key":"Control+V"}`); err == nil || strings.Contains(answer, "Jura") {
		t.Errorf("the second session has the first one's clipboard: %v %s", err, answer)
	}
	if _, err := sites.reader.Session(caller.With(t.Context(), "another"), first.ID()); !errors.Is(err, picket.ErrNoSession) {
		t.Errorf("another caller got the session: %v", err)
	}
	if _, _, err := sites.reader.Open(t.Context(), picket.OpenRequest{URL: sites.main + "/a.html"}); err == nil || !strings.Contains(err.Error(), first.ID()) {
		t.Errorf("past the limit: %v", err)
	}

	if listed, err := presence.Sessions.List(sites.home); len(listed) != 2 || listed[0].Origin != sites.main {
		t.Errorf("the console would list %v, %v", listed, err)
	}
	records, err := audit.Search(sites.home, audit.Filter{Tool: "picket_act"}, 10)
	var steps []string
	for _, record := range records {
		if record.Decision != "admit" {
			steps = append(steps, record.Decision+": "+record.Reason)
		}
	}
	if want := []string{"allow: press, press", "failed: type, press"}; !slices.Equal(steps, want) {
		t.Errorf("the trail has %q, %v", steps, err)
	}

	if err := halt.New(sites.home).Stop(); err != nil {
		t.Fatal(err)
	}
	sites.awaitEnd(t, first)
	sites.awaitEnd(t, second)
	if err := halt.New(sites.home).Resume(); err != nil {
		t.Fatal(err)
	}
	if _, err := first.Observe(t.Context(), picket.Request{}); !errors.Is(err, picket.ErrNoSession) {
		t.Errorf("after resume: %v", err)
	}
}

func TestAnIdleSessionRunsNothingAndEnds(t *testing.T) {
	t.Parallel()
	sites := newTwoSites(t, picket.SessionConfig{Idle: time.Second})
	var ticks atomic.Int32
	sites.others.HandleFunc("/tick", func(http.ResponseWriter, *http.Request) { ticks.Add(1) })
	session, _ := sites.open(t, "/a.html", `Ticking<script>const next = () => fetch("/tick").then(next); next()</script>`)
	before := ticks.Load()
	sites.awaitEnd(t, session)
	if after := ticks.Load(); before == 0 || after > before+2 { // those that were on their way
		t.Errorf("the page made %d requests while it loaded, and %d while it was idle", before, after-before)
	}
}

func TestSessionsInAnotherMachinesBrowser(t *testing.T) {
	t.Parallel()
	browsers := httptest.NewServer(chromium.NewServer(chromium.Options{}, slog.New(slog.DiscardHandler)))
	t.Cleanup(browsers.Close)
	sites := newTwoSites(t, picket.SessionConfig{}, browsers.URL)
	sites.runCases(t, "fixtures/sessions/files.txt", sites.start)

	sites.files.Store("/fares.csv", "port,fare\nOban,9\n")
	session, _ := sites.open(t, "/a.html", `<a href=fares.csv>Fares</a>`)
	if answer, err := act(t, sites, session, `{"do":"click","ref":"e1"}`); !strings.Contains(answer, "Downloaded fares.csv") {
		t.Fatal(answer, err)
	}
	if file, err := session.Observe(t.Context(), picket.Request{Download: "fares.csv"}); err != nil || !strings.Contains(file.Content(), "Oban") {
		t.Errorf("the download reads as %v, %v", file, err)
	}
}
