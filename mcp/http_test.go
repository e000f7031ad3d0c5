package mcp

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"picket/internal/frame"
)

type httpClient struct {
	t   *testing.T
	url string
}

func serveHTTP(t *testing.T, entries ...string) httpClient {
	t.Helper()
	tokens, err := ParseTokens(entries)
	if err != nil {
		t.Fatal(err)
	}
	s := newTestServer(t, t.TempDir(), nil)
	web := httptest.NewServer(s.handler(t.Context(), Access{Tokens: tokens, Hosts: []string{"picket.test"}}))
	t.Cleanup(web.Close)
	return httpClient{t, web.URL}
}

type httpReply struct {
	status        int
	body, session string
}

// do posts body, or gets if there is none. Headers are names and values in turn.
func (c httpClient) do(path, body string, headers ...string) httpReply {
	c.t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, _ := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return httpReply{response.StatusCode, string(text), response.Header.Get("Mcp-Session-Id")}
}

func TestHTTPChecksHostOriginAndToken(t *testing.T) {
	open, locked := serveHTTP(t), serveHTTP(t, "ci:first")
	for name, test := range map[string]struct {
		client  httpClient
		headers []string
		want    int
	}{
		"no token needed":  {open, nil, http.StatusOK},
		"own origin":       {open, []string{"Origin", open.url}, http.StatusOK},
		"foreign origin":   {open, []string{"Origin", "https://other.test"}, http.StatusForbidden},
		"other local port": {open, []string{"Origin", "http://127.0.0.1:1"}, http.StatusForbidden},
		"null origin":      {open, []string{"Origin", "null"}, http.StatusForbidden},
		"rebound name":     {open, []string{"Host", "other.test", "Origin", "http://other.test"}, http.StatusForbidden},
		"listed name":      {open, []string{"Host", "picket.test:8080"}, http.StatusOK},
		"missing token":    {locked, nil, http.StatusUnauthorized},
		"wrong token":      {locked, []string{"Authorization", "Bearer firs"}, http.StatusUnauthorized},
		"wrong scheme":     {locked, []string{"Authorization", "Basic first"}, http.StatusUnauthorized},
		"right token":      {locked, []string{"Authorization", "Bearer first"}, http.StatusOK},
	} {
		if got := test.client.do("/mcp", initialize, test.headers...); got.status != test.want {
			t.Errorf("%s: status %d, want %d", name, got.status, test.want)
		}
	}
}

func TestEachTokenIsACallerWithItsOwnSessions(t *testing.T) {
	c := serveHTTP(t, "ci:first", "desk:second")
	session := c.do("/mcp", initialize, "Authorization", "Bearer first").session
	call := echoCall(`{"text":"hunter2"}`)

	got := c.do("/mcp", call, "Authorization", "Bearer first", "Mcp-Session-Id", session)
	if !strings.Contains(got.body, `"caller":"ci"`) || !strings.Contains(got.body, `"end":"[secret]"`) {
		t.Errorf("the session's owner got %s", got.body)
	}
	if got := c.do("/mcp", call, "Authorization", "Bearer second", "Mcp-Session-Id", session); got.status == http.StatusOK {
		t.Errorf("another caller used the session: %s", got.body)
	}
	if got := c.do("/metrics", "", "Authorization", "Bearer second"); !strings.Contains(got.body, `picket_calls_total{tool="echo",outcome="answered"}`) {
		t.Errorf("metrics: %s", got.body)
	}
	if health, metrics := c.do("/healthz", ""), c.do("/metrics", ""); health.status != http.StatusOK || metrics.status != http.StatusUnauthorized {
		t.Errorf("without a token: /healthz %d, /metrics %d", health.status, metrics.status)
	}
}

func TestHTTPRefusesBadFrames(t *testing.T) {
	c := serveHTTP(t)
	if got := c.do("/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping","x":1}`); !strings.Contains(got.body, "unknown envelope field") {
		t.Errorf("got %v", got)
	}
	if got := c.do("/mcp", strings.Repeat(" ", frame.MaxBytes+1)); got.status != http.StatusRequestEntityTooLarge {
		t.Errorf("got %v", got)
	}
}

func TestTokensMustBeDistinctAndWhole(t *testing.T) {
	for _, entries := range [][]string{{"ci:"}, {":secret"}, {"ci:a", "ci:b"}, {"ci:a", "desk:a"}} {
		if _, err := ParseTokens(entries); err == nil {
			t.Errorf("%q was accepted", entries)
		}
	}
}
