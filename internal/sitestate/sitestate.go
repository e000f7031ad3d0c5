// Package sitestate is what a browser holds for a signed-in site: its cookies
// and its storage, in the form in which keeper stores them.
package sitestate

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
)

// State is one site's cookies and storage.
type State struct {
	// URL is where the person signed in.
	URL     string   `json:"url"`
	Cookies []Cookie `json:"cookies"`
	// Local and Session are the localStorage and sessionStorage of URL's origin.
	Local   map[string]string `json:"localStorage,omitempty"`
	Session map[string]string `json:"sessionStorage,omitempty"`
}

// Cookie has the field names of the DevTools protocol.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"` // starts with a dot if subdomains get it too
	Path     string  `json:"path"`
	Expires  float64 `json:"expires,omitempty"` // in seconds since 1970; not positive for a session cookie
	Secure   bool    `json:"secure,omitempty"`
	HTTPOnly bool    `json:"httpOnly,omitempty"`
	SameSite string  `json:"sameSite,omitempty"`
}

func (c Cookie) replaces(other Cookie) bool {
	return c.Name == other.Name && c.Domain == other.Domain && c.Path == other.Path
}

// Renewed returns s with what a browser added or changed between before and
// after. What it dropped stays, so that one session's expiry or sign-out does
// not undo what another has just saved.
func (s State) Renewed(before, after State) State {
	s.Cookies, s.Local = slices.Clone(s.Cookies), maps.Clone(s.Local)
	for _, cookie := range after.Cookies {
		if !slices.Contains(before.Cookies, cookie) {
			s.Cookies = append(slices.DeleteFunc(s.Cookies, cookie.replaces), cookie)
		}
	}
	for key, value := range after.Local {
		if _, stored := s.Local[key]; stored && before.Local[key] != value {
			s.Local[key] = value
		}
	}
	return s
}

var credentialName = regexp.MustCompile(`(?i)token|secret|auth|sess|jwt|passw|credential|api.?key|sid$`)

// shortestToken keeps preferences such as "session=expanded" from counting as secrets.
const shortestToken = 12

// Secrets returns the values that sign a person in. The rest of a site's
// storage is preferences and cached content, which pages rightly show.
func (s State) Secrets() []string {
	var secrets []string
	for _, cookie := range s.Cookies {
		if cookie.HTTPOnly || credentialName.MatchString(cookie.Name) {
			secrets = append(secrets, cookie.Value)
		}
	}
	for _, storage := range []map[string]string{s.Local, s.Session} {
		for key, value := range storage {
			var nested any = value
			_ = json.Unmarshal([]byte(value), &nested) // Anything but JSON stays a string.
			secrets = appendTokens(secrets, key, nested)
		}
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestToken })
}

func appendTokens(tokens []string, key string, value any) []string {
	switch value := value.(type) {
	case string:
		if credentialName.MatchString(key) {
			tokens = append(tokens, value)
		}
	case []any:
		for _, item := range value {
			tokens = appendTokens(tokens, key, item)
		}
	case map[string]any:
		for name, item := range value {
			tokens = appendTokens(tokens, name, item)
		}
	}
	return tokens
}
