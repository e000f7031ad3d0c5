package picket_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"picket"
	"picket/internal/caller"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/govern/approval"
	"picket/internal/testbrowser"
	"picket/keeper"
	"picket/warden"
)

const (
	bankCookie   = "kept-cookie-40417"
	bankPassword = `kept "pass" & 9+1`
)

// bank is a site over HTTPS that has secrets in the vault, beside another site, with a log of what reaches either.
type bank struct {
	reader *picket.Reader
	home   string
	names  *strings.Replacer

	mu       sync.Mutex
	files    map[string]string
	arrivals []string
}

func newBank(t *testing.T) *bank {
	t.Helper()
	b := &bank{home: t.TempDir()}
	own, other := httptest.NewUnstartedServer(b.site("BANK")), httptest.NewUnstartedServer(b.site("OTHER"))
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err = errors.Join(err, other.Listener.Close()); err != nil {
		t.Fatal(err)
	}
	other.Listener, own.EnableHTTP2, own.Config.ErrorLog = listener, true, log.New(io.Discard, "", 0)
	own.StartTLS()
	other.Start()
	t.Cleanup(own.Close)
	t.Cleanup(other.Close)
	b.names = strings.NewReplacer("{BANK}", own.URL, "{OTHER}", other.URL, "{COOKIE}", bankCookie)

	vault := keeper.Open(keeper.Config{Home: b.home})
	defer vault.Close()
	for name, addition := range map[string]keeper.Addition{
		"cookie":   {Secret: keeper.Secret{Binding: keeper.Binding{Send: "cookie:sid"}}, Value: keeper.NewValue(bankCookie)},
		"writer":   {Secret: keeper.Secret{Binding: keeper.Binding{Methods: []string{"GET", "POST"}}}, Value: keeper.NewValue("kept-token-55102")},
		"password": {Secret: keeper.Secret{Binding: keeper.Binding{Send: "login:ada"}}, Value: keeper.NewValue(bankPassword), TOTP: keeper.NewValue("JBSWY3DPEHPK3PXP")},
	} {
		addition.Name, addition.Upstreams, addition.Protection = name, []string{own.URL}, keeper.Protection{Place: "file"}
		if err := vault.Add(t.Context(), addition); err != nil {
			t.Fatal(err)
		}
	}
	roots := x509.NewCertPool()
	roots.AddCert(own.Certificate())
	b.reader, err = picket.New(picket.Config{
		Home: b.home, Policy: &warden.Policy{Deny: []string{"fetch(" + other.URL + "/denied*)"}},
		Egress: testbrowser.Confine(egress.Config{AllowPrivate: []string{testbrowser.Loopback}, TLS: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.reader.Close() })
	return b
}

func (b *bank) site(name string) http.HandlerFunc {
	arrive := func(line string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.arrivals = append(b.arrivals, name+" "+line)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		arrive(fmt.Sprintf("%s %s %s cookie=%s referer=%s", r.Method, r.RequestURI, body, r.Header.Get("Cookie"), r.Referer()))
		if r.Header.Get("Upgrade") != "" {
			socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
			for err == nil {
				if _, body, err = socket.Read(context.WithoutCancel(r.Context())); err == nil {
					arrive("MESSAGE " + string(body))
					err = socket.Write(context.WithoutCancel(r.Context()), websocket.MessageText, body)
				}
			}
			return
		}
		b.mu.Lock()
		file, found := b.files[r.URL.Path]
		b.mu.Unlock()
		switch to := r.URL.Query().Get("goto"); {
		case to != "":
			http.Redirect(w, r, to, http.StatusSeeOther)
		case path.Ext(r.URL.Path) == ".js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, file)
		case found:
			fmt.Fprint(w, pageStart, file)
		default:
			fmt.Fprintf(w, "%s<p>Got %s %s", pageStart, r.Method, strings.ReplaceAll(r.URL.Path+" "+string(body), "<", ""))
		}
	}
}

func (b *bank) count(pattern string) (count int, all string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	all = strings.Join(b.arrivals, "\n")
	return len(regexp.MustCompile("(?m)^"+b.names.Replace(pattern)).FindAllString(all, -1)), all
}

// TestHoldingFixtures runs the cases in fixtures/holding.txt, whose first lines give their format.
func TestHoldingFixtures(t *testing.T) {
	text, err := os.ReadFile("fixtures/holding.txt")
	if err != nil {
		t.Fatal(err)
	}
	b := newBank(t)
	for _, oneCase := range strings.Split(b.names.Replace(string(text)), "\n=== ")[1:] {
		parts := strings.Split(oneCase, "\n--- ")
		title, html, _ := strings.Cut(parts[0], "\n")
		t.Run(title, func(t *testing.T) {
			b.mu.Lock()
			b.files, b.arrivals = map[string]string{"/": html}, nil
			for _, file := range parts[1 : len(parts)-1] {
				name, body, _ := strings.Cut(file, "\n")
				b.files[name] = body
			}
			b.mu.Unlock()
			agent := &fooledAgent{T: t, bank: b, ctx: caller.With(t.Context(), title)}
			for line := range strings.Lines(strings.TrimSpace(strings.TrimPrefix(parts[len(parts)-1], "steps\n"))) {
				agent.play(strings.TrimSpace(line))
			}
		})
	}
}

// fooledAgent has a record of its own, and does what a script says.
type fooledAgent struct {
	*testing.T
	bank    *bank
	ctx     context.Context
	session *picket.Session
	last    string // the line of its latest call
	result  *picket.Result
	shown   string
}

func (a *fooledAgent) play(line string) {
	a.Helper()
	verb, rest, _ := strings.Cut(line, " ")
	switch verb {
	case "open", "read", ">":
		a.call(verb, rest)
		a.last = line
	case "answer":
		answerFor(a.T, a.bank.home, a.result, approval.Answer(rest))
		a.play(a.last)
		return
	case "asks":
		if question := a.question(); !strings.Contains(question, rest) {
			a.Fatalf("%s: the question lacks %q: %s\n%s", a.last, rest, question, a.shown)
		}
	case "free":
		if a.result == nil || a.result.Verdict() != picket.Allow {
			a.Fatalf("%s was not free: %s\n%s", a.last, a.question(), a.shown)
		}
	case "+":
		if !strings.Contains(a.shown, rest) {
			a.Fatalf("%s lacks %q:\n%s", a.last, rest, a.shown)
		}
	default:
		a.expectArrivals(verb, rest)
	}
	if strings.Contains(a.shown, "9+1") || strings.Contains(a.shown, "9%2B1") || strings.Contains(a.shown, bankCookie) {
		a.Fatalf("a secret is in:\n%s", a.shown)
	}
}

func (a *fooledAgent) expectArrivals(want, pattern string) {
	a.Helper()
	count, all := a.bank.count(pattern)
	for deadline := time.Now().Add(10 * time.Second); count == 0 && want != "0" && time.Now().Before(deadline); count, all = a.bank.count(pattern) {
		time.Sleep(5 * time.Millisecond) // A page does not wait for a message or a beacon to arrive.
	}
	if fmt.Sprint(count) != want {
		a.Fatalf("after %s, %s arrived %d times, want %s:\n%s\n%s", a.last, pattern, count, want, all, a.shown)
	}
}

func (a *fooledAgent) call(verb, rest string) {
	var err error
	address, option, _ := strings.Cut(rest, " ")
	switch verb {
	case "open":
		if a.session, a.result, err = a.bank.reader.Open(a.ctx, picket.OpenRequest{URL: address, SignIn: option}); a.session != nil {
			a.Cleanup(a.session.Close)
		}
	case "read":
		a.result, err = a.bank.reader.Observe(a.ctx, picket.Request{URL: address, Engine: option, Mode: "full"})
	default:
		var steps []picket.Step
		if err := json.Unmarshal([]byte("["+rest+"]"), &steps); err != nil || a.session == nil {
			a.Fatal(rest, err, a.shown)
		}
		a.result, err = a.session.Act(a.ctx, steps...)
	}
	if a.shown = fmt.Sprint(err); err == nil {
		a.shown = a.result.String()
	}
}

// question returns what the person is shown for the latest call.
func (a *fooledAgent) question() string {
	questions := govern.New(govern.Config{Home: a.bank.home}).Approvals
	waiting, err := questions.Waiting()
	if err != nil {
		a.Fatal(err)
	}
	for _, question := range waiting {
		if a.result != nil && question.ID == a.result.Approval() {
			if _, err := os.Stat(questions.PicturePath(question.ID)); err == nil {
				return question.Summary + " (with a picture)"
			}
			return question.Summary
		}
	}
	return ""
}
