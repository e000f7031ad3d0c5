package egress

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Credential is a header to add to the requests that it covers, and to no
// request that follows a redirect. It cannot be printed or marshalled.
type Credential struct {
	Covers func(method string, target *url.URL) bool
	Header string
	Value  string
}

// Format prints a placeholder for every verb.
func (Credential) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, "[credential]") }

// MarshalText refuses, for JSON and for structured logs too.
func (Credential) MarshalText() ([]byte, error) {
	return nil, errors.New("a credential cannot be marshalled")
}

// AppliesTo reports whether a request gets the credential. It is false for nil.
func (c *Credential) AppliesTo(method string, target *url.URL) bool {
	return c != nil && c.Covers != nil && c.Covers(method, target)
}

// AddTo puts the credential on a request that it covers.
func (c *Credential) AddTo(request *http.Request) {
	if !c.AppliesTo(request.Method, request.URL) {
		return
	}
	value := c.Value
	if cookies := request.Header.Get("Cookie"); cookies != "" && http.CanonicalHeaderKey(c.Header) == "Cookie" {
		value += "; " + cookies
	}
	request.Header.Set(c.Header, value)
}

// RemoveFrom replaces a server's plain echo of the credential, with or without
// the scheme or cookie name that comes before the secret.
func (c *Credential) RemoveFrom(text string) string {
	secret := c.Value[strings.LastIndexByte(c.Value, ' ')+1:]
	if _, value, named := strings.Cut(secret, "="); named && http.CanonicalHeaderKey(c.Header) == "Cookie" {
		secret = value
	}
	if secret == "" {
		return text
	}
	return strings.ReplaceAll(text, secret, "[REDACTED]")
}
