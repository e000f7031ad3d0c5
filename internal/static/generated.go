package static

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/page"
	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/layout"
	"picket/internal/static/style"
)

// generated adds a ::before or ::after. Even one with no text can cover other text.
func (b *builder) generated(e *dom.Element, s *style.Computed, in place) {
	if s == nil || in.sight != page.Seen || !e.IsHTML() {
		return
	}
	in.style = s
	text, picture := generatedContent(e, s.Content)
	// One rule can repeat a long string on every element.
	if b.generatedBytes += len(text); b.generatedBytes > page.MaxTextBytes {
		b.err = page.ErrTextTooLarge
		return
	}
	node := b.nodes.New()
	node.Tag, node.Style, node.Sight = "span", s.Reading(), page.Seen
	b.enclose(node, in, func(box *layout.Box) {
		if picture {
			size := b.pictureSize(s)
			box.Kind, box.Paints, box.Width, box.Height = layout.Replaced, true, float32(size[0]), float32(size[1])
		}
		b.text(text, in)
	})
	if text == "" {
		b.openNodes = b.openNodes[:len(b.openNodes)-1]
	}
}

// pictureSize measures generated content once for each style, however many elements have it.
func (b *builder) pictureSize(s *style.Computed) [2]float64 {
	const guessedSize = 16
	size, known := b.pictureSizes[s]
	if !known {
		picture := s.Content[slices.IndexFunc(s.Content, isPicture)]
		size[0], size[1] = embeddedSize(picture.Text, guessedSize)
		b.pictureSizes[s] = size
	}
	return size
}

// generatedContent returns the words of a content property. Counters and icons are left out.
func generatedContent(e *dom.Element, content []css.Value) (text string, picture bool) {
	var words strings.Builder
	counts := false
	for _, v := range content {
		switch {
		case words.Len() > page.MaxTextBytes:
		case v.Kind == css.String:
			words.WriteString(v.Text)
		case v.Keyword() == "open-quote":
			words.WriteString("“")
		case v.Keyword() == "close-quote":
			words.WriteString("”")
		case v.Kind == css.Function && v.Text == "attr" && len(v.Args) == 1:
			words.WriteString(e.Attr(v.Args[0].Keyword()))
		case isPicture(v):
			picture = true
		case v.Kind == css.Function && strings.HasPrefix(v.Text, "counter"):
			counts = true
		}
	}
	if counts && !strings.ContainsFunc(words.String(), unicode.IsLetter) {
		return "", picture // the dot after a number
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Co, r) {
			return -1
		}
		return r
	}, words.String()), picture
}

func isPicture(v css.Value) bool {
	return v.Kind == css.URL || v.Kind == css.Function && v.Text != "attr" && !strings.HasPrefix(v.Text, "counter")
}
