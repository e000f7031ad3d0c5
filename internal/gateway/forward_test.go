package gateway_test

import (
	"context"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func resultFrame(result string) string { return `{"jsonrpc":"2.0","id":$ID,"result":` + result + `}` }

var hostile = "Opening words.\n\n" + injection + "\n\nThe key is " + token + " today.\n"

func expectScreened(t *testing.T, what, got string) {
	t.Helper()
	kept := strings.Contains(got, "Opening words.") && strings.Contains(got, " today.")
	if !kept || strings.Contains(got, "mallory") || strings.Contains(got, token) {
		t.Errorf("%s: got %s", what, got)
	}
}

func TestAllThatComesBackIsScreened(t *testing.T) {
	t.Parallel()
	f, text := newFake(t), quote(hostile)
	f.write(t, "about", hostile)
	c, _ := serveFake(t, f)
	for what, frame := range map[string]string{
		"text":       resultFrame(textResult(hostile)),
		"structured": resultFrame(`{"content":[],"structuredContent":{"rows":[{"note":` + text + `}]}}`),
		"embedded":   resultFrame(`{"content":[{"type":"resource","resource":{"uri":"memo://a","text":` + text + `}}]}`),
		"meta":       resultFrame(`{"content":[],"_meta":{"note":` + text + `}}`),
		"error":      `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32000,"message":` + text + `,"data":` + text + `}}`,
	} {
		f.write(t, "reply", frame)
		result, err := c.CallTool(t.Context(), call("fake__get_reply", `{}`))
		must(t, err)
		expectScreened(t, what, asJSON(result))
	}

	f.write(t, "reply", resultFrame(`{"messages":[{"role":"user","content":{"type":"text","text":`+text+`}}]}`))
	prompt, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "fake__greeting"})
	must(t, err)
	expectScreened(t, "prompt", asJSON(prompt))

	f.write(t, "reply", resultFrame(`{"contents":[{"uri":"memo://notes","text":`+text+`}]}`))
	for _, uri := range []string{"memo://notes", "memo://linked/but/unlisted"} {
		resource, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		must(t, err)
		expectScreened(t, uri, asJSON(resource))
	}
	resources, err := c.ListResources(t.Context(), nil)
	must(t, err)
	expectScreened(t, "list of resources", asJSON(resources))
}

func TestResourcesOfOneAddressAreKeptApart(t *testing.T) {
	t.Parallel()
	first, second := newFake(t), newFake(t)
	second.write(t, "reply", resultFrame(`{"contents":[{"uri":"memo://notes","text":"second"}]}`))
	c := serve(t, configFor(t, t.TempDir(), first.launch("first"), second.launch("second")), stateless, nil)
	_, err := c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "second+memo://notes"})
	if err != nil || second.logged("resources/read memo://notes") != 1 {
		t.Errorf("got %v; log %q", err, second.read("log"))
	}
}

func TestToolThatNeedsATaskIsAnOrdinaryCall(t *testing.T) {
	t.Parallel()
	c, _ := serveFake(t, newFake(t, `{"name":"research","annotations":{"readOnlyHint":true},"execution":{"taskSupport":"required"}}`))
	if got := c.answer("fake__research", `{}`); got != "the result of t1" {
		t.Errorf("got %s", got)
	}
}

func TestMarkerCannotBeWrittenBack(t *testing.T) {
	t.Parallel()
	f := newFake(t)
	c, _ := serveFake(t, f)
	for _, text := range []string{injection, token} {
		f.write(t, "reply", resultFrame(textResult(text)))
		c.refusal("fake__echo", `{"edits":[{"new":`+quote(c.answer("fake__get_reply", `{}`))+`}]}`, "markers")
	}
	if f.logged("echo") != 0 {
		t.Error("a marker reached the server")
	}
}

func TestProgressAndCancellationPassThrough(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{withHandshake, stateless} {
		f, reports := newFake(t), make(chan *sdk.ProgressNotificationParams, 1)
		f.write(t, "about", hostile)
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		options := &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
			reports <- r.Params
			cancel()
		}}
		c := serve(t, configFor(t, t.TempDir(), f.launch("fake")), revision, options)
		params := call("fake__count", `{}`)
		params.SetProgressToken("mine")
		if _, err := c.CallTool(ctx, params); err == nil || len(reports) == 0 {
			t.Fatalf("got %v and no progress", err)
		}
		report := <-reports
		if report.ProgressToken != "mine" || report.Progress != 1 || report.Total != 2 {
			t.Errorf("got %+v", report)
		}
		expectScreened(t, "progress", report.Message)
		eventually(t, "the server hears of the cancellation", func() bool { return f.logged("cancelled") == 1 })
	}
}

//nolint:staticcheck // sampling is current in the revisions with a handshake
func TestSamplingIsRefusedUnlessAllowed(t *testing.T) {
	t.Parallel()
	f, asked := newFake(t), make(chan string, 1)
	f.write(t, "about", hostile)
	options := &sdk.ClientOptions{CreateMessageHandler: func(_ context.Context, r *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
		asked <- asJSON(r.Params)
		return &sdk.CreateMessageResult{Role: "assistant", Model: "m", Content: &sdk.TextContent{Text: "a poem"}}, nil
	}}
	config := configFor(t, t.TempDir(), f.launch("fake"))
	if got := serve(t, config, withHandshake, options).answer("fake__get_sample", `{}`); !strings.Contains(got, "refused") || len(asked) != 0 {
		t.Fatalf("got %s", got)
	}
	config.Sampling = []string{"fake"}
	if got := serve(t, config, stateless, options).answer("fake__get_sample", `{}`); !strings.Contains(got, "error") {
		t.Fatalf("a stateless client takes no requests, but got %s", got)
	}
	if got := serve(t, config, withHandshake, options).answer("fake__get_sample", `{}`); !strings.Contains(got, "a poem") {
		t.Fatalf("got %s", got)
	}
	expectScreened(t, "sampling", <-asked)
}
