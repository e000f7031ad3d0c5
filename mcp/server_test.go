package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/audit"
	"picket/internal/caller"
	"picket/internal/frame"
	"picket/internal/govern"
	"picket/internal/halt"
	"picket/warden"
)

type echoArguments struct {
	Text  string `json:"text"`
	Times int    `json:"times"`
}

// newTestServer returns a server with one tool, echo, and a home folder of its own.
// The text "panic" panics, and "wait" signals on waiting and waits to be cancelled.
func newTestServer(t *testing.T, home string, waiting chan<- struct{}) *Server {
	t.Helper()
	definition := protocol.NewTool("echo", protocol.WithString("text", protocol.Required()), protocol.WithInteger("times"))
	echo := NewTool(definition, func(ctx context.Context, in echoArguments) (Answer, error) {
		switch in.Text {
		case "panic":
			panic("broken guard")
		case "wait":
			progressOf(ctx)("waiting")
			waiting <- struct{}{}
			<-ctx.Done()
		case "fail":
			return Answer{}, errors.New("failed with hunter2")
		}
		return Answer{Structured: map[string]any{"length": len(in.Text), "end": in.Text[max(0, len(in.Text)-9):], "caller": caller.From(ctx)}}, nil
	})
	firewall, err := warden.New(warden.Config{Home: home})
	if err != nil {
		t.Fatal(err)
	}
	gate := govern.New(govern.Config{Home: home, Warden: firewall})
	t.Cleanup(func() { _ = gate.Trail.Close() })
	return NewServer(Config{
		Name: "test", Version: "1", Log: gate.Log, Gate: gate,
		Scrub: func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("hunter2"), []byte("[secret]")) },
	}, echo)
}

type stdioClient struct {
	t       *testing.T
	in      io.Writer
	replies *bufio.Scanner
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":` +
	`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func connect(t *testing.T, s *Server) *stdioClient {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() { done <- s.ServeStdio(context.Background(), serverIn, serverOut) }()
	t.Cleanup(func() {
		_ = clientOut.Close()
		go func() { _, _ = io.Copy(io.Discard, clientIn) }()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	c := &stdioClient{t: t, in: clientOut, replies: bufio.NewScanner(clientIn)}
	c.expect(initialize, "serverInfo")
	return c
}

func (c *stdioClient) send(line string) {
	go fmt.Fprintln(c.in, line)
}

func (c *stdioClient) receive(want string) {
	c.t.Helper()
	if !c.replies.Scan() || !strings.Contains(c.replies.Text(), want) {
		c.t.Fatalf("got %.300s, want it to hold %s", c.replies.Text(), want)
	}
}

func (c *stdioClient) expect(line, want string) {
	c.t.Helper()
	c.send(line)
	c.receive(want)
}

func echoCall(arguments string) string {
	return `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"echo","_meta":{"progressToken":"p"},"arguments":` + arguments + `}}`
}

func TestBadInputGetsItsCauseAndTheServerGoesOn(t *testing.T) {
	c := connect(t, newTestServer(t, t.TempDir(), nil))
	long := strings.Repeat("x", 2000)
	for _, test := range []struct{ frame, want string }{
		{`{"jsonrpc":`, `"id":null,"error":{"code":-32700`},
		{`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, "one JSON-RPC object"},
		{`{"jsonrpc":"2.0","extra":1,"id":3,"method":"ping"}`, `"id":3,"error":{"code":-32600,"message":"unknown envelope field \"extra\""`},
		{`{"jsonrpc":"2.0","id":3,"Method":"ping"}`, `unknown envelope field \"Method\"`},
		{`{"jsonrpc":"1.0","id":3,"method":"ping"}`, `must be \"2.0\"`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "a string or a number"},
		{echoCall(`{"text":"a","text":"b"}`), "duplicate name"},
		{echoCall(`{"text":"a","txet":1}`), `unknown argument \"txet\"; this tool takes: text, times`},
		{echoCall(`{"text":"` + long + `","txet":1}`), `unknown argument \"txet\"`},
		{echoCall(`{"text":"a","times":"two"}`), `\"times\" does not fit its schema (type: integer)`},
		{echoCall(`{"text":"a","times":2.5}`), `\"times\" does not fit its schema`},
		{echoCall(`{"text":"a","times":1e30}`), `\"times\" does not fit its schema`},
		{echoCall(`{}`), `\"text\" is required`},
		{echoCall(`"text"`), "must be a JSON object"},
		{echoCall(`{"text":"panic"}`), "the call was denied"},
		{strings.Repeat("x", frame.MaxBytes+1), "over the limit of 32 MiB"},
	} {
		c.expect(test.frame, test.want)
		c.expect(echoCall(`{"text":"still here"}`), `"length":10`)
	}
}

