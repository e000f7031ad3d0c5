package egress

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Credential is a header to add to the requests that it covers. It cannot be
// printed or marshalled.
type Credential struct {
	Covers func(method string, target *url.URL) bool
	Header string
	Value  string
	// Scrub removes echoes of it from the replies that a browser gets.
	Scrub Scrubber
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

// AddTo puts the credential on a request that it covers. A cookie that the
// request has already is one that the site has renewed, so it stays.
func (c *Credential) AddTo(request *http.Request) {
	if !c.AppliesTo(request.Method, request.URL) {
		return
	}
	present := request.Header.Get("Cookie")
	if present == "" || http.CanonicalHeaderKey(c.Header) != "Cookie" {
		request.Header.Set(c.Header, c.Value)
		return
	}
	var cookies []string
	for cookie := range strings.SplitSeq(c.Value, ";") {
		cookie = strings.TrimSpace(cookie)
		if name, _, _ := strings.Cut(cookie, "="); !strings.Contains("; "+present, "; "+name+"=") {
			cookies = append(cookies, cookie)
		}
	}
	request.Header.Set("Cookie", strings.Join(append(cookies, present), "; "))
}

// Scrubber returns a writer that passes a stream on without its secrets.
type Scrubber func(io.Writer) io.WriteCloser

var errUnaskedEncoding = &Failure{Cause: "the reply came in an encoding that was not asked for, so it cannot be checked for the secret"}

// RoundTrip sends a request that carries a secret, and scrubs the reply, so that
// the secret never enters the browser.
func (s Scrubber) RoundTrip(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	// An echo must come whole and decoded to be found.
	request.Header.Del("Accept-Encoding")
	request.Header.Del("Range")
	response, err := next.RoundTrip(request)
	if err != nil || response.StatusCode == http.StatusSwitchingProtocols {
		return response, err
	}
	if !strings.EqualFold(cmp.Or(response.Header.Get("Content-Encoding"), "identity"), "identity") {
		return nil, cmp.Or(response.Body.Close(), error(errUnaskedEncoding))
	}
	raw := response.Header
	response.Header, response.ContentLength = http.Header{}, -1
	for name, values := range raw {
		for _, value := range values {
			// A cookie with a marker for its value would replace the real one.
			if clean := s.text(value); name != "Content-Length" && (name != "Set-Cookie" || clean == value) {
				response.Header.Add(name, clean)
			}
		}
	}
	body := response.Body
	scrubbed, pipe := io.Pipe()
	go func() {
		writer := s(pipe)
		_, err := io.Copy(writer, body)
		pipe.CloseWithError(cmp.Or(err, writer.Close()))
		_ = body.Close()
	}()
	response.Body = scrubbed
	return response, nil
}

func (s Scrubber) text(text string) string {
	var clean strings.Builder
	writer := s(&clean)
	_, _ = io.WriteString(writer, text) // A Builder takes every write.
	_ = writer.Close()
	return clean.String()
}
