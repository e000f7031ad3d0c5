package static

import (
	"cmp"
	"strconv"
	"strings"

	"picket/internal/page"
	"picket/internal/static/css"
	"picket/internal/static/dom"
	"picket/internal/static/layout"
	"picket/internal/static/style"
)

// The default size of a frame, a canvas or a video, in pixels.
const (
	embeddedWidth  = 300
	embeddedHeight = 150
)

// bodyMargin is the default margin of a frame's body, in pixels.
const bodyMargin = 8

// maxFrameDepth bounds frames inside frames.
const maxFrameDepth = 4

// replaced fills in an element that does not draw its children, and reports whether e is one.
func (b *builder) replaced(e *dom.Element, styles style.Styles, box *layout.Box, in place) bool {
	fallback := in.hidden(page.NotRendered)
	switch e.Tag {
	case "br":
		box.Kind = layout.Break
		return true
	case "img":
		const brokenImage = 16
		address := cmp.Or(e.Attr("src"), e.Attr("srcset"))
		box.Kind, box.Paints = layout.Replaced, address != "" && b.options.loads(address)
		width, height := float64(brokenImage), float64(brokenImage)
		if in.sight == page.Seen && (!e.Has("width") || !e.Has("height")) {
			width, height = embeddedSize(address, brokenImage)
		}
		box.Width, box.Height = float32(number(e, "width", width)), float32(number(e, "height", height))
		return true
	case "noscript", "noembed", "noframes":
		if e.Tag == "noscript" && b.scriptsOff {
			return false
		}
		words := wordsOf(e.Text())
		if b.text(words, fallback); e.Tag == "noscript" {
			b.noscriptBytes += len(words)
			b.noscriptStyles = b.noscriptStyles || strings.Contains(e.Text(), "<style")
		}
		return true
	case "iframe":
		b.frame(e, box, in)
	case "canvas", "video", "audio", "embed", "object", "meter", "progress":
		box.Kind, box.Width, box.Height = layout.Replaced, embeddedWidth, embeddedHeight
		box.Paints = css.Among("audio meter progress", e.Tag) || e.Has("controls") || e.Tag != "canvas" && b.options.FetchSheet != nil ||
			style.IsData(cmp.Or(e.Attr("src"), e.Attr("poster"), e.Attr("data")))
		if e.Tag == "object" {
			fallback = in.hidden(page.Undecided) // it is drawn if the object fails to load
		}
		b.children(e, fallback)
	case "input", "textarea", "select":
		b.field(e, styles, box, in)
	case "marquee", "ruby", "frameset", "fencedframe", "selectedcontent", "geolocation":
		b.needsBrowser, box.Doubtful = true, box.Doubtful || e.Tag != "ruby"
		return false
	default:
		return false
	}
	b.needsBrowser = b.needsBrowser || in.sight == page.Seen
	return true
}

func number(e *dom.Element, attribute string, fallback float64) float64 {
	if value, err := strconv.ParseUint(strings.TrimSpace(e.Attr(attribute)), 10, 16); err == nil {
		return float64(value)
	}
	return fallback
}

func (b *builder) frame(e *dom.Element, box *layout.Box, in place) {
	box.Kind, box.Width, box.Height = layout.Frame, embeddedWidth, embeddedHeight
	box.Rigid = css.Among("no off noscroll", css.Lower(e.Attr("scrolling")))
	b.text(wordsOf(e.Text()), in.hidden(page.NotRendered))
	source, inline := e.Lookup("srcdoc")
	if !inline || in.sight != page.Seen || b.depth == maxFrameDepth {
		b.text(wordsOf(source), in.hidden(page.Undecided))
		if address := e.Attr("src"); in.sight == page.Seen && address != "" && address != "about:blank" {
			b.missingFrames++
			box.Paints = b.options.loads(address)
		}
		return
	}
	window := css.Window{Width: embeddedWidth, Height: embeddedHeight, Estimated: true}
	if in.style.Width.Set {
		window.Width = in.style.Width.Of(page.WindowWidth)
	}
	if in.style.Height.Set {
		window.Height = in.style.Height.Of(page.WindowHeight)
	}
	// A srcdoc document is never in quirks mode.
	root, rootBox, err := b.document("<!doctype html>"+source, b.base, window, b.depth+1)
	if err != nil {
		b.err = err
		return
	}
	b.openNodes = append(b.openNodes, root)
	if rootBox != nil {
		box.Doubtful = box.Doubtful || in.style.Hidden || in.style.DarkScheme || e.Has("csp") ||
			max(number(e, "marginwidth", 0), number(e, "marginheight", 0)) > bodyMargin
		b.openBoxes = append(b.openBoxes, rootBox)
	}
}
