// Package secrets finds credentials in text: providers' keys, JSON web tokens,
// private keys, and passwords in URLs, headers and assignments. It makes one
// pass, in time linear in the text.
package secrets

import (
	"strings"

	"picket/internal/ascii"
)

// Kind says what sort of credential was found.
type Kind string

// The kinds of credential.
const (
	APIKey      Kind = "API_KEY"     // a key or token in a provider's own format
	JWT         Kind = "JWT"         // a JSON web token
	PrivateKey  Kind = "PRIVATE_KEY" // a PEM block or an age identity
	URLPassword Kind = "PASSWORD"    // the password in a URL's user information
	Generic     Kind = "SECRET"      // a value that only its label marks as secret
)

// KnownFormat reports whether the value shows by itself that it is a
// credential. The other kinds rest on the text around the value.
func (k Kind) KnownFormat() bool { return k == APIKey || k == JWT || k == PrivateKey }

// Span is the place of one credential, in bytes.
type Span struct {
	Start, End int
	Kind       Kind
}

// Find returns the credentials in text, in order and without overlap.
func Find(text string) []Span {
	var found []Span
	for i := 0; i < len(text); {
		if !isWordByte(text[i]) {
			i++
			continue
		}
		end := ascii.Skip(text, i, isWordByte)
		if isMidSentence(text, i, end) {
			i = end + 1
			continue
		}
		if span, ok := match(text, i, end); ok {
			found = append(found, span)
			end = span.End
		}
		i = end
	}
	return found
}

// Redact replaces each credential in text with its kind in brackets.
func Redact(text string) string {
	spans := Find(text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:span.Start])
		out.WriteString("[" + string(span.Kind) + "]")
		done = span.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// isMidSentence passes over most of any text: short words that another word follows.
func isMidSentence(text string, start, end int) bool {
	return end-start < shortestKey && end+1 < len(text) && text[end] == ' ' && ascii.IsAlnum(text[end+1]) &&
		!mayBeKeyword(text[start:end]) && !strings.HasSuffix(text[start:end], pemBegin)
}

// match finds the credential that the word text[start:end] holds or introduces.
func match(text string, start, end int) (Span, bool) {
	if end-start >= shortestKey || ascii.At(text, end) > ' ' || strings.HasSuffix(text[start:end], pemBegin) {
		if span, ok := formatted(text, start, end); ok {
			return span, true
		}
	}
	span, ok := introduced(text, start, end)
	if !ok {
		return Span{}, false
	}
	// A label does not make a key in a known format any less known.
	wordEnd := ascii.Skip(text[:span.End], span.Start, isWordByte)
	if known, ok := formatted(text, span.Start, wordEnd); ok {
		span.Kind, span.End = known.Kind, max(span.End, known.End)
	}
	return span, true
}

// introduced finds a credential that is known by the word before it.
func introduced(text string, start, end int) (Span, bool) {
	if strings.HasPrefix(text[end:], "://") {
		return urlPassword(text, end+len("://"))
	}
	if span, ok := assignment(text, start, end); ok {
		return span, true
	}
	if text[start] == '-' {
		if span, ok := shortFlagPassword(text, start, end); ok {
			return span, true
		}
	}
	if ascii.At(text, end) == ' ' {
		return afterKeyword(text, start, end)
	}
	return argument(text, start, end)
}

// isWordByte reports whether c belongs to the URL-safe Base64 alphabet, which
// also spells identifiers and command-line flags.
func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = ascii.NewSet(ascii.Alnums + "_-")
