package egress

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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
