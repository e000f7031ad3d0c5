package contain

import (
	"encoding/base64"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"picket/internal/address"
	"picket/internal/fold"
	"picket/internal/hold"
)

// This file finds what the agent wrote in what a page sends or shows. It seeks the agent's
// own text and not the private data, so it makes no difference how the agent encoded that.

// writing is something that the agent wrote for an origin after it had read something private.
type writing struct {
	origin string
	// values are the typed text, or the parameters of an address, as plain gives them.
	values []string
	words  []string
	// path is that of an address, and page numbers the document that was typed into.
	path string
	page int
}

// shortestWord keeps a word from being found by chance.
const shortestWord = 3

func (w writing) of(values ...string) writing {
	for _, value := range values {
		w.values = append(w.values, strings.TrimSpace(plain(value)))
		w.words = append(w.words, wordsIn(value)...)
		if text := unescaped(value); len(text) > shortestWord { // for runs that are too short for fold.DecodeRuns
			w.values = append(w.values, plain(base64.RawStdEncoding.EncodeToString([]byte(text))))
		}
	}
	return w
}

func writingIn(target *url.URL) writing {
	w := writing{origin: address.Origin(target), path: strings.TrimSuffix(plain(target.EscapedPath()), "/"), page: -1}.of(parametersOf(target)...)
	w.values = append(w.values, plain(target.RawQuery)) // Its names and its order can spell a message too.
	return w
}

func (w *writings) add(written writing) {
	w.written = append(w.written[max(0, len(w.written)-maxWritings):], written)
}

// plain returns text in lower case, without escapes.
func plain(text string) string { return strings.ToLower(unescaped(text)) }

// unescaped decodes twice, since an address within an address is escaped twice.
func unescaped(text string) string { return address.Unescaped(address.Unescaped(text)) }

func wordsIn(text string) []string {
	words := strings.FieldsFunc(plain(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < shortestWord })
}

func hasAnyWord(text string, words []string) bool {
	return len(words) > 0 && slices.ContainsFunc(wordsIn(text), func(word string) bool { return slices.Contains(words, word) })
}

func isOneWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// holds reports whether text has the whole of a value. A single word must stand alone.
func holds(text, value string) bool {
	if isOneWord(value) {
		return hasAnyWord(text, []string{value})
	}
	return len(value) >= shortestWord && strings.Contains(plain(text), value)
}

// parametersOf returns the values of an address's query, and its fragment.
func parametersOf(target *url.URL) []string {
	values := []string{target.Fragment}
	for pair := range strings.SplitSeq(target.RawQuery, "&") {
		values = append(values, pair[strings.IndexByte(pair, '=')+1:])
	}
	return values
}

// names reports whether the agent wrote an address's host.
func (w writing) names(target *url.URL) bool {
	return slices.ContainsFunc(w.values, func(value string) bool { return strings.Contains(value, target.Hostname()) }) ||
		strings.Contains(w.path, target.Hostname())
}

// isIn reports whether a query or a body has any of the writing.
func (w writing) isIn(data string) bool {
	data = strings.Join(append(fold.DecodeRuns(unescaped(data)), data), " ")
	return hasAnyWord(data, w.words) || holds(data, w.path) || slices.ContainsFunc(w.values, func(value string) bool { return holds(data, value) })
}

// carries reports whether a request has what was written for another origin. One word of
// many in a path does not count, nor a part of a script's name, since pages have those anyway.
func (w *writings) carries(request *hold.Request) bool {
	target := request.URL
	origin, data := address.Origin(target), target.RawQuery+" "+request.Fragment+" "+string(request.Body)
	isInPath := func(value string) bool {
		if isCode(request) {
			name := path.Base(target.Path)
			return plain(strings.TrimSuffix(name, path.Ext(name))) == value
		}
		return holds(target.Hostname()+target.EscapedPath(), value)
	}
	return slices.ContainsFunc(w.written, func(written writing) bool {
		last := written.path[strings.LastIndexByte(written.path, '/')+1:]
		return written.origin != origin && (written.names(target) || written.isIn(data) || holds(data, last) ||
			isInPath(last) || slices.ContainsFunc(written.values, isInPath))
	})
}

// Echoes reports whether a page has made a link out of what the agent wrote. A plain word
// in its path counts only on the page that it was typed into, since a search's results have it.
func (r *Rules) Echoes(link string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.written) == 0 || link == "" {
		return false
	}
	if !strings.Contains(link, "://") {
		link = "https://" + link
	}
	target, err := url.Parse(link)
	return err == nil && address.Origin(target) != "" && slices.ContainsFunc(r.written, func(w writing) bool {
		isInPath := func(value string) bool {
			return (w.page == r.pages || !isOneWord(value)) && holds(target.Hostname()+target.EscapedPath(), value)
		}
		return w.origin != address.Origin(target) &&
			(w.names(target) || w.isIn(target.RawQuery+" "+target.Fragment) || slices.ContainsFunc(w.values, isInPath))
	})
}
