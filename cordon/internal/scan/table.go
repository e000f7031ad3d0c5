package scan

import (
	"slices"
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
	"picket/internal/secrets"
)

// longestHeading bounds the lines that are tried as a table's heading.
const longestHeading = 1024

// table is the heading of comma-separated values, or of a table in Markdown.
type table struct {
	separator byte
	kinds     []Kind // of each column, or empty
}

// findCells finds the values that only their column's heading gives away.
func (s *scanner) findCells() {
	var current table
	var cells []Span
	source := s.code.source
	for start, end := 0, 0; start < len(source); start = end + 1 {
		line, _, _ := strings.Cut(source[start:], "\n")
		end = start + len(line)
		if current.kinds != nil {
			if cells = splitCells(cells[:0], source[:end], start, current.separator); len(cells) == len(current.kinds) {
				s.addCells(cells, current.kinds)
				continue
			}
		}
		current = s.readHeading(strings.TrimPrefix(line, "\ufeff"))
	}
}

var headingBytes = ascii.NewSet(ascii.Alnums + " _-#*\"\r,;|\t")

// readHeading returns the table that line starts, if it names a personal column.
func (s *scanner) readHeading(line string) table {
	if len(line) > longestHeading || !ascii.All(line, func(c byte) bool { return headingBytes[c] }) {
		return table{}
	}
	first := strings.IndexAny(line, ",;|\t")
	// Sentences have a space after each comma, and lines of code end with a separator.
	isOpenEnded := strings.TrimRight(line, ",;\r") != strings.TrimRight(line, "\r")
	if first < 0 || ascii.IsBlank(line[0]) || strings.Contains(line, ", ") || isOpenEnded {
		return table{}
	}
	found, isPersonal := table{separator: line[first]}, false
	for _, cell := range splitCells(nil, line, 0, found.separator) {
		kind := s.columnKind(slices.Collect(partsOf(line[cell.Start:cell.End])))
		found.kinds, isPersonal = append(found.kinds, kind), isPersonal || kind != ""
	}
	if !isPersonal {
		return table{}
	}
	return found
}

func (s *scanner) columnKind(heading []string) Kind {
	for len(heading) > 1 && s.lexicon.Lookup(heading[len(heading)-1]).Has(lexicon.Filler) {
		heading = heading[:len(heading)-1]
	}
	if len(heading) == 0 || len(heading) > 3 {
		return ""
	}
	noun, owner := strings.ToLower(heading[len(heading)-1]), heading[max(0, len(heading)-2)]
	switch noun {
	case "phone", "telephone", "tel", "mobile", "cell", "fax":
		return Phone
	case "ssn":
		return SSN
	case "passport":
		return NationalID
	case "mrn":
		return Record
	case "password":
		return Kind(secrets.Generic)
	case "surname", "firstname", "lastname", "fullname":
		return Person
	case "name":
		if isPersonalOwner(owner, s.lexicon.Lookup(owner)) {
			return Person
		}
	}
	return ""
}

// splitCells appends the cells of the line text[start:], without their padding and quotes.
func splitCells(cells []Span, text string, start int, separator byte) []Span {
	isPadding := func(c byte) bool { return ascii.OneOf(c, " \"\r") }
	quoted := false
	for i := start; i <= len(text); i++ {
		if i < len(text) && (quoted || text[i] != separator) {
			quoted = quoted != (text[i] == '"')
			continue
		}
		first := ascii.Skip(text[:i], start, isPadding)
		cells = append(cells, Span{Start: first, End: max(first, ascii.SkipBack(text, i, isPadding))})
		start = i + 1
	}
	return cells
}

func (s *scanner) addCells(cells []Span, kinds []Kind) {
	for i, cell := range cells {
		if cell.Kind = kinds[i]; cell.Kind != "" && fitsColumn(s.text[cell.Start:cell.End], cell.Kind) {
			s.add(cell)
		}
	}
}

// fitsColumn leaves out rules, empty cells, and cells in which something was already found.
func fitsColumn(value string, kind Kind) bool {
	switch strings.ToLower(strings.Trim(value, "-:*= ")) {
	case "", "null", "none", "n/a", "unknown", "yes", "no", "true", "false":
		return false
	}
	digits := ascii.Count(value, ascii.IsDigit)
	switch {
	case strings.IndexByte(value, masked) >= 0:
		return false
	case kind == Person:
		return digits == 0 && len(value) <= longestWord && strings.Count(value, " ") < longestName
	case kind == Kind(secrets.Generic):
		return !strings.Contains(value, " ")
	}
	return digits >= 6 && ascii.Count(value, ascii.IsLower) == 0
}
