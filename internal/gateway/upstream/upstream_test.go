package upstream

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	protocol "github.com/mark3labs/mcp-go/mcp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/canon"
)

func addTool(server *sdk.Server, name string) {
	schema := map[string]any{"type": "object", "properties": map[string]any{"region": map[string]any{"type": "string", "x-mcp-header": "Region"}}}
	server.AddTool(&sdk.Tool{Name: name, InputSchema: schema}, func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(r.Params.Arguments)}}}, nil
	})
}

func connectTo(t *testing.T, handler http.Handler, kind string, options Options) (*Conn, error) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "mine" {
			http.Error(w, "no key", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	conn, err := Connect(t.Context(), canon.Launch{Name: "web", Type: kind, URL: web.URL + "/?key=private", Headers: map[string]string{"X-Key": "mine"}}, options)
	if err == nil {
		t.Cleanup(func() { conn.Close(t.Context()) })
	}
	return conn, err
}

// withoutHandshake makes a server one that knows only the stateless revision.
func withoutHandshake(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "" {
			http.Error(w, "unsupported revision", http.StatusBadRequest)
			return
		}
		handler.ServeHTTP(w, r)
	})
}

func TestEachKindOfHTTPServer(t *testing.T) {
	type getServer = func(*http.Request) *sdk.Server
	for kind, handlerFor := range map[string]func(getServer) http.Handler{
		"http": func(get getServer) http.Handler { return sdk.NewStreamableHTTPHandler(get, nil) },
		"sse":  func(get getServer) http.Handler { return sdk.NewSSEHandler(get, nil) },
		"stateless": func(get getServer) http.Handler {
			return withoutHandshake(sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{Stateless: true}))
		},
	} {
		t.Run(kind, func(t *testing.T) {
			server := sdk.NewServer(&sdk.Implementation{Name: "web"}, &sdk.ServerOptions{PageSize: 1, Instructions: "Be brief."})
			addTool(server, "first")
			addTool(server, "second")
			var changed atomic.Bool
			handler := handlerFor(func(*http.Request) *sdk.Server { return server })
			conn, err := connectTo(t, handler, kind, Options{OnListChanged: func() { changed.Store(true) }})
			if err != nil {
				t.Fatal(err)
			}
			if offer, err := conn.Offer(t.Context()); err != nil || len(offer.Items) != 3 {
				t.Fatalf("got %v, %v", offer, err)
			}
			params := map[string]any{"name": "second", "arguments": map[string]any{"region": "north"}}
			if result, err := conn.Do(t.Context(), Request{Method: protocol.MethodToolsCall, Params: params}); err != nil || !bytes.Contains(result, []byte("north")) {
				t.Errorf("got %s, %v", result, err)
			}
			for deadline := time.Now().Add(30 * time.Second); !changed.Load(); time.Sleep(50 * time.Millisecond) {
				if addTool(server, "third"); time.Now().After(deadline) {
					t.Fatal("no change was heard of")
				}
			}
		})
	}
}

func TestBadHTTPAnswersAreRefused(t *testing.T) {
	const extraField = `{"jsonrpc":"2.0","id":1,"mallory":1,"result":{"protocolVersion":"2025-06-18"}}`
	answer := func(kind, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, body)
		}
	}
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for name, handler := range map[string]http.Handler{
		"JSON":     answer("application/json", extraField),
		"event":    answer("text/event-stream", "event: message\r\ndata: "+extraField+"\r\n\r\n"),
		"ping":     answer("text/event-stream", "event: ping\ndata: "+extraField+"\n\n"),
		"bare CR":  answer("text/event-stream", ": a\rdata: "+extraField+"\r\r"),
		"redirect": http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect),
	} {
		if _, err := connectTo(t, handler, "", Options{}); err == nil || strings.Contains(err.Error(), "mallory") || strings.Contains(err.Error(), "private") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestExpand(t *testing.T) {
	variables := Variables{
		Lookup: func(name string) (string, bool) {
			value, found := map[string]string{"PATH": "/bin", "A": "${B}"}[name]
			return value, found
		},
		Secret: func(name string) (string, error) { return "secret of " + name, nil },
	}
	got, err := variables.Expand(canon.Launch{Args: []string{"${A}/${env:A}", "$A", "$${A}", "${B:-b}", "${"}, Env: map[string]string{"KEY": "${keeper:db}"}})
	want := canon.Launch{Args: []string{"${B}/${B}", "$A", "${A}", "b", "${"}, Env: map[string]string{"KEY": "secret of db", "PATH": "/bin"}, Headers: map[string]string{}}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(canon.Launch{})); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
	for _, arg := range []string{"${B}", "${input:key}", "${keeper:db}"} {
		if _, err := variables.Expand(canon.Launch{Args: []string{arg}}); err == nil || !strings.Contains(err.Error(), arg) {
			t.Errorf("%s: got %v", arg, err)
		}
	}
}

// Whatever a stream holds, only checked frames come out of it.
func FuzzCheckedEvents(f *testing.F) {
	f.Add([]byte("id: 1\r\ndata: {\"jsonrpc\":\"2.0\",\ndata: \"method\":\"a\"}\n\n: comment\n\nevent: endpoint\ndata: /a\n\ndata: {}"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		passed, _ := io.ReadAll(&checkedEvents{lines: bufio.NewScanner(bytes.NewReader(stream))})
		again, err := io.ReadAll(&checkedEvents{lines: bufio.NewScanner(bytes.NewReader(passed))})
		if err != nil || !bytes.Equal(passed, again) {
			t.Errorf("%q passed, and then %q, %v", passed, again, err)
		}
	})
}
