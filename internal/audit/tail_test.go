package audit

import (
	"strings"
	"testing"
	"time"
)

func TestSearch(t *testing.T) {
	home := t.TempDir()
	trail := Open(home)
	for _, entry := range []Entry{
		{Tool: "observe", Decision: "quarantine", Subject: "example.com", Path: "/docs/start", Reason: "withheld 2 passages"},
		{Tool: "observe", Decision: "allow", Subject: "example.org"},
		{Tool: "hook", Decision: "allow", Rule: "read"},
	} {
		must(t, trail.Record(t.Context(), entry))
	}
	must(t, trail.Close())
	for filter, want := range map[Filter]int{
		{}: 3, {After: 2}: 1, {Tool: "Observe"}: 2, {Tool: "observe", Decision: "allow"}: 1, {Rule: "read"}: 1,
		{Text: "example.com/docs"}: 1, {Text: "WITHHELD"}: 1, {Caller: "nobody"}: 0, {Since: time.Now().Add(time.Hour)}: 0,
	} {
		if got, err := Search(home, filter, 9); err != nil || len(got) != want {
			t.Errorf("%+v: %d records, want %d; %v", filter, len(got), want, err)
		}
	}
}

func TestPathsAndReasonsKeepNoSecret(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	for path, want := range map[string]string{
		"/3/library/os.path.html?key=a#b":           "/3/library/os.path.html",
		"/api/v2/blog/2027-03-14/GettingStarted/":   "/api/v2/blog/2027-03-14/GettingStarted/",
		"/files/" + token + "/view":                 "/files/*/view",
		"/d/3f2504e0-4f89-41d3-9a0c-0305e82c3301":   "/d/*",
		"/reset-password/hunter":                    "/reset-password/*",
		"/users/jane@example.com/xKqPzWmR;sid=1234": "/users/*/*",
		"/cards/4111-1111-1111-1111/\x1b[2J":        "/cards/*/*",
	} {
		if got := plainPath(path); got != want {
			t.Errorf("plainPath(%q) = %q, want %q", path, got, want)
		}
	}
	for _, reason := range []string{"sent " + token, "a\x1b[2J", strings.Repeat("long ", 50)} {
		if got := key("k").redact(Entry{Reason: reason}).Reason; got[0] != '#' {
			t.Errorf("stored %q", got)
		}
	}
}
