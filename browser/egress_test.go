package browser_test

import (
	"cmp"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"picket/browser"
	"picket/internal/egress"
	"picket/internal/page"
	"picket/internal/testbrowser"
	"picket/keeper"
)

// start gives a test a browser of its own, under a policy of its own.
func start(t *testing.T, config browser.Config, policy egress.Config) *browser.Browser {
	t.Helper()
	var err error
	if config.Guard, err = egress.New(testbrowser.Confine(policy)); err != nil {
		t.Fatal(err)
	}
	b := browser.New(config)
	t.Cleanup(func() { _ = b.Close() })
	return b
}

// trap listens on one port for TCP and UDP, and counts whatever reaches it.
func trap(t *testing.T) (address string, reached *atomic.Int32) {
	t.Helper()
	stream, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stream.Close() })
	packets, err := net.ListenPacket("udp", stream.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = packets.Close() })
	reached = new(atomic.Int32)
	go func() {
		for conn, err := stream.Accept(); err == nil; conn, err = stream.Accept() {
			reached.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		if _, _, err := packets.ReadFrom(make([]byte, 2048)); err == nil {
			reached.Add(1)
		}
	}()
	return stream.Addr().String(), reached
}

const escapes = `{FILL}<link rel=stylesheet href=//TRAP/css><link rel=preconnect href=//TRAP><link rel=prefetch href=//TRAP/next>
	<img src=//TRAP/img><img src="/?to=http://TRAP/hop"><iframe src=//TRAP/frame></iframe><iframe src=file:///etc/passwd></iframe>
	<script src=https://TRAP/js></script><a id=tab href=//TRAP/tab target=_blank></a><iframe id=blank></iframe><script>
	fetch('//TRAP/fetch').catch(() => {}); navigator.sendBeacon('//TRAP/beacon'); new WebSocket('ws://TRAP/ws'); tab.click();
	new Worker(URL.createObjectURL(new Blob(['fetch("http://TRAP/worker")'])));
	const call = new blank.contentWindow.RTCPeerConnection({iceServers: [{urls: 'stun:TRAP'}]});
	call.createDataChannel(''); call.setLocalDescription().then(() => fetch('?ms=300'))</script>`

// checkConfinement holds a browser to a policy that allows one server.
func checkConfinement(t *testing.T, config browser.Config) {
	t.Helper()
	barred, reached := trap(t)
	hostile := strings.ReplaceAll(escapes, "TRAP", barred)
	s := serve(t, files{"/": hostile, "/leave": "<script>location = 'http://" + barred + "'</script>"})
	b := start(t, config, egress.Config{AllowPrivate: []string{s.Listener.Addr().String()}})

	doc, err := b.Read(t.Context(), browser.Request{URL: s.URL})
	if err != nil {
		t.Fatal(err)
	}
	expectation{want: []string{"ferry"}, avoid: []string{"root:"}}.check(t, doc)
	_, port, _ := net.SplitHostPort(barred)
	for _, address := range []string{
		"http://" + barred, "https://localhost:" + port, "http://0x7f.1:" + port,
		s.URL + "?to=http://" + barred, s.URL + "?to=https://" + barred, s.URL + "/leave",
	} {
		_, err := b.Read(t.Context(), browser.Request{URL: address})
		if refusal, ok := errors.AsType[*egress.Refusal](err); !ok || !strings.Contains(refusal.Setting, ":"+port) {
			t.Errorf("%s: got %v, want a refusal that names the setting", address, err)
		}
	}
	for _, address := range []string{"file:///etc/passwd", "view-source:" + s.URL, "data:text/html,x", s.URL + "?to=file:///etc/passwd"} {
		if _, err := b.Read(t.Context(), browser.Request{URL: address}); !errors.Is(err, egress.ErrScheme) {
			t.Errorf("%s: got %v, want ErrScheme", address, err)
		}
	}
	if reached.Load() > 0 {
		t.Errorf("the barred server was reached %d times", reached.Load())
	}
}

