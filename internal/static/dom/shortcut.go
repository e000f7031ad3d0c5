package dom

import (
	"crypto/rand"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// shortestLifted is the size from which a script or a sheet is worth lifting out.
const shortestLifted = 256

// lifted holds the bodies of a page's scripts and sheets. They are about half of
// a saved page, and the parser would read and copy them byte by byte.
//
// Finding them takes no parser, and so can be wrong. But if every token that
// stands in for a body turns up as the whole text of an HTML script or style
// element, the parser would have read that body as just that text.
type lifted struct {
	token    string // no page can guess it
	bodies   []string
	restored int
}

// lift returns source with a token in place of each long body.
func (l *lifted) lift(source string) string {
	l.token = rand.Text()
	var kept []string
	for at := 0; ; {
		next := strings.IndexByte(source[at:], '<')
		if next < 0 {
			return strings.Join(append(kept, source), "")
		}
		start, end := bodyAt(source, at+next)
		if at = end; end-start >= shortestLifted {
			kept = append(kept, source[:start], l.token, strconv.Itoa(len(l.bodies)), l.token)
			l.bodies = append(l.bodies, source[start:end])
			source, at = source[end:], 0
		}
	}
}

// bodyAt returns the body of the script or style element that starts at a "<".
// For anything else it returns an empty range, at the place to search on from.
func bodyAt(source string, at int) (start, end int) {
	rest := source[at:]
	if len(rest) < len("<style>") || rest[1] != 's' && rest[1] != '!' && rest[1] != 'n' {
		return at + 1, at + 1
	}
	for _, skipped := range [...][2]string{{"<!--", "-->"}, {"<noscript", "</noscript"}, {"<svg", "</svg"}} {
		if strings.HasPrefix(rest, skipped[0]) {
			_, after, _ := strings.Cut(rest, skipped[1])
			return len(source) - len(after), len(source) - len(after)
		}
	}
	for _, name := range [...]string{"script", "style"} {
		if !strings.HasPrefix(rest[1:], name) {
			continue
		}
		_, inside, _ := strings.Cut(rest, ">")
		body := inside[:endTag(inside, name)]
		start = len(source) - len(inside)
		if end = start + len(body); strings.Contains(body, "<!--") || strings.Contains(body, "\x00") {
			return end, end // the parser gives these a meaning
		}
		return start, end
	}
	return at + 1, at + 1
}

// endTag returns where the first thing that may be the named end tag starts.
func endTag(text, name string) int {
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			return len(text)
		}
		if at += next; strings.EqualFold(text[at+1:min(len(text), at+2+len(name))], "/"+name) {
			return at
		}
	}
}

// restore puts the body back into a script or style element that holds its token.
func (l *lifted) restore(element *html.Node) {
	text := element.FirstChild
	if text == nil || element.Namespace != "" || l.bodies == nil {
		return
	}
	number, holdsToken := strings.CutPrefix(text.Data, l.token)
	number, closed := strings.CutSuffix(number, l.token)
	if index, err := strconv.Atoi(number); holdsToken && closed && err == nil {
		text.Data = strings.ReplaceAll(l.bodies[index], "\r\n", "\n")
		l.restored++
	}
}
