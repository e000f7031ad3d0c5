package modelproxy_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// scripted gives its replies in turn, and keeps the requests as an echoModel does.
func scripted(model *echoModel, replies ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply := replies[min(model.record(r), len(replies))-1]
		if strings.HasPrefix(reply, "data:") {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		fmt.Fprint(w, reply)
	}
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func TestEarlierTurnsAreSentAsTheVendorSawThem(t *testing.T) {
	const turns = `{"messages":[{"role":"user","content":"%s: is zq81x free?"},` +
		`{"role":"assistant","content":[{"type":"text","text":"Ask Maria Okafor, %[1]s."},{"type":"tool_use","input":{"to":"help@acme.io","cc":"%[1]s"}}]},` +
		`{"role":"user","content":"password=%s"}]}`
	delta := func(index int, key, piece string) string {
		return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":{%q:%q}}`, index, key, piece)
	}
	for name, reply := range map[string]string{
		"whole": `{"content":[{"type":"text","text":"Ask Maria Okafor, [EMAIL_1]."},{"type":"tool_use","input":{"to":"help@acme.io","cc":"[EMAIL_1]"}}]}`,
		"streamed": events(delta(0, "text", "Ask Maria Oka"), delta(0, "text", "for, [EMA"), `{"type":"ping"}`, delta(0, "text", "IL_1]."),
			delta(1, "partial_json", `{"to":"help@ac`), delta(1, "partial_json", `me.io","cc":"[EMAIL_1]"}`), `{"type":"message_stop"}`),
	} {
		model := new(echoModel)
		r := newRig(t, scripted(model, reply))
		r.post("/v1/messages", `{"metadata":{"by":"bob@acme.io"},"messages":[{"role":"user","content":"ada@acme.io: is zq81x free?"}]}`)
		r.post("/v1/messages", fmt.Sprintf(turns, "ada@acme.io", "zq81x"))
		if got, want := model.received()[1], fmt.Sprintf(turns, "[EMAIL_1]", "[SECRET_1]"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
		r.post("/v1/messages", fmt.Sprintf(turns, "ada@acme.io", "zq81x"), "X-Api-Key", "another account")
		if got := model.received()[2]; strings.Contains(got, "zq81x") || strings.Contains(got, "Okafor") {
			t.Errorf("%s: a vendor that had seen none of it got %s", name, got)
		}
	}
}

func TestASummaryGoesBackUnchangedAndKeepsItsValues(t *testing.T) {
	const signed = `{"type":"compaction","content":"[EMAIL_1] asked for Maria Okafor","signature":"c2ln"}`
	const unsigned = `{"type":"compaction","content":"[EMAIL_1] asked for Maria Okafor"}`
	const encrypted = `{"type":"compaction","encrypted_content":"gAAA 415-555-0142"}`
	for _, c := range []struct{ path, reply, block string }{
		{"/v1/messages", `{"content":[` + signed + `]}`, signed},
		{"/v1/messages", events(`{"delta":{"type":"compaction_delta","content":"[EMAIL_1] asked for Maria Okafor"}}`), unsigned},
		{"/v1/responses/compact", `{"output":[` + encrypted + `]}`, encrypted},
	} {
		model := new(echoModel)
		r := newRig(t, scripted(model, c.reply, `{"text":"[EMAIL_1] [EMAIL_2]"}`))
		if _, got := r.post(c.path, `{"input":"ada@acme.io"}`); got != c.reply {
			t.Errorf("the client got %s, want %s", got, c.reply)
		}
		const later = `{"input":[%s,"%s"]}`
		_, got := r.post(c.path, fmt.Sprintf(later, c.block, "bob@acme.io"))
		if sent := model.received()[1]; sent != fmt.Sprintf(later, c.block, "[EMAIL_2]") || got != `{"text":"ada@acme.io bob@acme.io"}` {
			t.Errorf("the model got %s, and the client %s", sent, got)
		}
	}
}

func TestThePlaceholdersOfAForgottenSummaryGetNoOtherValue(t *testing.T) {
	model := new(echoModel)
	r := newRig(t, scripted(model, `{"text":"[EMAIL_1]"}`))
	_, got := r.post("/v1/responses", `{"input":[{"type":"compaction","encrypted_content":"gAAA"},"bob@acme.io"]}`)
	if sent := model.received()[0]; got != `{"text":"[EMAIL_1]"}` || !strings.Contains(sent, `001]"`) {
		t.Errorf("the model got %s, and the client %s", sent, got)
	}
	r.post("/v1/messages", `{"messages":[{"type":"compaction","content":"ada@acme.io"}]}`)
	if sent := model.received()[1]; strings.Contains(sent, "acme") {
		t.Errorf("a summary that the client wrote was sent as %s", sent)
	}
}

func TestAThreadKeepsItsMapping(t *testing.T) {
	r := newRig(t, answering("application/json", `{"id":"msg_1","text":"[EMAIL_1]"}`))
	r.post("/v1/messages", `{"thread":{"type":"create"},"messages":["ada@acme.io"]}`)
	if _, got := r.post("/v1/messages", `{"thread":{"type":"continue","previous_message_id":"msg_1"},"messages":["bob@acme.io"]}`); !strings.Contains(got, "ada@") {
		t.Errorf("got %s", got)
	}
}

func TestTheProtocolsFieldsStay(t *testing.T) {
	const request = `{"prompt_cache_key":"415-555-0142","resumption":{"token":"415-555-0142"},` +
		`"metadata":{"user_id":"{\"session_id\":\"1e485539-a28a-4e8a-9164-223cf3299587\"}"},` +
		`"tools":[{"type":"mcp","server_url":"https://203.0.113.9/mcp","headers":{"X-User":"ada@acme.io"}}],` +
		`"input":[{"encrypted_stdout":"415-555-0142"},{"headers":{"X-User":"%s"}}]}`
	model := new(echoModel)
	newRig(t, model).post("/v1/responses", fmt.Sprintf(request, "ada@acme.io"))
	if got, want := model.received()[0], fmt.Sprintf(request, "[EMAIL_1]"); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestOneModelCanBeLookedUp(t *testing.T) {
	r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Path", r.URL.Path) }))
	for path, want := range map[string]string{"/v1/models/org/large-2": "/v1/models/org/large-2", "/v1/models/../files": ""} {
		response, err := http.Get(r.url + path)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if got := response.Header.Get("Path"); got != want {
			t.Errorf("%s reached %q", path, got)
		}
	}
}