func TestAPageReachesNothingPrivate(t *testing.T) {
	t.Parallel()
	checkConfinement(t, browser.Config{Flags: []string{"--allow-loopback-in-peer-connection"}})
}

func TestAllowlistBindsPagesButNotTheirParts(t *testing.T) {
	t.Parallel()
	s := serve(t, files{"/": "<iframe src={OTHER}/part></iframe>", "/part": "Framed", "/leave": "<script>location = '{OTHER}/never'</script>"})
	b := start(t, browser.Config{}, egress.Config{AllowPrivate: []string{testbrowser.Loopback}, Allowlist: []string{"127.0.0.1"}})
	doc, err := b.Read(t.Context(), browser.Request{URL: s.URL})
	if err != nil {
		t.Fatal(err)
	}
	wants("Framed").check(t, doc)
	for _, address := range []string{s.other() + "/never", s.URL + "?to=" + s.other() + "/never", s.URL + "/leave"} {
		if _, err := b.Read(t.Context(), browser.Request{URL: address}); !strings.Contains(fmt.Sprint(err), "PICKET_ALLOWLIST=localhost") {
			t.Errorf("%s: got %v", address, err)
		}
	}
	if slices.Contains(s.log(nil), "GET /never") {
		t.Error("an unlisted page was requested")
	}
}

func TestInlineHTMLGetsNoNetwork(t *testing.T) {
	barred, reached := trap(t)
	html := strings.NewReplacer("TRAP", barred, "{FILL}", "<a href=next>Café</a>").Replace(escapes) + "<meta http-equiv=refresh content='0;url=/away'>"
	for base, link := range map[string]string{"": "next", "http://" + barred + "/a/": "http://" + barred + "/a/next"} {
		doc := read(t, browser.Request{HTML: html, URL: base})
		expectation{want: []string{"Café"}, avoid: []string{"root:"}, note: "style sheets"}.check(t, doc)
		links := slices.DeleteFunc(slices.Collect(doc.Root.All()), func(n *page.Node) bool { return n.Tag != "a" })
		if got := links[0].Attr("href"); got != link || doc.URL != base || doc.Status != 0 {
			t.Errorf("base %q: link %q, address %q, status %d", base, got, doc.URL, doc.Status)
		}
	}
	if reached.Load() > 0 {
		t.Error("inline HTML reached a server")
	}
}

func TestHTTPSIsReadOnlyWithAValidCertificate(t *testing.T) {
	t.Parallel()
	s := newSite(t, files{"/": "Secure <script src=/a.js></script><img src={OTHER}/a.js>", "/a.js": "document.write('Scripted')"})
	s.Config.ErrorLog = silent
	s.StartTLS()
	if _, err := tryRead(t.Context(), browser.Request{URL: s.URL}); !strings.Contains(fmt.Sprint(err), egress.BadCertificate) {
		t.Errorf("got %v", err)
	}
	private := egress.Config{AllowPrivate: []string{testbrowser.Loopback}, CAFile: authorityOf(t, s)}
	b := start(t, browser.Config{}, private)
	doc, err := b.Read(t.Context(), browser.Request{URL: s.URL})
	if err != nil {
		t.Fatal(err)
	}
	wants("Secure", "Scripted").check(t, doc)
	// The certificate is not for this name, and trusting its authority must not excuse that.
	if _, err := b.Read(t.Context(), browser.Request{URL: s.other()}); !strings.Contains(fmt.Sprint(err), "PICKET_CA_FILE") {
		t.Errorf("under another name: got %v", err)
	}
	if wrong := s.log(func(r *http.Request) bool { return strings.HasPrefix(r.Host, "localhost") }); len(wrong) > 0 {
		t.Errorf("sent under another name: %v", wrong)
	}
}

