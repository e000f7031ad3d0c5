package mcp

import (
	"net/http/httptest"
	"strings"
	"testing"
)

func TestLargeResultsLeaveWholeScrubbedAndOnOneLine(t *testing.T) {
	s := newTestServer(t, t.TempDir(), nil)
	s.SetTools(CordonTools()...)
	// Some clients take U+2028 for the end of a frame.
	filler := strings.Repeat(`word\n\u2028 `, 2000)
	call := `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"cordon_redact","arguments":{"text":"` + filler + `hunter2"}}}`
	want := `"structuredContent":{"redacted":"` + filler + `[secret]"`
	connect(t, s).expect(call, want)

	web := httptest.NewServer(s.handler(t.Context(), Access{}))
	defer web.Close()
	c := httpClient{t, web.URL}
	if got := c.do("/mcp", call, "Mcp-Session-Id", c.do("/mcp", initialize).session); !strings.Contains(got.body, want) {
		t.Errorf("got %.300s", got.body)
	}
}
