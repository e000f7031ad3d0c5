package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

// startDisplay starts an X server that nobody sees, and returns its DISPLAY.
func startDisplay(t *testing.T) string {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-ac", "-nolisten", "tcp", "-screen", "0", "800x600x24")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err, "; scripts/install-tools installs it")
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return ":" + strings.TrimSpace(number)
}

func TestALoginByHandIsSharedRenewedAndSaidToHaveExpired(t *testing.T) {
	const first, renewed = "first-4471a09c5e3d77b1", "renewed-90b2c61f0a8e5534"
	rig := newKeeperRig(t)
	var valid atomic.Value
	valid.Store(first)
	signedIn := make(chan struct{})
	noteSignedIn := sync.OnceFunc(func() { close(signedIn) })
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch cookie, _ := r.Cookie("sid"); {
		case r.URL.Path == "/sso": // It stands for a person who signs in.
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: first, HttpOnly: true})
			fmt.Fprint(w, `<script>localStorage.user = "Ada"; fetch("/done")</script>`)
		case cookie == nil || cookie.Value != valid.Load():
			fmt.Fprint(w, `<form><input type=password aria-label=Password><button>Sign in</button></form>`)
		case r.URL.Path == "/done":
			noteSignedIn()
		case r.URL.Path == "/renew":
			valid.Store(renewed)
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: renewed, HttpOnly: true})
			fmt.Fprint(w, "<p>Renewed")
		default:
			fmt.Fprintf(w, `<p>Hello <script>document.write(localStorage.user)</script>, with %s`, cookie.Value)
		}
	}))
	t.Cleanup(site.Close)
	rig.thirdParty = site // so that Picket may reach it

	login := rig.command("keeper", "login", "wiki", site.URL+"/sso")
	// A window has no proxy of Picket's, so this one keeps the browser's own traffic on loopback.
	login.Env = append(login.Env, "DISPLAY="+startDisplay(t), "http_proxy="+rig.upstream.URL, "https_proxy="+rig.upstream.URL)
	enter, err := login.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		select {
		case <-signedIn:
			_, _ = io.WriteString(enter, "\n")
		case <-t.Context().Done():
		}
	}()
	if err := login.Run(); err != nil {
		t.Fatal(err, rig.written.String())
	}

	a, open := rig.startAgent(), toolArguments{"url": site.URL, "sign_in": "wiki"}
	a.expect("picket_open", open, "Hello Ada", "redacted wiki")
	a.expect("picket_open", toolArguments{"url": site.URL + "/renew", "sign_in": "wiki"}, "Renewed")
	a.expect("picket_open", open, "Hello Ada", "redacted wiki")
	valid.Store("none")
	a.expect("picket_open", open, "picket keeper login wiki "+site.URL)
	if written := rig.written.String(); strings.Contains(written, first) || strings.Contains(written, renewed) {
		t.Errorf("a cookie got out:\n%s", written)
	}
}
