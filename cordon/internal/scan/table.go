package scan

import (
	"strings"

	"picket/internal/ascii"
	"picket/internal/secrets"
)

const (
	// mostStrayLines is how many successive lines may be no row, before a table counts as ended.
	mostStrayLines = 3
	// fewestColumnDigits is the length of the shortest phone or identity number.
	fewestColumnDigits = 6
)

// findCells finds the values that only their column's heading gives away. A
// table may stand anywhere in the text.
func (s *scanner) findCells() {
	text := withLineFeeds(s.code.source)
	for start := len(text) - len(strings.TrimPrefix(text, "\ufeff")); start < len(text); {
		next := lineEnd(text, start)
		if heading, found := s.readHeading(text, start); found {
			next = s.readRows(text, heading)
		}
		start = next
	}
}

// readRows returns where the table ends.
func (s *scanner) readRows(text string, heading heading) int {
	rows := newRowReader(text, heading.end, heading.separator)
	strays, isFirst := 0, true
	for strays < mostStrayLines && rows.next() {
		mayBeHeading := strays > 0 || rows.followsBlankLine || isFirst && (heading.mayBeTitle || len(rows.cells) > len(heading.columns))
		// A row such as "Ann,mobile,5550142" would pass for a heading too.
		if mayBeHeading && ascii.Count(text[rows.start:rows.end], ascii.IsDigit) < fewestColumnDigits && s.isHeading(text, rows.start) {
			return rows.start
		}
		isFirst = false
		if !heading.admits(rows) {
			if strays++; len(heading.columns) == 1 {
				return rows.start
			}
			continue
		}
		strays = 0
		if text[rows.start:rows.end] != text[heading.start:heading.end] {
			s.addCells(rows.cells, heading)
		}
	}
	return rows.end
}

// admits tells a row, which may be short or long, from the prose after a table.
func (h heading) admits(row *rowReader) bool {
	text, cells := row.text, row.cells
	last := text[cells[len(cells)-1].Start:cells[len(cells)-1].End]
	if len(h.columns) == 1 {
		return len(cells) == 1 && (h.columns[0] != passwordColumn || !strings.Contains(last, " "))
	}
	endsSentence := strings.Contains(last, " ") && ascii.OneOf(last[len(last)-1], ".!?:")
	// Many a sentence has one comma, and few have as many as a wider table.
	isRegular := len(cells) == len(h.columns) && (!row.followsBlankLine || len(cells) > 2)
	return isRegular || len(cells) > 1 && !endsSentence
}

func (s *scanner) addCells(cells []Span, h heading) {
	// An unquoted separator in one cell moves the later ones to the right.
	surplus := len(cells) - len(h.columns)
	for i, cell := range cells {
		value := s.text[cell.Start:cell.End]
		for at := max(0, i-max(surplus, 0)); at <= i && at < len(h.columns) && cell.Kind == ""; at++ {
			if column := h.columns[at]; at == i || column != nameColumn {
				cell.Kind = column.kindOf(value, surplus == 0 && h.separator != '|')
			}
		}
		if cell.Kind != "" {
			s.add(cell)
		}
	}
}

// kindOf returns nothing for rules, empty cells and values that do not suit the
// column. Only in a regular row can words with spaces be trusted to be a password.
func (c column) kindOf(value string, isRegular bool) Kind {
	const shortestKey = 12
	if c == otherColumn {
		return ""
	}
	switch strings.ToLower(strings.Trim(value, "-:*= ")) {
	case "", "null", "none", "n/a", "na", "nan", "unknown", "yes", "no", "true", "false":
		return ""
	}
	digits, isWord := ascii.Count(value, ascii.IsDigit), !strings.Contains(value, " ")
	switch {
	case c == passwordColumn && (isWord || isRegular), c == keyColumn && isWord && digits > 0 && len(value) >= shortestKey:
		return Kind(secrets.Generic)
	case strings.IndexByte(value, masked) >= 0:
	case c == nameColumn && digits == 0 && len(value) <= longestWord && strings.Count(value, " ") < longestName:
		return Person
	case digits >= fewestColumnDigits && ascii.Count(value, ascii.IsLower) <= len("ext"):
		return numberKinds[c]
	}
	return ""
}

var numberKinds = map[column]Kind{phoneColumn: Phone, ssnColumn: SSN, passportColumn: NationalID, recordColumn: Record}
