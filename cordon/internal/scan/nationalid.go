package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
	"picket/internal/checksum"
)

// idFormat is a national identifier that is known without a label.
type idFormat struct {
	pattern string // as for fits
	valid   func(id string) bool
}

var idFormats = []idFormat{
	{"AA~99~99~99~A", isBritishInsuranceNumber},
	{"999~999~999", isCanadianSIN},
	{"999.999.999-99", anyID},               // Brazil: CPF
	{"756.9999.9999.99", anyID},             // Switzerland: AHV
	{"99.99.99-999.99", anyID},              // Belgium: national register
	{"99999-9999999-9", anyID},              // Pakistan: CNIC
	{"784-9999-9999999-9", anyID},           // United Arab Emirates
	{"99.999.999-X", anyID},                 // Chile: RUT
	{"999999-9999999", startsWithBirthDate}, // South Korea: resident registration
	{"999999-999X", startsWithBirthDate},    // Sweden, Denmark, Finland
	{"99999999-9999", func(id string) bool { return startsWithBirthDate(id[2:]) && checksum.Luhn(id[2:]) }}, // Sweden
	{"99999999~A", isSpanishID},
	{"A~9999999~A", isSpanishID},
	{"A9999999A", func(id string) bool { return ascii.OneOf(id[0], "STFGM") }}, // Singapore: NRIC
	{"AAAAAA99A99A999A", anyID},                                  // Italy: codice fiscale
	{"AAAA999999AAAAAAX9", anyID},                                // Mexico: CURP
	{"AAAAA9999A", func(id string) bool { return id[3] == 'P' }}, // India: PAN
	{"9999 9999 9999", isAadhaar},
	{"99999999999999999X", isChineseID},
	{"9~99~99~99~999~999~99", isFrenchInsuranceNumber},
}

// nationalID matches the identifiers whose form or check digit gives them away.
func (s *scanner) nationalID(c candidate) (Span, bool) {
	if s.inSlug(c.start) || c.label.Has(lexicon.PhoneCue) {
		return Span{}, false
	}
	for _, pattern := range [...]string{"999-99-9999", "999 99 9999"} {
		if end, ok := s.fits(c.start, pattern); ok && ascii.At(s.text, c.start-1) != '+' {
			return Span{c.start, end, SSN}, true
		}
	}
	if c.label.Has(lexicon.OtherNumber) && !c.label.Has(lexicon.IDCue) {
		return Span{}, false
	}
	if s.alnumsFrom(c.start) < shortestID {
		return Span{}, false
	}
	for _, format := range idFormats {
		end, ok := s.fits(c.start, format.pattern)
		if !ok || s.isGroupOfMore(c.start, end) {
			continue
		}
		// One bare number in ten passes a check by chance, so it needs its grouping.
		value := s.text[c.start:end]
		isBare := ascii.All(value, ascii.IsDigit) && len(value) < 15
		if !isBare && ascii.Count(value, ascii.IsLower) == 0 && format.valid(compact(value)) && !s.isBareConstant(c.start) {
			return Span{c.start, end, NationalID}, true
		}
	}
	return Span{}, false
}

// shortestID is the fewest letters and digits in any of idFormats.
const shortestID = 9

// alnumsFrom counts the letters and digits from start, over single separators, as far as shortestID.
func (s *scanner) alnumsFrom(start int) int {
	count := 0
	for i := start; count < shortestID && ascii.IsAlnum(ascii.At(s.text, i)); i++ {
		count++
		if next := ascii.At(s.text, i+1); next == ' ' || next == '-' || next == '.' {
			i++
		}
	}
	return count
}

// isGroupOfMore reports whether digits stand next to text[start:end].
func (s *scanner) isGroupOfMore(start, end int) bool {
	return ascii.At(s.text, start-1) == '+' || s.followsNumber(start) ||
		ascii.At(s.text, end) == ' ' && ascii.IsDigit(ascii.At(s.text, end+1))
}

func anyID(string) bool { return true }

func isBritishInsuranceNumber(id string) bool {
	return !strings.ContainsAny(id[:2], "DFIUV") && id[8] <= 'D'
}

func isCanadianSIN(id string) bool { return checksum.Luhn(id) && !strings.HasSuffix(id, "000") }

// startsWithBirthDate accepts the year first or last.
func startsWithBirthDate(id string) bool {
	month := decimal(id[2:4])
	return month >= 1 && month <= 12 && (decimal(id[:2]) <= 31 || decimal(id[4:6]) <= 31)
}

// isSpanishID checks a DNI, or an NIE, whose first letter stands for a digit.
func isSpanishID(id string) bool {
	number := id[:8]
	if foreigner := strings.IndexByte("XYZ", id[0]); foreigner >= 0 {
		number = "012"[foreigner:foreigner+1] + id[1:8]
	}
	return ascii.IsDigit(number[0]) && "TRWAGMYFPDXBNJZSQVHLCKE"[remainder(number, 23)] == id[8]
}

// isAadhaar leaves out rows of years, which share its grouping.
func isAadhaar(id string) bool { return id[0] >= '2' && (!isYear(id[:4]) || !isYear(id[4:8])) }

func isChineseID(id string) bool {
	sum := weightedSum(id, 7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
	return "10X98765432"[sum%11] == id[17] && isYear(id[6:10]) && startsWithBirthDate(id[8:])
}

func isFrenchInsuranceNumber(id string) bool {
	return (id[0] == '1' || id[0] == '2') && 97-remainder(id[:13], 97) == decimal(id[13:])
}
