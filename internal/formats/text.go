package formats

import (
	"strings"
	"unicode/utf8"

	"picket/internal/page"
)

// pieceSize is the size in bytes past which lines are no longer grouped.
// Quarantine withholds a piece whole, so smaller pieces lose less.
const pieceSize = 600

var preformatted = page.Style{Display: page.Block, KeepsSpaces: true, KeepsLines: true, Monospace: true, FontSize: 13}

// listing is text that is returned as it is, cut into pieces at line ends.
type listing struct {
	text   string
	start  int // of the open piece
	end    int
	pieces []*page.Node
}

// take adds the next length bytes to the open piece.
func (l *listing) take(length int) { l.end += length }

func (l *listing) open() int { return l.end - l.start }

// cut closes the open piece.
func (l *listing) cut() {
	if l.open() > 0 && len(l.pieces) <= page.MaxNodes {
		run := page.NewText(l.text[l.start:l.end])
		l.pieces = append(l.pieces, &page.Node{Tag: "div", Style: preformatted, Children: []*page.Node{run}})
	}
	l.start = l.end
}

func (l *listing) document(language string) (*page.Document, error) {
	if l.cut(); 2*len(l.pieces) > page.MaxNodes {
		return nil, page.ErrTooManyNodes
	}
	code := &page.Node{Tag: "pre", Style: preformatted, Children: l.pieces}
	if language != "" {
		code.Attrs = []page.Attr{{Name: "data-lang", Value: language}}
	}
	return &page.Document{Root: page.NewBlock("article", code)}, nil
}

func plainLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// readText cuts text at blank lines. A paragraph of several times pieceSize,
// such as a log or a table, is also cut between its lines.
func readText(text string) (*page.Document, error) {
	l := listing{text: plainLineEnds(text)}
	afterBlank, long := false, false
	for line := range strings.Lines(l.text) {
		blank := strings.TrimSpace(line) == ""
		if !blank && (afterBlank || l.end == 0) {
			l.cut()
			long = !endsWithin(l.text[l.end:], 3*pieceSize)
		} else if !blank && long && l.open()+len(line) > pieceSize {
			l.cut()
		}
		l.take(len(line))
		afterBlank = blank
	}
	return l.document("")
}

// endsWithin reports whether the paragraph that text starts with is at most size bytes long.
func endsWithin(text string, size int) bool {
	if len(text) <= size {
		return true
	}
	for line := range strings.Lines(text[:size]) {
		if strings.TrimSpace(line) == "" && strings.HasSuffix(line, "\n") {
			return true
		}
	}
	return false
}

// readStructured cuts indented JSON or XML so that each value that holds a sentence stands alone.
func readStructured(text, language string) (*page.Document, error) {
	const sentenceSpaces, unspacedSentence = 3, 6 // the latter in letters of three bytes
	l := listing{text: text}
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		alone := strings.Count(content, " ") >= sentenceSpaces || len(content) > pieceSize/8 ||
			len(content)-utf8.RuneCountInString(content) > 2*unspacedSentence
		if alone || l.open() > pieceSize {
			l.cut()
		}
		if l.take(len(line)); alone {
			l.cut()
		}
	}
	return l.document(language)
}

// readMalformed returns a document that does not parse as the plain text that it is.
func readMalformed(text, name string) (*page.Document, error) {
	doc, err := readText(text)
	if err == nil {
		doc.Notes = append(doc.Notes, page.Note("This is not well-formed "+name+", so it is shown as plain text."))
	}
	return doc, err
}
