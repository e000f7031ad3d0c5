package scan

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"picket/internal/ascii"
)

// rowReader gives the places of the cells that encoding/csv reads.
type rowReader struct {
	text      string
	separator byte
	records   *csv.Reader
	base      int // where records began to read
	// The line of records that was last looked up, and where it starts.
	line, lineStart int

	// The current row. Its cells are without their padding and quotes.
	start, end       int
	cells            []Span
	followsBlankLine bool
}

func newRowReader(text string, start int, separator byte) *rowReader {
	r := &rowReader{text: text, separator: separator, end: start}
	r.restart(text[start:], start)
	return r
}

func (r *rowReader) restart(source string, base int) {
	r.records, r.base, r.line, r.lineStart = csv.NewReader(strings.NewReader(source)), base, 1, base
	r.records.Comma, r.records.FieldsPerRecord, r.records.ReuseRecord = rune(r.separator), -1, true
	r.records.TrimLeadingSpace = r.separator != '\t' // it would trim empty cells too
}

func (r *rowReader) next() bool {
	r.start = ascii.Skip(r.text, r.end, func(c byte) bool { return c == '\n' || c == '\r' })
	r.followsBlankLine = r.start > r.end
	err := r.read()
	if err == nil || errors.Is(err, io.EOF) {
		return err == nil
	}
	// A stray quote must not swallow the rows after it, so its line is read with no quotes at all.
	r.restart(strings.ReplaceAll(r.text[r.start:lineEnd(r.text, r.start)], `"`, "'"), r.start)
	err = r.read()
	r.restart(r.text[r.end:], r.end)
	return err == nil
}

func (r *rowReader) read() error {
	record, err := r.records.Read()
	if err != nil {
		return err
	}
	r.end, r.cells = r.base+int(r.records.InputOffset()), r.cells[:0]
	for i := range record {
		line, column := r.records.FieldPos(i)
		for ; r.line < line; r.line++ {
			r.lineStart = lineEnd(r.text, r.lineStart)
		}
		start := min(r.lineStart+column-1, r.end)
		if i > 0 {
			previous := &r.cells[i-1]
			previous.End = previous.Start + max(0, strings.LastIndexByte(r.text[previous.Start:start], r.separator))
		}
		r.cells = append(r.cells, Span{Start: start, End: r.end})
	}
	for i, cell := range r.cells {
		r.cells[i] = unpadded(r.text, cell)
	}
	return nil
}

func unpadded(text string, cell Span) Span {
	isSpace := func(c byte) bool { return c <= ' ' }
	cell.Start = ascii.Skip(text[:cell.End], cell.Start, isSpace)
	cell.End = cell.Start + ascii.SkipBack(text[cell.Start:], cell.End-cell.Start, isSpace)
	if cell.End-cell.Start >= 2 && ascii.OneOf(text[cell.Start], `"'`) && text[cell.End-1] == text[cell.Start] {
		cell.Start, cell.End = cell.Start+1, cell.End-1
	}
	return cell
}

// lineEnd returns where the next line starts.
func lineEnd(text string, start int) int {
	if end := strings.IndexByte(text[start:], '\n'); end >= 0 {
		return start + end + 1
	}
	return len(text)
}

// withLineFeeds turns each lone carriage return into a line feed. No byte moves.
func withLineFeeds(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}