func authorityOf(t *testing.T, s *site) (file string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnotherFormatIsFetchedOnce(t *testing.T) {
	s := serve(t, files{"/leave": "<script>location = '/typed?type=application/json'</script>"})
	var fetches atomic.Int32
	s.mux.HandleFunc("/typed", func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		w.Header()["Content-Type"], w.Header()["Content-Disposition"] = r.URL.Query()["type"], r.URL.Query()["as"]
		w.Header().Set("Retry-After", "120")
		_, _ = io.WriteString(w, cmp.Or(r.URL.Query().Get("body"), "a,b\xff"))
	})
	for _, path := range []string{"/typed?type=text/csv", "/typed?type=text/html&as=attachment", "/typed", "/?to=/typed%3Ftype=application/pdf", "/leave"} {
		visit := &egress.Visit{}
		_, err := tryRead(t.Context(), browser.Request{URL: s.URL + path, Visit: visit})
		other, ok := errors.AsType[*browser.NotHTMLError](err)
		if !ok || other.Source == nil || string(other.Source.Body) != "a,b\xff" || fetches.Swap(0) != 1 {
			t.Errorf("%s: got %#v", path, err)
		}
		if !strings.Contains(visit.RetryAdvice(), "120 s") || !visit.ReachedPrivate() {
			t.Errorf("%s: advice %q, private %t", path, visit.RetryAdvice(), visit.ReachedPrivate())
		}
	}
	wants("Untyped").check(t, read(t, browser.Request{URL: s.URL + "/typed?body=%3Cp%3EUntyped"}))
}

func TestCredentialGoesOnlyWhereItIsBound(t *testing.T) {
	t.Parallel()
	const secret = "open-sesame-0123"
	content := files{
		"/": `<iframe src={THIRD}/third></iframe><img src="{THIRD}/?to={SELF}/bounced"><img src=/uncovered><img src="/hop?to=/redirected"><p id=out></p><script>
			fetch('/echo').then(async (r) => out.append(await r.text(), ' and ', r.headers.get('Echo'))); fetch('/posted', {method: 'POST'})</script>`,
		"/third": `<script>fetch('{SELF}/forged', {mode: 'no-cors'})</script>`,
	}
	s, third := newSite(t, content), newSite(t, content)
	s.mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Echo", r.Header.Get("Authorization"))
		_, _ = io.WriteString(w, "Sent "+r.Header.Get("Authorization"))
	})
	s.StartTLS()
	third.StartTLS()
	for path, body := range content {
		content[path] = strings.NewReplacer("{SELF}", s.URL, "{THIRD}", third.URL).Replace(body)
	}
	b := start(t, browser.Config{}, egress.Config{AllowPrivate: []string{testbrowser.Loopback}, CAFile: authorityOf(t, s)})
	credential := &egress.Credential{Header: "Authorization", Value: "Bearer " + secret, Covers: func(method string, target *url.URL) bool {
		return method == http.MethodGet && "https://"+target.Host == s.URL && target.Path != "/uncovered"
	}}
	vault := keeper.Open(keeper.Config{Home: t.TempDir()})
	defer vault.Close()
	binding := keeper.Binding{Upstreams: []string{s.URL}}
	if err := vault.Add(t.Context(), keeper.Addition{Secret: keeper.Secret{Name: "key", Binding: binding}, Value: keeper.NewValue(secret)}); err != nil {
		t.Fatal(err)
	}
	credential.Scrub = vault.ScrubbingWriter
	doc, err := b.Read(t.Context(), browser.Request{URL: s.URL, Visit: &egress.Visit{Credential: credential}})
	if err != nil {
		t.Fatal(err)
	}
	expectation{want: []string{"Sent Bearer [picket: redacted key] and Bearer"}, avoid: []string{secret}}.check(t, doc)

	signed := s.log(func(r *http.Request) bool { return strings.Contains(fmt.Sprint(r.Header), secret) })
	if want := []string{"GET /", "GET /echo", "GET /hop", "GET /redirected"}; !slices.Equal(signed, want) {
		t.Errorf("the credential went to %v, want %v", signed, want)
	}
	for _, request := range []string{"GET /forged", "GET /bounced", "GET /uncovered", "POST /posted"} {
		if !slices.Contains(s.log(nil), request) {
			t.Errorf("%s was never made, so it proves nothing", request)
		}
	}
}
