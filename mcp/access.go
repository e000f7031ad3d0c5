package mcp

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"picket/internal/caller"
)

// Access says who may use a server over HTTP.
type Access struct {
	// Tokens are the callers. With none, anyone who can connect is the local caller.
	Tokens []Token
	// Hosts are the names that the server answers to, beside localhost and IP addresses.
	Hosts []string
}

// Token is a named bearer token. It keeps only a digest of the secret.
type Token struct {
	name   string
	digest [sha256.Size]byte
}

// ParseTokens reads entries of the form "secret" or "name:secret".
func ParseTokens(entries []string) ([]Token, error) {
	var tokens []Token
	for i, entry := range entries {
		name, secret, named := strings.Cut(entry, ":")
		if !named {
			name, secret = fmt.Sprintf("token%d", i+1), entry
		}
		token := Token{name: name, digest: sha256.Sum256([]byte(secret))}
		switch {
		case name == "" || secret == "":
			return nil, errors.New(`each token must read "secret" or "name:secret"`)
		case strings.ContainsFunc(entry, unicode.IsSpace):
			return nil, fmt.Errorf("token %d holds white space; put a comma or a line break between tokens", i+1)
		case slices.ContainsFunc(tokens, func(t Token) bool { return t.name == name || t.digest == token.digest }):
			return nil, fmt.Errorf("token %d has the name or the secret of an earlier one", i+1)
		}
		tokens = append(tokens, token)
	}
	return tokens, nil
}

// guard refuses a foreign Host or Origin and an unknown token, and names the caller.
func (a Access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !a.answersTo(r.Host) {
			http.Error(w, "this server does not answer to that Host; PICKET_MCP_HOSTS names those it does", http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
			http.Error(w, "requests from another origin are refused", http.StatusForbidden)
			return
		}
		name, known := a.callerOf(r)
		if !known {
			w.Header().Set("WWW-Authenticate", `Bearer realm="picket"`)
			http.Error(w, "send a token from PICKET_MCP_TOKEN or the token file, without its name, as Authorization: Bearer SECRET", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r.WithContext(caller.With(r.Context(), name)))
	})
}

// answersTo stops DNS rebinding, which needs a name: an IP address cannot be rebound.
func (a Access) answersTo(authority string) bool {
	host := (&url.URL{Host: authority}).Hostname()
	_, err := netip.ParseAddr(host)
	return isLoopback(host) || err == nil && len(a.Tokens) > 0 ||
		slices.ContainsFunc(a.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

func (a Access) callerOf(r *http.Request) (name string, known bool) {
	if len(a.Tokens) == 0 {
		return caller.Local, true
	}
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	digest := sha256.Sum256([]byte(secret))
	for _, token := range a.Tokens {
		if subtle.ConstantTimeCompare(digest[:], token.digest[:]) == 1 {
			name, known = token.name, true
		}
	}
	return name, known && strings.EqualFold(scheme, "Bearer")
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
