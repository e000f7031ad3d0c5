package blocks

import (
	"slices"
	"strings"
	"unicode"

	"picket/extract/internal/shape"
)

// addListing adds a table of lines of code as code. Another row, such as a reviewer's comment, stands between two blocks of it.
func (b *builder) addListing(table shape.Table, s scope) {
	isDiff := slices.ContainsFunc(table.Rows, func(row shape.Row) bool {
		return slices.ContainsFunc(row.ListingLines(), func(line shape.ListingLine) bool { return line.Sign != "" })
	})
	language := s.language
	if isDiff {
		language = "diff"
	}
	var code strings.Builder
	flush := func() {
		if text := withoutLeadingBlankLines(strings.TrimRightFunc(code.String(), unicode.IsSpace)); text != "" {
			b.add(Block{Kind: Code, Line: Line{Text: text}, Language: language})
		}
		code.Reset()
	}
	for _, row := range table.Rows {
		lines, previous := row.ListingLines(), ""
		if len(lines) == 0 {
			flush()
			for _, cell := range row.Cells {
				b.visit(cell, s)
			}
			b.endParagraph()
		}
		for i, line := range lines {
			var text codeText
			text.addChildren(line.Code)
			if line.Sign == "" && isDiff {
				line.Sign = " "
			}
			// Side by side, an unchanged line is drawn twice, and one that is added or removed has a gap beside it.
			drawn := strings.TrimRightFunc(line.Sign+strings.Trim(string(text.bytes), "\n"), unicode.IsSpace)
			if len(lines) == 1 || i == 0 && (drawn != "" || lines[1].Sign == "") || i == 1 && drawn != previous && drawn != "" {
				code.WriteString(drawn + "\n")
			}
			previous = drawn
		}
	}
	flush()
}