func TestAnIntegerMayBeSpelledAsAFloat(t *testing.T) {
	for text, want := range map[string]int{"5": 5, "5.0": 5, "2e4": 20000, "-1.0": -1, "null": 0} {
		var in echoArguments
		if err := decodeArguments([]byte(`{"times":`+text+`}`), &in, protocol.ToolInputSchema{}); err != nil || in.Times != want {
			t.Errorf("%s gave %d, %v", text, in.Times, err)
		}
	}
}

func TestLargeArgumentsArriveWhole(t *testing.T) {
	c := connect(t, newTestServer(t, t.TempDir(), nil))
	c.expect(echoCall(`{"text":"`+strings.Repeat("é", 100_000)+`\ud800 end"}`), `"length":200007`)
}

func TestResultsAndErrorsAreScrubbed(t *testing.T) {
	c := connect(t, newTestServer(t, t.TempDir(), nil))
	c.expect(echoCall(`{"text":"hunter2"}`), `"end":"[secret]"`)
	c.expect(echoCall(`{"text":"fail"}`), "failed with [secret]")
}

func TestAStopCancelsCallsAndRefusesNewOnes(t *testing.T) {
	home, waiting := t.TempDir(), make(chan struct{})
	c := connect(t, newTestServer(t, home, waiting))
	c.expect(echoCall(`{"text":"wait"}`), `"progressToken":"p"`)
	<-waiting
	if err := halt.New(home).Stop(); err != nil {
		t.Fatal(err)
	}
	c.receive("stopped by the kill switch")
	c.expect(echoCall(`{"text":"a"}`), "stopped by the kill switch")
}

func TestPipedCallsAreAnsweredAndAnEndlessOneIsCancelled(t *testing.T) {
	s := newTestServer(t, t.TempDir(), make(chan struct{}, 1))
	endless := strings.Replace(echoCall(`{"text":"wait"}`), `"id":7`, `"id":8`, 1)
	unknown := strings.NewReplacer(`"id":7`, `"id":9`, "echo", "ecko").Replace(echoCall(`{}`))
	frames := strings.Join([]string{initialize, endless, unknown, echoCall(`{"text":"piped"}`)}, "\n")
	var replies bytes.Buffer
	if err := s.ServeStdio(t.Context(), strings.NewReader(frames), &replies); err != nil {
		t.Fatal(err)
	}
	if got := replies.String(); !strings.Contains(got, `"length":5`) || strings.Count(got, "context canceled") != 1 {
		t.Errorf("the replies are %s", got)
	}
	if left := s.intake.unanswered.Load(); left != 0 {
		t.Errorf("%d calls count as unanswered", left)
	}
}

func TestAClientCanCancel(t *testing.T) {
	waiting := make(chan struct{})
	s := newTestServer(t, t.TempDir(), waiting)
	ended := make(chan struct{})
	s.SetTools(Tool{Definition: protocol.NewTool("echo"), Run: func(ctx context.Context, _ *Call) (*protocol.CallToolResult, error) {
		progressOf(ctx)("waiting")
		waiting <- struct{}{}
		<-ctx.Done()
		close(ended)
		return nil, ctx.Err()
	}})
	c := connect(t, s)
	c.expect(echoCall(`{"text":"wait"}`), `"progressToken":"p"`)
	<-waiting
	c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Fatal("the call was not cancelled")
	}
}

func TestCallsThatReachNoToolAreDeniedOnTheRecord(t *testing.T) {
	for _, test := range []struct{ frame, reply, record string }{
		{echoCall(`"text"`), "must be a JSON object", `"rule":"arguments"`},
		{strings.Replace(echoCall(`{}`), "echo", "ecko", 1), "not found", `"tool":"unknown_tool"`},
	} {
		home := t.TempDir()
		connect(t, newTestServer(t, home, nil)).expect(test.frame, test.reply)
		trail, err := os.ReadFile(filepath.Join(home, "audit", "trail.jsonl"))
		if err != nil || !bytes.Contains(trail, []byte(test.record)) || bytes.Contains(trail, []byte("ecko")) {
			t.Errorf("after %s the trail is %q, %v", test.frame, trail, err)
		}
	}
}

func TestAFailedAuditWriteDenies(t *testing.T) {
	s := newTestServer(t, t.TempDir(), nil)
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s.config.Gate.Trail = audit.Open(notAFolder)
	ran := false
	err := s.config.Gate.Pass(t.Context(), &govern.Call{Name: "echo"}, func(context.Context) error {
		ran = true
		return nil
	})
	if err == nil || ran {
		t.Errorf("error %v, ran %v; want a denial", err, ran)
	}
}

func TestEachCallerHasItsOwnRate(t *testing.T) {
	gate := newTestServer(t, t.TempDir(), nil).config.Gate
	gate.PerMinute = 1
	for i, test := range []struct {
		caller   string
		admitted bool
	}{{"ci", true}, {"ci", false}, {"desk", true}} {
		err := gate.Pass(caller.With(t.Context(), test.caller), &govern.Call{Name: "echo"}, func(context.Context) error { return nil })
		if (err == nil) != test.admitted {
			t.Errorf("call %d by %s: %v", i, test.caller, err)
		}
	}
}
