package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/extract/internal/blocks"
)

// place is where a line of text stands, which decides what is special in it.
type place uint8

const (
	inParagraph place = iota
	inHeading
	inCell
)

// emphases are the styles that wrap text, outermost first. A link wraps them all.
var emphases = [...]struct {
	style blocks.Style
	sign  string
}{{blocks.Struck, "~~"}, {blocks.Bold, "**"}, {blocks.Italic, "*"}}

// inlineWriter writes one Line.
type inlineWriter struct {
	*lineWriter
	line  blocks.Line
	place place

	open        blocks.Run // the link and the emphases that are open
	gap         byte       // the space or line break to write before the next text
	atLineStart bool
	// bracketsMatter is set if the line's own brackets could make a link or a definition.
	bracketsMatter bool
}

func (w *lineWriter) writeLine(line blocks.Line, at place) {
	inline := inlineWriter{lineWriter: w, line: line, place: at, atLineStart: true}
	inline.bracketsMatter = strings.Contains(line.Text, "](") || strings.Contains(line.Text, "]:")
	start := 0
	for _, run := range line.Runs {
		for start < run.End {
			end := run.End
			if lineEnd := strings.IndexByte(line.Text[start:end], '\n'); lineEnd >= 0 {
				end = start + lineEnd + 1
			}
			inline.writePiece(start, end, run)
			start = end
		}
	}
	inline.restyle(blocks.Run{})
}

// writePiece writes a part of a run that has no line break before its end.
func (w *inlineWriter) writePiece(start, end int, run blocks.Run) {
	var gap byte
	if last := w.line.Text[end-1]; last == ' ' || last == '\n' {
		gap = last
		end--
	}
	text := w.line.Text[start:end]
	if !w.markdown {
		run.Style, run.Href = run.Style&^(blocks.Bold|blocks.Italic|blocks.Monospace), ""
	}
	if !strings.ContainsFunc(text, isWordRune) {
		run.Style &^= (blocks.Bold | blocks.Italic) &^ w.open.Style // no emphasis opens for punctuation
	}
	w.restyle(run)
	next, _ := utf8.DecodeRuneInString(w.line.Text[end:])
	text = withScriptSign(text, run.Style, isWordRune(next))

	switch {
	case !w.markdown || run.Style&blocks.Own != 0:
		w.write(text)
	case run.Style&blocks.Monospace != 0 && (run.Href == "" || !strings.Contains(text, "]:")):
		w.writeCodeSpan(text)
	default:
		w.writeEscaped(text, end == len(w.line.Text) || gap != 0)
	}
	w.gap, w.atLineStart = gap, false
}

// restyle closes what run does not have, writes the gap, and opens what it has.
func (w *inlineWriter) restyle(run blocks.Run) {
	relinks := run.Href != w.open.Href
	kept := 0
	for !relinks && w.gap != '\n' && kept < len(emphases) && (run.Style^w.open.Style)&emphases[kept].style == 0 {
		kept++
	}
	for i := len(emphases) - 1; i >= kept; i-- {
		if w.open.Style&emphases[i].style != 0 {
			w.write(emphases[i].sign)
		}
	}
	if relinks && w.open.Href != "" {
		w.write("](")
		w.writeAddress(w.open.Href)
		w.write(")")
	}
	w.writeGap(!relinks && run.Href != "")
	if relinks && run.Href != "" {
		w.openLink()
	}
	for _, emphasis := range emphases[kept:] {
		if run.Style&emphasis.style != 0 {
			w.write(emphasis.sign)
		}
	}
	w.open = run
}

func (w *inlineWriter) writeGap(inLink bool) {
	switch {
	case w.gap == 0:
	case w.gap == ' ' || inLink || w.place == inHeading || w.place == inCell && !w.markdown:
		w.write(" ")
	case w.place == inCell:
		w.write("<br>")
	default:
		w.newLine()
		w.atLineStart = true
	}
	w.gap = 0
}

func (w *inlineWriter) openLink() {
	if last := len(w.bytes) - 1; last >= 0 && w.bytes[last] == '!' {
		w.bytes = append(w.bytes[:last], `\!`...) // or the link would be an image
	}
	w.write("[")
}

func (w *inlineWriter) writeCodeSpan(code string) {
	if w.place == inCell {
		code = strings.ReplaceAll(code, "|", `\|`)
	}
	fence := strings.Repeat("`", longestRun(code, '`')+1)
	if len(fence) > 1 {
		code = " " + code + " "
	}
	w.write(fence)
	w.write(code)
	w.write(fence)
}

// withScriptSign returns a superscript as ^2 or ^{n+1}, and a subscript as ₂ or _{n}.
func withScriptSign(text string, style blocks.Style, touchesWord bool) string {
	switch {
	case style&blocks.Subscript != 0 && strings.Trim(text, "0123456789") == "":
		return strings.Map(func(digit rune) rune { return digit - '0' + '₀' }, text)
	case style&blocks.Subscript != 0:
		return "_{" + text + "}"
	case style&blocks.Superscript == 0 || readsTheSameLowered(text):
		return text
	case touchesWord || strings.ContainsFunc(strings.TrimLeft(text, "-−"), func(r rune) bool { return !isWordRune(r) }):
		return "^{" + text + "}"
	}
	return "^" + text
}

// readsTheSameLowered reports whether raised text is an ordinal's ending, a
// bracketed reference or a sign such as ™.
func readsTheSameLowered(text string) bool {
	switch text {
	case "st", "nd", "rd", "th":
		return true
	}
	return strings.HasPrefix(text, "[") || strings.Trim(text, "™®©℠*†‡§°$€£") == ""
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
