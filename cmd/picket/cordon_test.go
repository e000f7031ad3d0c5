package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"picket/internal/testbin"
)

func TestCordonServeRedactsAndRestores(t *testing.T) {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if got := r.URL.Path + " " + string(body); got != `/v1/messages {"system":"[EMAIL_1]"}` {
			t.Errorf("the upstream got %s", got)
		}
		_, _ = w.Write(body)
	}))
	defer upstream.Close()

	serve := exec.CommandContext(t.Context(), testbin.Path(t), "cordon", "serve", "--home", t.TempDir(), "--listen", ":0", "--anthropic-url", upstream.URL)
	messages, err := serve.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = serve.Wait() }) // The test's context ends it.
	var base string
	for lines := bufio.NewScanner(messages); base == "" && lines.Scan(); {
		_, base, _ = strings.Cut(lines.Text(), "ANTHROPIC_BASE_URL=")
	}

	const request = `{"system":"ada@acme.io"}`
	response, err := http.Post(base+"/v1/messages", "application/json", strings.NewReader(request))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if reply, err := io.ReadAll(response.Body); err != nil || string(reply) != request {
		t.Errorf("got %s, %v", reply, err)
	}
}
