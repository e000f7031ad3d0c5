package blocks

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

// link is an open a element. One round several blocks is given once: on its
// heading if it has one, and else on its first line.
type link struct {
	href    string
	carrier *page.Node // the heading, until it is reached
	used    bool
	line    int // the line that it is used on
}

func (b *builder) linkOf(anchor *page.Node) *link {
	href := anchor.Attr("href")
	if !isHarmless(href, "http", "https", "mailto", "tel", "ftp") || b.isOnThisPage(href) {
		return nil
	}
	l := &link{href: href}
	if heading := shape.Find(anchor, shape.IsHeading); heading != nil && shape.Find(heading, shape.IsText) != nil {
		l.carrier = heading
	}
	return l
}

func (l *link) hrefOnLine(line int) string {
	if l.carrier != nil || l.used && l.line != line {
		return ""
	}
	l.used, l.line = true, line
	return l.href
}

// isOnThisPage reports whether href names a part of the page being read. Such an
// address costs tokens and leads to nothing new.
func (b *builder) isOnThisPage(href string) bool {
	target, fragment, hasFragment := strings.Cut(href, "#")
	here, _, _ := strings.Cut(b.options.URL, "#")
	isRoute := strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
	return hasFragment && !isRoute && (target == "" || target == here)
}

// isPermalink reports whether n is only a sign that links to its own place, at
// either end of a line. Within a line it stays, as leaving it out would join
// words that were screened apart.
func (b *builder) isPermalink(n, parent *page.Node) bool {
	const longestSign = 8
	if n.Tag != "a" || !strings.Contains(n.Attr("href"), "#") {
		return false
	}
	switch shape.Label(n, longestSign) {
	case "¶", "#", "§", "🔗", "⚓", "∞", "↩", "↩︎", "↑", "^":
		return b.line.isEmpty() || shape.IsBlock(parent) && endsWith(parent, n)
	}
	return false
}

func endsWith(parent, last *page.Node) bool {
	const reach = 4
	for _, child := range slices.Backward(parent.Children[max(len(parent.Children)-reach, 0):]) {
		if child == last || shape.Find(child, shape.IsText) != nil {
			return child == last
		}
	}
	return false
}

// isHarmless reports whether address is relative or has one of the schemes.
func isHarmless(address string, schemes ...string) bool {
	end := strings.IndexAny(address, ":/?#")
	if end < 0 || address[end] != ':' {
		return strings.TrimSpace(address) != ""
	}
	for _, scheme := range schemes {
		if strings.EqualFold(address[:end], scheme) {
			return true
		}
	}
	return false
}

// isEmoji reports whether the text of an image is one emoji, which sites draw as a picture of itself.
func isEmoji(alt string) bool {
	const longest, joiner = 32, '\u200d'
	first, _ := utf8.DecodeRuneInString(alt)
	return len(alt) <= longest && alt != "" && unicode.Is(unicode.So, first) && !strings.ContainsFunc(alt, func(r rune) bool {
		isPictograph := r >= '\u2600' && r <= '\u27bf' || r >= '\U0001f300' && r <= '\U0001faff'
		return !isPictograph && r != joiner && r != '\ufe0f'
	})
}

// addImage names an image in a link to it, which no client fetches by itself.
func (b *builder) addImage(n *page.Node, s scope) {
	alt, src := strings.TrimSpace(n.Attr("alt")), n.Attr("src")
	if isEmoji(alt) {
		b.line.add(alt, 0, "")
		return
	}
	if !b.options.Images {
		if isFormulaImage(n) {
			b.addPicturedFormula()
		} else if fillsCell(n, s) {
			b.addFigure("image", alt, "", s)
		}
		return
	}
	if !isHarmless(src, "http", "https") {
		src = ""
	}
	if alt == "" && src == "" {
		return
	}
	name := "image"
	if alt != "" {
		name += ": " + alt
	}
	if src == "" {
		name = "(" + name + ")"
	}
	b.line.separate(spaceGap)
	b.line.add(name, 0, src)
	b.line.separate(spaceGap)
	if shape.Find(s.parent, shape.IsText) == nil && s.link != nil && s.link.href != src && !s.link.used {
		b.line.add("link", 0, s.link.href)
		b.line.separate(spaceGap)
	}
}
