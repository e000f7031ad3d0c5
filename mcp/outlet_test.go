package mcp

import (
	"bytes"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	protocol "github.com/mark3labs/mcp-go/mcp"
)

func TestLargeResultsLeaveWholeScrubbedAndOnOneLine(t *testing.T) {
	text := strings.Repeat("é \"<a>\"\n\u2028", largeResult) + `"` + ticketPrefix + `X" hunter2`
	want := strings.Replace(text, "hunter2", "[secret]", 1)
	quoted, _ := json.Marshal(text)
	result := protocol.NewToolResultText(text)
	result.Content = append(result.Content, protocol.NewTextContent(ticketPrefix+"X"))
	result.RawStructuredContent = []byte("{\n\"n\": 1.50e3,\n\"text\": " + string(quoted) + "}")

	var out bytes.Buffer
	o := &outlet{out: &out, scrub: func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("hunter2"), []byte("[secret]")) }}
	if err := holdLargeParts(o.serving(t.Context()), result); err != nil {
		t.Fatal(err)
	}
	light, _ := result.MarshalJSON()
	if _, err := o.Write(light); err != nil || len(light) > largeResult {
		t.Fatalf("mcp-go was given %d bytes: %v", len(light), err)
	}
	var got struct {
		Content    []struct{ Text string }
		Structured struct{ Text string } `json:"structuredContent"`
	}
	if err := json.Unmarshal(out.Bytes(), &got, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	if got.Content[0].Text != want || got.Structured.Text != want || got.Content[1].Text != ticketPrefix+"X" {
		t.Errorf("got %.200s", out.String())
	}
	if strings.ContainsAny(out.String(), "\n\u2028") || !strings.Contains(out.String(), `"n":1.50e3`) {
		t.Errorf("got %.200s", out.String())
	}
}

func TestEachTransportSwapsTicketsBack(t *testing.T) {
	s := newTestServer(t, t.TempDir(), nil)
	s.SetTools(CordonTools()...)
	filler := strings.Repeat("word ", largeResult)
	call := `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"cordon_redact","arguments":{"text":"` + filler + `hunter2"}}}`
	want := `"structuredContent":{"redacted":"` + filler + `[secret]"`
	connect(t, s).expect(call, want)

	web := httptest.NewServer(s.handler(t.Context(), Access{}))
	defer web.Close()
	c := httpClient{t, web.URL}
	got := c.do("/mcp", call, "Mcp-Session-Id", c.do("/mcp", initialize).session)
	if !strings.Contains(got.body, want) || strings.Contains(got.body, ticketPrefix) {
		t.Errorf("got %.300s", got.body)
	}
}
