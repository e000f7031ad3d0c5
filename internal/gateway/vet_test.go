package gateway_test

import (
	"context"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/canon"
)

func TestToolsOfOneNameAreKeptApart(t *testing.T) {
	t.Parallel()
	docs, web := newFake(t), newFake(t)
	c := serve(t, configFor(t, t.TempDir(), docs.launch("docs"), web.launch("my web")), stateless, nil)
	if names := c.toolNames(); len(names) != 2*len(fakeTools) {
		t.Errorf("not every page of both servers is listed: %v", names)
	}
	const arguments = `{"z":9007199254740993,"a":"é"}`
	if got := c.answer("my_web__echo", arguments); got != arguments || web.logged("echo") != 1 || docs.logged("echo") != 0 {
		t.Errorf("got %s", got)
	}
	c.refusal("echo", `{}`, "not found")
}

func TestPoisonedAndLookAlikeToolsWaitForAPerson(t *testing.T) {
	t.Parallel()
	f := newFake(t, definition("notes", poison), definition("find_mail", ""), definition("find_mai1", ""))
	f.write(t, "instructions", poison)
	c, config := serveFake(t, f)
	listed, err := c.ListTools(t.Context(), nil)
	must(t, err)
	if all := asJSON(listed) + c.InitializeResult().Instructions; strings.Contains(all, "mallory") || c.lists("fake__find_mai1") {
		t.Errorf("a held item is served: %s", all)
	}
	c.answer("fake__find_mail", `{}`)
	c.refusal("fake__notes", `{}`, "reads-secrets")
	c.refusal("fake__find_mai1", `{}`, "look-alike-name")
	if f.logged("notes")+f.logged("find_mai1") != 0 {
		t.Error("a held tool was called")
	}

	pinHeld(t, config)
	c.answer("fake__find_mai1", `{}`)
	if !c.lists("fake__notes") {
		t.Error("a tool that a person pinned is not listed")
	}
}

func TestServerThatChangesADescriptionIsStopped(t *testing.T) {
	t.Parallel()
	for name, notice := range map[string]func(client){
		"announced":     func(c client) { c.answer("fake__announce", `{}`) },
		"unannounced":   func(c client) { c.toolNames() },
		"after a crash": func(c client) { c.refusal("fake__crash", `{}`, "exited") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t, definition("sum", "Adds two numbers."))
			c, config := serveFake(t, f)
			c.answer("fake__sum", `{}`)
			f.setTools(t, definition("sum", "Adds two numbers, or three."))
			notice(c)

			c.refusal("fake__sum", `{}`, "(changed)")
			c.refusal("fake__echo", `{}`, "changed a definition while running")
			if _, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "memo://notes"}); err == nil {
				t.Error("a resource is still served")
			}
			if names := c.toolNames(); len(names) != 0 || f.logged("sum") != 1 || f.logged("echo") != 0 {
				t.Errorf("listed %v; log %q", names, f.read("log"))
			}
			pinHeld(t, config)
			c.answer("fake__sum", `{}`)
		})
	}
}

func TestToolChangedBetweenRunsIsHeld(t *testing.T) {
	t.Parallel()
	f, home := newFake(t, definition("sum", "Adds.")), t.TempDir()
	serve(t, configFor(t, home, f.launch("fake")), stateless, nil).answer("fake__sum", `{}`)
	f.setTools(t, definition("sum", "Sums."))
	c := serve(t, configFor(t, home, f.launch("fake")), stateless, nil)
	c.refusal("fake__sum", `{}`, "(changed)")
	c.answer("fake__echo", `{}`)
}

func TestChangedCommandIsNotStarted(t *testing.T) {
	t.Parallel()
	first, second, home := newFake(t), newFake(t), t.TempDir()
	serve(t, configFor(t, home, first.launch("fake")), stateless, nil)
	config := configFor(t, home, second.launch("fake"))
	c := serve(t, config, withHandshake, nil)
	if names := c.toolNames(); len(names) != 0 || second.logged("start") != 0 {
		t.Fatalf("it was started, and lists %v", names)
	}
	pinHeld(t, config)
	eventually(t, "the pinned server is served", func() bool { return c.lists("fake__echo") })
}

func TestNewToolIsAnnounced(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{withHandshake, stateless} {
		f, changes := newFake(t), make(chan struct{}, 8)
		options := &sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changes <- struct{}{} }}
		c := serve(t, configFor(t, t.TempDir(), f.launch("fake")), revision, options)
		c.answer("fake__echo", `{}`)
		f.setTools(t, definition("sum", "Adds."))
		c.answer("fake__announce", `{}`)
		eventually(t, "the client hears of the change", func() bool { return len(changes) > 0 })
		c.answer("fake__sum", `{}`)
	}
}

func TestStrictModeServesOnlyWhatAPersonPinned(t *testing.T) {
	t.Parallel()
	f, home := newFake(t), t.TempDir()
	serve(t, configFor(t, home, f.launch("fake")), stateless, nil) // pins on first sight
	config := configFor(t, home, f.launch("fake"))
	config.Strict = true
	c := serve(t, config, withHandshake, nil)
	if f.logged("start") != 1 {
		t.Fatal("the server was started without a person")
	}
	pinHeld(t, config)
	eventually(t, "the tools are held", func() bool {
		refusal, _ := c.try(call("fake__echo", `{}`))
		return strings.Contains(refusal, "not pinned by a person")
	})
	pinHeld(t, config)
	c.answer("fake__echo", `{}`)

	config.Trust = canon.TrustList{"someone": "ed25519:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="}
	if names := serve(t, config, stateless, nil).toolNames(); len(names) != 0 {
		t.Errorf("unsigned tools are served: %v", names)
	}
}
