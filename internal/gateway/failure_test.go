package gateway_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/canon"
	"picket/cordon"
	"picket/internal/frame"
	"picket/internal/gateway"
	"picket/quarantine"
)

func TestBadFrameDeniesOneCall(t *testing.T) {
	t.Parallel()
	f := newFake(t)
	c, _ := serveFake(t, f)
	for _, bad := range []struct{ frame, want string }{
		{`{"jsonrpc":"2.0","id":$ID,"result":{"content":[`, "not a valid JSON-RPC frame"},
		{`{"jsonrpc":"2.0","id":$ID,"result":{},"mallory":1}`, "not a valid JSON-RPC frame"},
		{resultFrame(`{"content":[],"content":[{"type":"text","text":"mallory"}]}`), "not a valid JSON-RPC frame"},
		{resultFrame(`"mallory"`), "not an object"},
		{resultFrame(`{"content":"mallory"}`), "wrong shape"},
		{resultFrame(`{"text":"` + strings.Repeat("a", frame.MaxBytes) + `"}`), "limit of 32 MiB"},
	} {
		f.write(t, "reply", bad.frame)
		if refusal := c.refusal("fake__get_reply", `{}`, bad.want); strings.Contains(refusal, "mallory") {
			t.Errorf("got %s", refusal)
		}
		c.answer("fake__echo", `{}`)
	}
	if f.logged("start") != 1 {
		t.Error("the stream did not recover without a restart")
	}
}

func TestSilentServerTimesOut(t *testing.T) {
	t.Parallel()
	f := newFake(t)
	config := configFor(t, t.TempDir(), f.launch("fake"))
	config.Timeout = 100 * time.Millisecond
	c := serve(t, config, stateless, nil)
	c.refusal("fake__wait", `{}`, "no answer or progress for 100ms")
	eventually(t, "the server is told, and serves on", func() bool {
		_, ok := c.try(call("fake__echo", `{}`))
		return ok && f.logged("cancelled") > 0
	})
}

func TestCrashedServerIsRestarted(t *testing.T) {
	t.Parallel()
	f := newFake(t)
	missing := canon.Launch{Name: "missing", Command: filepath.Join(string(f), "no-such-program")}
	c := serve(t, configFor(t, t.TempDir(), missing, f.launch("fake")), stateless, nil)
	c.refusal("fake__crash", `{}`, "exited")
	c.answer("fake__echo", `{}`)
	if f.logged("start") != 2 {
		t.Errorf("log: %q", f.read("log"))
	}
}

// breakable stands in front of the guards that have no file to damage.
type breakable struct {
	scanner gateway.Scanner
	fault   atomic.Value
}

func (b *breakable) fails(guard string) error {
	switch b.fault.Load() {
	case guard + " panics":
		panic("mallory")
	case guard + " fails":
		return errors.New("out of order")
	}
	return nil
}

func (b *breakable) Scan(ctx context.Context, items []canon.Item) ([]canon.Finding, error) {
	if err := b.fails("canon"); err != nil {
		return nil, err
	}
	return b.scanner.Scan(ctx, items)
}

func makeBreakable(config *gateway.Config) *breakable {
	b, sound := &breakable{scanner: config.Scanner}, config.Screen
	config.Scanner = b
	config.Screen.Cordon = func(text string) ([]cordon.Span, error) {
		spans, _ := sound.Cordon(text)
		return spans, b.fails("cordon")
	}
	config.Screen.Quarantine = func(ctx context.Context, text string) quarantine.SafeText {
		_ = b.fails("quarantine")
		return sound.Quarantine(ctx, text)
	}
	return b
}

func TestEachGuardThatFailsDenies(t *testing.T) {
	t.Parallel()
	for fault, reachesServer := range map[string]bool{
		"canon fails": false, "canon panics": false,
		"cordon fails": true, "cordon panics": true, "quarantine panics": true,
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			f := newFake(t)
			config := configFor(t, t.TempDir(), f.launch("fake"))
			guards := makeBreakable(&config)
			c := serve(t, config, stateless, nil)

			guards.fault.Store(fault)
			must(t, config.Pins.Update(func(*canon.Lock) error { return nil })) // has canon look again
			refusal := c.refusal("fake__echo", `{"text":"a long word from mallory"}`, "")
			if strings.Contains(refusal, "mallory") || (f.logged("echo") > 0) != reachesServer {
				t.Errorf("got %q; log %q", refusal, f.read("log"))
			}
			guards.fault.Store("")
			eventually(t, "it serves again", func() bool {
				_, ok := c.try(call("fake__echo", `{}`))
				return ok
			})
		})
	}
}

func TestEachDamagedFileDenies(t *testing.T) {
	t.Parallel()
	for file, tool := range map[string]string{"pins.json": "echo", "approvals.json": "delete_record", "stopped": "echo", "audit": "echo", "records": "echo"} {
		t.Run(file, func(t *testing.T) {
			f, home := newFake(t), t.TempDir()
			config := configFor(t, home, f.launch("fake"))
			c := serve(t, config, stateless, nil)
			must(t, config.Server.Gate.Trail.Close())
			must(t, os.RemoveAll(filepath.Join(home, file)))
			writeFile(t, filepath.Join(home, file), "damaged")
			if refusal := c.refusal("fake__"+tool, `{}`, ""); f.logged(tool) != 0 {
				t.Errorf("the call reached the server: %s", refusal)
			}
		})
	}
}

func TestUnknownNamesAreRecorded(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	c := serve(t, configFor(t, home, newFake(t).launch("one"), newFake(t).launch("two")), stateless, nil)
	c.refusal("mallory", `{}`, "not found")
	_, promptErr := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "mallory"})
	_, resourceErr := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "memo://mallory"})
	if promptErr == nil || resourceErr == nil {
		t.Errorf("got %v and %v", promptErr, resourceErr)
	}
	files, _ := filepath.Glob(filepath.Join(home, "audit", "*"))
	var trail string
	for _, file := range files {
		content, _ := os.ReadFile(file)
		trail += string(content)
	}
	for _, name := range []string{"unknown_tool", "unknown_prompt", "unknown_resource"} {
		if strings.Count(trail, `"tool":"`+name+`","decision":"deny","rule":"unknown"`) != 1 || strings.Contains(trail, "mallory") {
			t.Errorf("%s: the trail is %s", name, trail)
		}
	}
}

func TestRateIsLimited(t *testing.T) {
	t.Parallel()
	config := configFor(t, t.TempDir(), newFake(t).launch("fake"))
	config.Server.Gate.PerMinute = 1
	c := serve(t, config, stateless, nil)
	c.answer("fake__echo", `{}`)
	c.refusal("fake__echo", `{}`, "over the rate")
}
