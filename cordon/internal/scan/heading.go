package scan

import (
	"slices"
	"strings"
	"unicode/utf8"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
	"picket/internal/secrets"
)

// Longer lines and cells are prose or data.
const (
	longestHeading     = 8 << 10
	longestHeadingCell = 100
	mostTitleWords     = 4 // that can name a kind of column
)

const separators = ",;\t|"

// column is what a heading says of the cells below it.
type column int

const (
	otherColumn column = iota
	nameColumn
	phoneColumn
	ssnColumn
	passportColumn
	recordColumn
	passwordColumn
	keyColumn
)

// heading is the first row of separated values, or of a table in Markdown.
type heading struct {
	start, end int
	separator  byte
	columns    []column
	// mayBeTitle is set if cells are empty, as a spreadsheet pads the title above a table.
	mayBeTitle bool
}

func (s *scanner) isHeading(text string, start int) bool {
	_, found := s.readHeading(text, start)
	return found
}

// readHeading reads the line at start, if it names a personal column.
func (s *scanner) readHeading(text string, start int) (h heading, found bool) {
	h = heading{start: start, end: lineEnd(text, start)}
	line := text[start:h.end]
	if len(line) > longestHeading || !s.mayBeHeading(line, start <= len("\ufeff")) {
		return h, false
	}
	for _, separator := range []byte(separators) {
		if h.separator == 0 || strings.Count(line, string(separator)) > strings.Count(line, string(h.separator)) {
			h.separator = separator
		}
	}
	row := newRowReader(text[:h.end], start, h.separator)
	if !row.next() {
		return h, false
	}
	bareName, listsPeople, isSpaced := -1, false, strings.Contains(line, ", ")
	for i, cell := range row.cells {
		title := text[cell.Start:cell.End]
		if isProse := isSpaced && isClause(title); isProse || strings.Count(title, "(") != strings.Count(title, ")") {
			return h, false
		}
		kind := s.columnOf(title)
		h.columns, h.mayBeTitle = append(h.columns, kind), h.mayBeTitle || title == ""
		listsPeople = listsPeople || numberKinds[kind] != "" || strings.HasSuffix(strings.ToLower(title), "mail")
		if strings.EqualFold(strings.Trim(title, "+-#* "), "name") {
			bareName = i
		}
	}
	// Products and files have a "name" too, but no phone.
	if bareName >= 0 && listsPeople {
		h.columns[bareName] = nameColumn
	}
	// A program's lists of arguments and imports are indented. A line of a diff has just one space before it.
	isIndented := line[0] == '\t' || strings.HasPrefix(line, "  ")
	isCode := isStatement(line) && !strings.HasSuffix(strings.TrimSpace(line), ";") || isIndented && s.code.inProgram(start)
	return h, !isCode && slices.ContainsFunc(h.columns, func(c column) bool { return c != otherColumn })
}

// mayBeHeading spares nearly all lines the parser. A table of one column counts only as the whole text.
func (s *scanner) mayBeHeading(line string, isFirst bool) bool {
	if !isFirst && !strings.ContainsAny(strings.Trim(line, separators+" \r\n"), separators) || strings.ContainsAny(line, "@={}") {
		return false
	}
	isPersonal := false
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\n' || r < utf8.RuneSelf && isSeparator[r] }) {
		if len(cell) > longestHeadingCell {
			return false
		}
		isPersonal = isPersonal || s.columnOf(cell) != otherColumn
	}
	return isPersonal
}

var isSeparator = ascii.NewSet(separators)

// isClause matches a part of a sentence: "and phone", "your password", or more words than a title has.
func isClause(title string) bool {
	first, _, more := strings.Cut(title, " ")
	return strings.Count(title, " ") > mostTitleWords || strings.Contains(title, "`") || more && slices.Contains([]string{"and", "or", "a", "the", "your", "my"}, first)
}

func (s *scanner) columnOf(title string) column {
	title, _, _ = strings.Cut(title, "(")
	if strings.Count(strings.TrimSpace(title), " ") > mostTitleWords {
		return otherColumn
	}
	var buffer [2 * mostTitleWords]string
	words := slices.AppendSeq(buffer[:0], partsOf(title))
	for len(words) > 1 && (s.lexicon.Lookup(words[len(words)-1]).Has(lexicon.Filler) || strings.EqualFold(words[len(words)-1], "value")) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || len(words) > mostTitleWords {
		return otherColumn
	}
	noun, owner := strings.ToLower(words[len(words)-1]), words[max(0, len(words)-2)]
	switch name := strings.Trim(title, " \r\"'*:"); {
	case nounColumns[noun] != otherColumn:
		return nounColumns[noun]
	case noun == "name" && isPersonalOwner(owner, s.lexicon.Lookup(owner)):
		return nameColumn
	case secrets.NamesPassword(name):
		return passwordColumn
	case secrets.NamesKey(name):
		return keyColumn
	case strings.EqualFold(name, "téléphone"), strings.EqualFold(name, "teléfono"):
		return phoneColumn
	}
	return otherColumn
}

var nounColumns = map[string]column{
	"phone": phoneColumn, "telephone": phoneColumn, "tel": phoneColumn, "mobile": phoneColumn, "cell": phoneColumn, "fax": phoneColumn,
	"phonenumber": phoneColumn, "cellphone": phoneColumn, "msisdn": phoneColumn, "whatsapp": phoneColumn, "telefon": phoneColumn,
	"telefonnummer": phoneColumn, "telefono": phoneColumn, "telefone": phoneColumn, "telefoon": phoneColumn,
	"surname": nameColumn, "forename": nameColumn, "firstname": nameColumn, "lastname": nameColumn, "fullname": nameColumn,
	"vorname": nameColumn, "nachname": nameColumn,
	"ssn": ssnColumn, "passport": passportColumn, "mrn": recordColumn, "pwd": passwordColumn, "pw": passwordColumn,
}
