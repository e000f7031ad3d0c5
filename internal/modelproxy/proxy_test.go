package modelproxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"picket/internal/audit"
	"picket/internal/halt"
	"picket/internal/modelproxy"
)

// rig is a proxy in front of an upstream, both on loopback.
type rig struct {
	t    *testing.T
	url  string
	home string
}

func newRig(t *testing.T, upstream http.Handler, changes ...func(*modelproxy.Config)) rig {
	t.Helper()
	back := httptest.NewServer(upstream)
	t.Cleanup(back.Close)
	home := t.TempDir()
	config := modelproxy.Config{
		OpenAI: back.URL + "/v1", Anthropic: back.URL,
		Halt: halt.New(home), Trail: audit.Open(home), Transport: back.Client().Transport,
	}
	for _, change := range changes {
		change(&config)
	}
	t.Cleanup(func() { config.Trail.Close() })
	handler, err := modelproxy.New(config)
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(handler)
	t.Cleanup(front.Close)
	return rig{t, front.URL, home}
}

// post sends a body, with headers given as name and value in turn.
func (r rig) post(path, body string, headers ...string) (status int, reply string) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, r.url+path, strings.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		r.t.Fatal(err)
	}
	return response.StatusCode, string(data)
}

func answering(contentType, reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, reply)
	}
}

func TestTheVendorsSDKsGetTheirValuesBackAndTheModelNone(t *testing.T) {
	model := new(echoModel)
	r := newRig(t, model)
	text := "Ask Zoë Okafor <zoe@acme.io>, 12 Elm Street\nSpringfield, IL 62704; password='hun\"ter2', not [EMAIL_1] or a[0] ["
	if output, err := exec.CommandContext(t.Context(), "node", "testdata/clients.js", r.url, text).CombinedOutput(); err != nil {
		t.Fatalf("%v (the SDKs come from npm ci)\n%s", err, output)
	}
	requests := model.received()
	if len(requests) != 6 {
		t.Errorf("the model got %d requests, want 6", len(requests))
	}
	for _, request := range requests {
		for _, value := range []string{"Zoë", "Okafor", "acme.io", "Elm", "62704", "ter2"} {
			if strings.Contains(request, value) {
				t.Errorf("the model saw %q in %s", value, request)
			}
		}
	}
}

