package hold

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"sync/atomic"

	"picket/internal/egress"
)

// Password is a password that no page ever holds. The page is given a
// placeholder, which is replaced in the requests that go to the password's own
// site. So it cannot be shown, and cannot leave for another site in any encoding.
type Password struct {
	Value  func() string
	Covers func(*url.URL) bool
	Scrub  egress.Scrubber

	placeholder string
	sent        atomic.Bool
	misdirected atomic.Pointer[url.URL]
}

// SetPassword replaces a password's placeholder from now on, or no longer if it is nil.
func (f *Filter) SetPassword(password *Password) {
	f.InspectAll()
	if password != nil {
		// Both cases and a digit pass a form's own checks, and 15 bytes are whole in base64.
		password.placeholder = "Pw7" + rand.Text()[:12]
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.password = password
}

// Placeholder is what to type in the password's place.
func (p *Password) Placeholder() string { return p.placeholder }

// Sent reports whether the password has been put in a request.
func (p *Password) Sent() bool { return p.sent.Load() }

// Misdirected returns an address outside the binding to which the page sent the placeholder, or nil.
func (p *Password) Misdirected() *url.URL { return p.misdirected.Load() }

// basicPair returns the user and password in a request's Authorization header, or "".
func basicPair(request *Request) string {
	encoded, _ := strings.CutPrefix(request.Header.Get("Authorization"), "Basic ")
	pair, _ := base64.StdEncoding.DecodeString(encoded)
	return string(pair)
}

func (p *Password) isIn(request *Request) bool {
	if p == nil {
		return false
	}
	text := request.URL.RawQuery + " " + string(request.Body)
	return strings.Contains(text+basicPair(request), p.placeholder) || strings.Contains(text, inBase64(p.placeholder))
}

// fillIn replaces the placeholder in a request, and reports whether it did.
func (p *Password) fillIn(request *Request) bool {
	if !request.HasPassword {
		return false
	}
	if !p.Covers(request.URL) {
		p.misdirected.Store(request.URL)
		return false
	}
	target := *request.URL
	target.RawQuery = p.replace(target.RawQuery, url.QueryEscape)
	request.URL, request.Body = &target, []byte(p.replace(string(request.Body), escaperFor(request)))
	if pair := basicPair(request); strings.Contains(pair, p.placeholder) {
		request.Header.Set("Authorization", "Basic "+inBase64(strings.ReplaceAll(pair, p.placeholder, p.Value())))
	}
	p.sent.Store(true)
	return true
}

func (p *Password) replace(text string, escape func(string) string) string {
	return strings.NewReplacer(p.placeholder, escape(p.Value()), inBase64(p.placeholder), escape(inBase64(p.Value()))).Replace(text)
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// escaperFor returns how a body spells text.
func escaperFor(request *Request) func(string) string {
	switch kind := request.Header.Get("Content-Type"); {
	case json.Valid(request.Body):
		return func(text string) string {
			quoted, _ := json.Marshal(text) // Every string can be encoded.
			return string(quoted[1 : len(quoted)-1])
		}
	case strings.Contains(kind, "x-www-form-urlencoded"):
		return url.QueryEscape
	case strings.Contains(kind, "xml"):
		return html.EscapeString
	}
	return func(text string) string { return text }
}
