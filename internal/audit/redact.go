package audit

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"picket/internal/ascii"
	"picket/internal/secrets"
)

const (
	maxNameLength = 100
	maxTextLength = 200
)

// redact returns the entry as it may be stored.
func (k key) redact(entry Entry) Entry {
	return Entry{
		Tool: k.name(entry.Tool), Decision: k.name(entry.Decision), Rule: k.name(entry.Rule), Subject: k.name(entry.Subject),
		Path: plainPath(entry.Path), Reason: k.digestUnless(entry.Reason, maxTextLength, unicode.IsPrint),
	}
}

// name returns text if it is a plain name, and otherwise its digest. Prose,
// addresses of people, paths, queries and credentials are not plain names.
func (k key) name(text string) string {
	return k.digestUnless(text, maxNameLength, func(r rune) bool {
		return r <= '~' && ascii.IsAlnum(byte(r)) || strings.ContainsRune("._-:[]", r)
	})
}

func (k key) digestUnless(text string, maxLength int, allowed func(rune) bool) string {
	if len(text) > maxLength || strings.ContainsFunc(text, func(r rune) bool { return !allowed(r) }) || len(secrets.Find(text)) > 0 {
		return "#" + k.inputDigest([]byte(text))
	}
	return text
}

var (
	// plainWord is a word, a short number or a short code such as "v2" or "html5".
	plainWord = lazyPattern(`^(?:[a-z]{0,15}|(?:[A-Z][a-z]{2,12}){1,3}|[A-Z]{1,9}|[0-9]{1,5}|[a-zA-Z]{1,5}[0-9]{1,3})$`)
	// beforeSecret is a segment after which sites put a secret, as in /reset/CODE.
	beforeSecret = lazyPattern(`(?i)token|secret|passw|reset|verify|confirm|invit|magic|hook|^(?:key|code|otp|session|share|s)$`)
)

func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// plainPath keeps the segments of a URL's path that read as words, and writes * for each other.
func plainPath(path string) string {
	if path == "" {
		return ""
	}
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	segments := strings.Split(ascii.Window(path, 0, maxTextLength), "/")
	secretFollows := false
	for i, segment := range segments {
		if segment != "" && (secretFollows || !isPlainSegment(segment)) {
			segments[i] = "*"
		}
		secretFollows = secretFollows || beforeSecret().MatchString(segment)
	}
	return strings.Join(segments, "/")
}

func isPlainSegment(segment string) bool {
	for word := range strings.FieldsFuncSeq(segment, func(r rune) bool { return strings.ContainsRune("-_.", r) }) {
		if !plainWord().MatchString(word) {
			return false
		}
	}
	return ascii.Count(segment, ascii.IsDigit) <= len("20270314") && len(secrets.Find(segment)) == 0
}
