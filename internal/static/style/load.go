package style

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"

	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/selector"
)

// maxSheets bounds the sheets that one document may fetch.
const maxSheets = 200

// load reads the style sheets of one tree.
func (r *Resolver) load(tree *dom.Tree) {
	x := newIndex()
	top := sheet{Resolver: r, index: x, base: r.base, layer: &x.layers, selector: selector.Context{Quirks: r.doc.Quirks, UsesHas: &r.UsesHas}}
	var readers []func()
	preferred := ""
	for _, e := range tree.Metadata {
		title := e.Attr("title")
		if !isSheet(e) || title != "" && preferred != "" && title != preferred {
			continue
		}
		if title != "" {
			preferred = title
		}
		s := top
		s.truth = min(r.policyAllows, r.units.Window.Matches(css.Parse(e.Attr("media"))))
		if e.Tag == "style" {
			readers = append(readers, func() { s.read(e.Text()) })
		} else if s.truth != css.No {
			// A browser may refuse such a sheet.
			r.Irregular = r.Irregular || r.fetch != nil && (e.Has("integrity") || e.Has("crossorigin"))
			s.prefetch(e.Attr("href"))
			readers = append(readers, func() { s.link(e.Attr("href")) })
		}
	}
	for _, read := range readers {
		read()
	}
	x.layers.number(0)
	r.indexes[tree] = x
}

func isSheet(e *dom.Element) bool {
	if kind := css.Lower(e.Attr("type")); kind != "" && kind != "text/css" && (e.Tag == "style" || !strings.HasPrefix(kind, "text/css;")) {
		return false
	}
	if e.Tag == "style" {
		return e.Node.Namespace != "math"
	}
	relations := strings.Fields(css.Lower(e.Attr("rel")))
	return e.Tag == "link" && e.IsHTML() && e.Attr("href") != "" && !e.Has("disabled") &&
		slices.Contains(relations, "stylesheet") && !slices.Contains(relations, "alternate")
}

// fetchedSheet waits for a sheet and returns its text.
type fetchedSheet func() (string, error)

// prefetch starts to fetch a sheet, once, so that a page's sheets arrive side by side.
func (s sheet) prefetch(address string) (*url.URL, fetchedSheet) {
	target, err := s.base.Parse(strings.TrimSpace(address))
	if s.fetch == nil || err != nil || IsData(address) {
		return nil, nil
	}
	key := target.String()
	if s.fetched[key] == nil {
		if len(s.fetched) == maxSheets {
			s.matcher.Budget = -1
			return nil, nil
		}
		fetch := s.fetch
		result := sync.OnceValues(func() (string, error) { return fetch(key) })
		s.fetched[key] = result
		go result() //nolint:errcheck // link asks again for the result
	}
	return target, s.fetched[key]
}

func (s sheet) link(address string) {
	if s.truth == css.No {
		return
	}
	if IsData(address) {
		mediaType, text, ok := DecodeData(address)
		if !ok || mediaType != "text/css" {
			s.truth = css.Maybe
		}
		s.Irregular = true
		s.read(string(text))
		return
	}
	target, wait := s.prefetch(address)
	if wait == nil {
		s.MissingSheets++
		return
	}
	if slices.Contains(s.importing, target.String()) {
		return
	}
	text, err := wait()
	if err != nil {
		s.MissingSheets++
		return
	}
	s.base, s.importing = target, append(slices.Clip(s.importing), target.String())
	s.read(strings.TrimPrefix(text, "\uFEFF"))
}

// CleanAddress drops the characters that browsers ignore in an address.
func CleanAddress(address string) string {
	address = strings.TrimFunc(address, func(r rune) bool { return r <= ' ' })
	if strings.ContainsAny(address, "\t\n\r") {
		return strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(address)
	}
	return address
}

// IsData reports whether an address holds its own content.
func IsData(address string) bool {
	address = CleanAddress(address)
	return css.Lower(address[:min(len(address), len("data:"))]) == "data:"
}

// DecodeData returns the media type and the content of a data: address.
func DecodeData(address string) (mediaType string, content []byte, ok bool) {
	address, _, _ = strings.Cut(CleanAddress(address)[len("data:"):], "#")
	header, encoded, found := strings.Cut(address, ",")
	header = strings.ReplaceAll(css.Lower(header), " ", "")
	mediaType, _, _ = strings.Cut(header, ";")
	content = unescapePercent(encoded)
	if !strings.HasSuffix(header, ";base64") {
		return mediaType, content, found
	}
	digits := strings.TrimRight(strings.Join(strings.Fields(string(content)), ""), "=")
	content, err := base64.RawStdEncoding.DecodeString(digits)
	return mediaType, content, err == nil
}

// unescapePercent keeps a "%" that starts no escape, as browsers do and net/url does not.
func unescapePercent(text string) []byte {
	content := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' {
			if decoded, err := url.PathUnescape(text[i:min(i+3, len(text))]); err == nil {
				content = append(content, decoded...)
				i += 2
				continue
			}
		}
		content = append(content, text[i])
	}
	return content
}