func TestOnlyTheCallersTextChanges(t *testing.T) {
	cases := []struct{ name, request, want string }{
		{
			"order, spacing and numbers stay",
			`{ "z":1.10, "seed":12345678901234567890, "input":"mail ada@acme.io", "a":"\u00e9" }`,
			`{ "z":1.10, "seed":12345678901234567890, "input":"mail [EMAIL_1]", "a":"\u00e9" }`,
		},
		{
			"unknown fields, and escapes that hide a value",
			`{"novel":[{"x":"ada\u0040acme.io"}],"user":"bob@acme.io"}`,
			`{"novel":[{"x":"[EMAIL_1]"}],"user":"[EMAIL_2]"}`,
		},
		{
			"a tool's input, with its keys as labels",
			`{"messages":[{"content":[{"type":"tool_use","name":"alice","input":{"name":"Ada Okafor","id":"4111111111111111","phone":4155550142,"ada@acme.io":{"password":"swordfish"}}}]}]}`,
			`{"messages":[{"content":[{"type":"tool_use","name":"alice","input":{"name":"[PERSON_1]","id":"[CARD_1]","phone":"[PHONE_1]","[EMAIL_1]":{"password":"[SECRET_1]"}}}]}]}`,
		},
		{
			"arguments stay JSON",
			`{"input":[{"arguments":"{\"phone\":4155550142}"},{"arguments":"cut short: ada@acme.io"}]}`,
			`{"input":[{"arguments":"{\"phone\":\"[PHONE_1]\"}"},{"arguments":"cut short: [EMAIL_1]"}]}`,
		},
		{
			"a value is removed where it has no label, but the API's words stay",
			`{"service_tier":"flexi","messages":[{"role":"user","content":"try flexi"},{"role":"user","content":"PASSWORD=flexi"}]}`,
			`{"service_tier":"flexi","messages":[{"role":"user","content":"try [SECRET_1]"},{"role":"user","content":"PASSWORD=[SECRET_1]"}]}`,
		},
		{
			"settings are numbered before the conversation",
			`{"messages":[{"content":"bob@acme.io"}],"system":"ada@acme.io"}`,
			`{"messages":[{"content":"[EMAIL_2]"}],"system":"[EMAIL_1]"}`,
		},
		{
			"signed thinking stays, and unsigned does not",
			`{"messages":[{"type":"thinking","thinking":"[EMAIL_1]","signature":"c2ln"},{"type":"thinking","thinking":"ada@acme.io"}]}`,
			`{"messages":[{"type":"thinking","thinking":"[EMAIL_1]","signature":"c2ln"},{"type":"thinking","thinking":"[EMAIL_1]"}]}`,
		},
		{
			"a speaker's name stays valid",
			`{"messages":[{"role":"user","name":"Okafor"}]}`,
			`{"messages":[{"role":"user","name":"PERSON_1"}]}`,
		},
	}
	model := new(echoModel)
	r := newRig(t, model)
	for i, c := range cases {
		if status, reply := r.post("/v1/responses", c.request); status != http.StatusOK {
			t.Fatalf("%s: %d %s", c.name, status, reply)
		}
		if got := model.received()[i]; got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestWhatCannotBeRedactedIsRefusedUnsent(t *testing.T) {
	cases := []struct {
		path, body string
		headers    []string
		status     int
		cause      string
	}{
		{"/v1/messages", `ada@acme.io`, nil, 400, "not one JSON object"},
		{"/v1/messages", `["ada@acme.io"]`, nil, 400, "not one JSON object"},
		{"/v1/messages", `{"a":"ada@acme.io"`, nil, 400, "not one JSON object"},
		{"/v1/messages", `{"a":1} "ada@acme.io"`, nil, 400, "not one JSON object"},
		{"/v1/messages", `{"a":1,"a":2}`, nil, 400, "distinct member names"},
		{"/v1/messages", strings.Repeat(`{"a":`, 20_000), nil, 400, "not one JSON object"},
		{"/v1/messages", `{"a":[` + strings.Repeat("0,", 500_000) + `0]}`, nil, 400, "limit of 500000"},
		{"/v1/messages", strings.Repeat(" ", 32<<20+1), nil, 413, "limit of 32 MiB"},
		{"/v1/chat/completions", `{"messages":[{"content":[{"type":"image_url"}]}]}`, nil, 400, "--allow-media"},
		{"/v1/responses", `{"previous_response_id":"resp_9"}`, nil, 400, "no mapping"},
		{"/v1/responses", `{"conversation":{"id":"conv_1"}}`, nil, 400, "has not seen"},
		{"/v1/responses", `{"input":[{"type":"item_reference"}]}`, nil, 400, "has not seen"},
		{"/v1/files", `{}`, nil, 404, "other calls"},
		{"/v1/messages?to=ada@acme.io", `{}`, nil, 404, "query"},
		{"/v1/messages", `{}`, []string{"Origin", "https://example.com"}, 403, "no web page"},
		{"/v1/messages", `{}`, []string{"Host", "example.com"}, 403, "no web page"},
	}
	model := new(echoModel)
	r := newRig(t, model)
	for _, c := range cases {
		status, reply := r.post(c.path, c.body, c.headers...)
		if status != c.status || !strings.Contains(reply, c.cause) || strings.Contains(reply, "acme") {
			t.Errorf("%s %.60s: got %d %s, want %d and %q", c.path, c.body, status, reply, c.status, c.cause)
		}
	}
	if sent := model.received(); len(sent) > 0 {
		t.Errorf("the model got %.80q", sent)
	}
}

func TestAllowedMediaPassAndTheTextBesideThemIsRedacted(t *testing.T) {
	model := new(echoModel)
	r := newRig(t, model, func(config *modelproxy.Config) { config.AllowMedia = true })
	request := `{"input":[{"type":"input_file","filename":"%s","file_url":"https://10.1.2.3/a.pdf"}]}`
	r.post("/v1/responses", fmt.Sprintf(request, "for ada@acme.io"))
	if got, want := model.received()[0], fmt.Sprintf(request, "for [EMAIL_1]"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAMappingBelongsToItsConversation(t *testing.T) {
	r := newRig(t, answering("application/json", `{"id":"resp_1","text":"[EMAIL_1]"}`))
	continued := `{"previous_response_id":"resp_1","input":"and bob@acme.io"}`
	steps := []struct{ key, request, want string }{
		{"one", `{"input":"ada@acme.io"}`, "ada@acme.io"},
		{"one", `{"input":"who was that?"}`, "[EMAIL_1]"},
		{"one", continued, "ada@acme.io"},
		{"two", continued, "no mapping"},
	}
	for _, step := range steps {
		if _, reply := r.post("/v1/responses", step.request, "Authorization", step.key); !strings.Contains(reply, step.want) {
			t.Errorf("%s: got %s, want %s", step.request, reply, step.want)
		}
	}
}

func TestValuesAreEscapedInAnAnswerThatIsJSON(t *testing.T) {
	r := newRig(t, answering("application/json", `{"content":"{\"p\":\"[SECRET_1]\"}"}`))
	_, reply := r.post("/v1/chat/completions", `{"response_format":{"type":"json_object"},"messages":["password='a\"b1'"]}`)
	if want := `{"content":"{\"p\":\"a\\\"b1\"}"}`; reply != want {
		t.Errorf("got %s, want %s", reply, want)
	}
}

func TestInterleavedStreamsKeepTheirEventsAndOrder(t *testing.T) {
	chunk := func(choice int, text string) string {
		return fmt.Sprintf(`data: {"choices":[{"index":%d,"delta":{"content":%q}}]}`+"\n\n", choice, text)
	}
	thinking := `data: {"delta":{"type":"thinking_delta","thinking":"[EMAIL_1]"}}` + "\n\n"
	sent := chunk(0, "a [EM") + chunk(1, "b [") + ": alive\n\n" + chunk(0, "AIL_1] [EMAIL_9] [EMA") + thinking + chunk(1, "EMAIL_1]") + "data: [DONE]\n\n"
	want := chunk(0, "a ") + chunk(1, "b ") + ": alive\n\n" + chunk(0, "ada@acme.io [EMAIL_9] [EMA") + thinking + chunk(1, "ada@acme.io") + "data: [DONE]\n\n"
	r := newRig(t, answering("text/event-stream", strings.ReplaceAll(sent, "\n", "\r\n")))
	if _, got := r.post("/v1/chat/completions", `{"messages":["ada@acme.io"]}`); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAStopBreaksOpenStreamsAndRefusesNewRequests(t *testing.T) {
	r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		answering("text/event-stream", `data: {"delta":"[EMAIL_1]"}`+"\n\n")(w, request)
		w.(http.Flusher).Flush()
		<-request.Context().Done()
	}))
	response, err := http.Post(r.url+"/v1/responses", "application/json", strings.NewReader(`{"input":"ada@acme.io"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	events := bufio.NewReader(response.Body)
	if line, _ := events.ReadString('\n'); !strings.Contains(line, "ada@acme.io") {
		t.Fatalf("the first event, ahead of the rest, is %q", line)
	}
	if err := halt.New(r.home).Stop(); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(events); err == nil {
		t.Error("the stream ended as if it were whole")
	}
	if status, reply := r.post("/v1/responses", `{}`); status != http.StatusForbidden || !strings.Contains(reply, "picket resume") {
		t.Errorf("got %d %s", status, reply)
	}
}

func TestEachRequestIsRecordedOrElseRefused(t *testing.T) {
	model := new(echoModel)
	r := newRig(t, model)
	for _, body := range []string{`{"input":"hello"}`, `{"input":"ada@acme.io"}`, `nonsense`} {
		r.post("/v1/responses", body)
	}
	records, err := audit.Tail(r.home, 9)
	var decisions []string
	for _, record := range records {
		decisions = append(decisions, record.Decision)
	}
	if got := strings.Join(decisions, " "); err != nil || got != "allow redact refuse" {
		t.Errorf("recorded %q, %v", got, err)
	}

	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r = newRig(t, model, func(config *modelproxy.Config) { config.Trail = audit.Open(notAFolder) })
	if status, _ := r.post("/v1/responses", `{}`); status != http.StatusInternalServerError || len(model.received()) != 2 {
		t.Errorf("with no trail: status %d, %d requests sent in all", status, len(model.received()))
	}
}

func TestHeadersAndRedirectsCarryNothingPast(t *testing.T) {
	r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if h := request.Header; h.Get("X-Api-Key") != "key" || h.Get("Anthropic-Beta") != "new" || h.Get("Cookie") != "" {
			t.Errorf("the upstream got %v", h)
		}
		http.Redirect(w, request, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	status, reply := r.post("/v1/messages?beta=true", `{}`, "X-Api-Key", "key", "Anthropic-Beta", "new", "Cookie", "user=ada")
	if status != http.StatusBadGateway || !strings.Contains(reply, "redirect") {
		t.Errorf("got %d %s", status, reply)
	}
}
