// Package console serves the person's page: the questions that wait, the answers
// that stand, what was withheld, open sessions, the audit trail and the stop button.
// It works on the home folder, so it covers every Picket that uses it.
package console

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"picket/internal/govern"
	"picket/internal/listen"
	"picket/internal/overrule"
	"picket/internal/presence"
)

//go:embed page
var files embed.FS

// Console is the page and its API for one home folder.
type Console struct {
	gate      *govern.Gate
	overrules *overrule.Store
	// token is kept only in memory and in the person's tab, so no file gives it to an agent.
	token string
}

// New returns a Console with a new token.
func New(gate *govern.Gate) *Console {
	return &Console{gate: gate, overrules: overrule.Open(gate.Home, gate.Trail), token: rand.Text()}
}

// Serve serves the console until ctx ends. Once Picket's own browser is barred from
// it, ready gets its address. The token is in the fragment, which no request carries.
func (c *Console) Serve(ctx context.Context, listener net.Listener, ready func(address string)) error {
	bound := listener.Addr().(*net.TCPAddr)
	announced, err := presence.ConsolePorts.Announce(c.gate.Home, bound.AddrPort().Port())
	if err != nil {
		return err
	}
	defer announced.Withdraw()
	host := "127.0.0.1"
	if bound.IP.IsLoopback() {
		host = bound.IP.String()
	}
	ready("http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port)) + "/#" + c.token)
	server := &http.Server{Handler: c.handler(), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second}
	return listen.Serve(ctx, server, listener)
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src blob: data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

func (c *Console) handler() http.Handler {
	page, _ := fs.Sub(files, "page") // it is embedded
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(page))
	mux.Handle("/api/", c.withToken(c.api()))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if !isLoopbackHost(r.Host) || !slices.Contains([]string{"", "http://" + r.Host}, r.Header.Get("Origin")) {
			http.Error(w, "The console answers only its own page, at a loopback address.", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// isLoopbackHost refuses a name that only resolves to this machine, as an attacker's can.
func isLoopbackHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}

func (c *Console) withToken(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+c.token)) != 1 {
			http.Error(w, "Open the whole address that picket console printed. It changes at each start.", http.StatusUnauthorized)
			return
		}
		api.ServeHTTP(w, r)
	})
}
