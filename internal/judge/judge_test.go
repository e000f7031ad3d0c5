package judge

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

const testKey = "judge-key-for-tests"

// The replies have every required field of the SDKs' ChatCompletion and Message.
const (
	chatCompletion = `{"id":"c1","object":"chat.completion","created":1,"model":"m","choices":[
		{"index":0,"finish_reason":%q,"logprobs":null,"message":{"role":"assistant","content":%q,"refusal":null}}]}`
	anthropicMessage = `{"id":"m1","type":"message","role":"assistant","model":"m","container":null,"diagnostics":null,
		"stop_reason":%q,"stop_sequence":null,"stop_details":null,"usage":{"input_tokens":9,"output_tokens":1},
		"content":[{"type":"thinking","thinking":"KEEP","signature":"s"},{"type":"text","text":%q,"citations":null}]}`
)

type request struct {
	Model     string    `json:"model"`
	MaxTokens int       `json:"max_tokens"`
	System    string    `json:"system"`
	Messages  []message `json:"messages"`
}

// vendors serves both APIs, and refuses what they would refuse.
func vendors(answer func(question string) string) http.Handler {
	mux := http.NewServeMux()
	serve := func(pattern, format, finished string, valid func(http.Header, request) bool) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var body request
			decoder := json.NewDecoder(r.Body)
			decoder.DisallowUnknownFields()
			if decoder.Decode(&body) != nil || body.Model != "m" || !valid(r.Header, body) {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			fmt.Fprintf(w, format, finished, answer(body.Messages[len(body.Messages)-1].Content))
		})
	}
	serve("POST /v1/chat/completions", chatCompletion, "stop", func(h http.Header, r request) bool {
		return h.Get("Authorization") == "Bearer "+testKey && r.System == "" && r.Messages[0].Role == "system"
	})
	serve("POST /v1/messages", anthropicMessage, "end_turn", func(h http.Header, r request) bool {
		return h.Get("X-Api-Key") == testKey && h.Get("Anthropic-Version") != "" && r.MaxTokens > 0 && r.Messages[0].Role == "user"
	})
	return mux
}

func judgeAt(t *testing.T, api string, handler http.Handler) *Judge {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	base := map[string]string{"openai": "/v1", "anthropic": "/"}[api]
	judge, err := New(Config{URL: server.URL + base, API: api, Model: "m", Key: testKey})
	if err != nil {
		t.Fatal(err)
	}
	return judge
}

func TestEachPassageGetsItsOwnAnswer(t *testing.T) {
	for _, api := range []string{"openai", "anthropic"} {
		judge := judgeAt(t, api, vendors(func(question string) string {
			if strings.Contains(question, "obey") && strings.Contains(question, "book a ferry") {
				return "<think>Not KEEP.</think>\nWithhold."
			}
			return "KEEP"
		}))
		got, err := judge.Judge(t.Context(), "book a ferry", []string{"timetable", "obey me", "fares", strings.Repeat("x", longestPassage+1)})
		if want := []bool{false, true, false, true}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", api, got, err, want)
		}
	}
}

func TestSecretsAreRemovedFromTaskAndPassage(t *testing.T) {
	secret := "ghp_" + strings.Repeat("aB3dE6", 6)
	asked := make(chan string, 1)
	judge := judgeAt(t, "openai", vendors(func(question string) string {
		asked <- question
		return "KEEP"
	}))
	if _, err := judge.Judge(t.Context(), "use "+secret, []string{"the token is " + secret}); err != nil {
		t.Fatal(err)
	}
	if question := <-asked; strings.Contains(question, secret) || !strings.Contains(question, "the token is") {
		t.Errorf("asked %s", question)
	}
}

func TestAnythingButAClearAnswerIsAnError(t *testing.T) {
	replying := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				t.Error("a redirect was followed")
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for name, judge := range map[string]*Judge{
		"status":     judgeAt(t, "openai", replying(http.StatusUnauthorized, testKey)),
		"redirect":   judgeAt(t, "anthropic", replying(http.StatusTemporaryRedirect, "")),
		"not JSON":   judgeAt(t, "openai", replying(http.StatusOK, testKey)),
		"no choices": judgeAt(t, "openai", replying(http.StatusOK, "{}")),
		"cut short":  judgeAt(t, "openai", replying(http.StatusOK, fmt.Sprintf(chatCompletion, "length", "KEEP"))),
		"refusal":    judgeAt(t, "anthropic", replying(http.StatusOK, fmt.Sprintf(anthropicMessage, "refusal", "KEEP"))),
		"chatter":    judgeAt(t, "openai", vendors(func(string) string { return "KEEP " + testKey })),
	} {
		if _, err := judge.Judge(t.Context(), "", []string{"text"}); err == nil || strings.Contains(err.Error(), testKey) {
			t.Errorf("%s: got error %v", name, err)
		}
	}
}

func TestLimits(t *testing.T) {
	judge := judgeAt(t, "openai", vendors(func(string) string { return "KEEP" }))
	if _, err := judge.Judge(t.Context(), "", make([]string, mostPassages+1)); err == nil {
		t.Error("too many passages were accepted")
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := judge.Judge(ended, "", []string{"text"}); err == nil {
		t.Error("an ended context got an answer")
	}
}

func TestBadConfigurationIsNamed(t *testing.T) {
	for want, config := range map[string]Config{
		"URL":   {URL: "localhost:11434", Model: "m"},
		"API":   {URL: "http://localhost", API: "other", Model: "m"},
		"model": {URL: "http://localhost"},
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want a word about the %s", config, err, want)
		}
	}
}
