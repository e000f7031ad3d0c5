package scan

import (
	"strings"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
)

// dateAt matches a date whose first number starts at start. A year alone is none.
func (s *scanner) dateAt(start int) (Span, bool) {
	first := ascii.Skip(ascii.Window(s.text, start, 5), start, ascii.IsDigit)
	if first == start || first-start == 3 || first-start > 4 {
		return Span{}, false
	}
	if end, ok := s.numericDate(start, first); ok {
		return Span{start, end, Date}, true
	}
	if !s.isBesideWord(start) && ascii.At(s.text, first) != '-' {
		return Span{}, false
	}
	return s.writtenDate(s.after(start), s.text[start:first])
}

// numericDate matches 2024-03-09, 9/3/24 and 09.03.2024.
func (s *scanner) numericDate(start, first int) (end int, ok bool) {
	separator := ascii.At(s.text, first)
	if !ascii.OneOf(separator, "-/.") {
		return 0, false
	}
	text := ascii.Window(s.text, start, len("2024-03-09T"))
	second := ascii.Skip(text, first+1, ascii.IsDigit)
	if ascii.At(text, second) != separator {
		return 0, false
	}
	end = ascii.Skip(text, second+1, ascii.IsDigit)
	a, b, c := text[start:first], text[first+1:second], text[second+1:end]
	shortYear := len(c) == 2 && (separator == '/' || separator == '-' && len(a) == 2)
	ok = isYear(a) && isDay(b) && decimal(b) <= 12 && isDay(c) ||
		(isYear(c) || shortYear) && isDay(a) && isDay(b) && min(decimal(a), decimal(b)) <= 12
	return end, ok && (s.endsCleanly(end) || ascii.At(text, end) == 'T')
}

// writtenDate matches "March 9, 2024", "9th of March", "09-Mar-24" and "March 2024".
func (s *scanner) writtenDate(first word, digits string) (Span, bool) {
	isMonth := func(w word) bool { return w.is(lexicon.Month) && (w.capitalised() || w.size() > len("march")) }
	hasDay := isDay(digits) && (first.shape == number || isOrdinal(s.spelling(first)))
	if !hasDay && !isYear(s.spelling(first)) {
		return Span{}, false
	}
	span, last := Span{first.start, first.end, Date}, first
	month := s.after(first.end)
	if s.spelling(month) == "of" {
		month = s.after(month.end)
	}
	if gap := s.gap(first, month); hasDay && isMonth(month) && (isDateGap(gap) || gap == " of ") {
		last = month
	} else if month = s.before(first.start); isMonth(month) && isDateGap(s.gap(month, first)) {
		span.Start = month.start
	} else {
		return Span{}, false
	}
	year := s.after(last.end)
	if gap := s.gap(last, year); isDateGap(gap) && (isYear(s.spelling(year)) || gap == "-" && year.shape == number) {
		last = year
	}
	span.End = last.end
	return span, true
}

func isDateGap(gap string) bool { return gap == " " || gap == ", " || gap == ". " || gap == "-" }

func isOrdinal(text string) bool {
	switch strings.ToLower(text[ascii.Skip(text, 0, ascii.IsDigit):]) {
	case "st", "nd", "rd", "th":
		return ascii.IsDigit(text[0])
	}
	return false
}

func isDay(digits string) bool {
	return len(digits) <= 2 && decimal(digits) >= 1 && decimal(digits) <= 31
}

func isYear(text string) bool {
	return len(text) == 4 && ascii.All(text, ascii.IsDigit) && text >= "1900" && text < "2100"
}

func isYearRange(text string) bool {
	return len(text) > 8 && len(text) <= len("2020 – 2021") && isYear(text[:4]) && isYear(text[len(text)-4:])
}
