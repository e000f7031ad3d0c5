package office

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/page"
)

// builtInFormats are those that a workbook uses without spelling them out. Dates that follow
// the reader's locale are written as in ISO 8601.
var builtInFormats = map[string]string{
	"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "5": "#,##0;(#,##0)", "6": "#,##0;(#,##0)", "7": "#,##0.00;(#,##0.00)", "8": "#,##0.00;(#,##0.00)",
	"9": "0%", "10": "0.00%", "11": "0.00E+00", "14": "yyyy-mm-dd", "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy",
	"18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "22": "yyyy-mm-dd h:mm", "31": "yyyy-mm-dd", "57": "yyyy-mm-dd",
	"37": "#,##0;(#,##0)", "38": "#,##0;(#,##0)", "39": "#,##0.00;(#,##0.00)", "40": "#,##0.00;(#,##0.00)", "43": "#,##0.00;(#,##0.00)", "44": "#,##0.00;(#,##0.00)",
	"45": "mm:ss", "46": "[h]:mm:ss", "47": "mm:ss", "48": "##0.0E+0",
}

// numberFormat is the sections of a format code: for positive numbers, negative ones, zero and text. It is nil for General.
type numberFormat []section

type section struct {
	tokens    []token
	color     string
	isDate    bool
	condition string // such as >=100
}

// token is a run of digit placeholders, a part of a date, or literal text.
type token struct {
	text string
	kind byte // '0', 'd', 'G', '@', '%', or zero for literal text
}

var formatToken = regexp.MustCompile(`(?is)"[^"]*"?|\\.|[_*].|\[[^\]]*\]|General|AM/PM|A/P|y+|m+|d+|h+|s+(?:\.0+)?|[0#?][0#?,]* *[0#?]*/[0#?\d]+|\.?[0#?][0#?,]*(?:\.[0#?]*)?,*(?:E[+-]0+)?|.`)

func parseFormat(code string) numberFormat {
	const longest = 255 // as in Excel
	if code == "" || len(code) > 4*longest {
		return nil
	}
	format := numberFormat{{}}
	for _, text := range formatToken.FindAllString(code, -1) {
		s, lower := &format[len(format)-1], strings.ToLower(text)
		t := token{text: text}
		switch first := lower[0]; {
		case text == ";":
			format = append(format, section{})
			continue
		case first == '"' || first == '\\':
			t.text = strings.TrimSuffix(text[1:], `"`)
		case first == '_' || first == '*':
			t.text = ""
		case first == '[':
			t = s.bracket(strings.Trim(text, "[]"))
		case lower == "general":
			t.kind = 'G'
		case strings.ContainsRune("ymdhs", rune(first)) || lower == "am/pm" || lower == "a/p":
			t, s.isDate = token{lower, 'd'}, true
		case strings.ContainsAny(text, "0#?"):
			t.kind = '0'
		case text == "@" || text == "%":
			t.kind = first
		}
		s.tokens = append(s.tokens, t)
	}
	return format
}

// bracket reads a currency, a length of time, a condition or a colour.
func (s *section) bracket(inside string) token {
	switch lower := strings.ToLower(inside); {
	case strings.HasPrefix(inside, "$"):
		currency, _, _ := strings.Cut(inside[1:], "-")
		return token{text: currency}
	case lower != "" && strings.Trim(lower, "hms") == "":
		s.isDate = true
		return token{"[" + lower[:1], 'd'}
	case strings.ContainsAny(inside, "<=>"):
		s.condition = strings.ReplaceAll(inside, " ", "")
	case strings.HasPrefix(lower, "color"):
		index, _ := strconv.Atoi(strings.TrimSpace(lower[len("color"):]))
		s.color = nth(numberedColors, float64(index+7))
	default:
		s.color = lower
	}
	return token{}
}

func (s section) colored(l look) look {
	if color, found := parseColor(s.color); found {
		l.color, l.isColored = color, true
	}
	return l
}

func (s section) has(kind byte) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.kind == kind })
}

// forText returns the section that text is shown by, if there is one.
func (f numberFormat) forText() (section, bool) {
	if len(f) == 0 || len(f) < 4 && !f[len(f)-1].has('@') && (len(f) > 1 || !f[0].has('G')) {
		return section{}, false
	}
	return f[min(3, len(f)-1)], true
}

// textLook applies the section for text, which hides it if it has no place for it.
func (f numberFormat) textLook(l look) look {
	s, found := f.forText()
	return s.colored(l).hiddenIf(found && !s.has('@') && !s.has('G'), page.NotRendered)
}

// aroundText adds the words that the section for text shows with it, or in its place.
func (f numberFormat) aroundText(runs []styledText, l look) []styledText {
	s, found := f.forText()
	if !found || len(runs) == 0 || s.has('G') {
		return runs
	}
	var shown []styledText
	for _, t := range s.tokens {
		if t.kind == '@' {
			shown, runs = append(shown, runs...), nil
		} else if t.text != "" {
			shown = append(shown, styledText{t.text, s.colored(l)})
		}
	}
	return append(shown, runs...)
}

// admits reports whether a value meets the section's condition, if it has one.
func (s section) admits(value float64) bool {
	bound := strings.TrimLeft(s.condition, "<=>")
	signs := strings.TrimSuffix(s.condition, bound)
	limit, _ := strconv.ParseFloat(bound, 64)
	return signs == "" || strings.Contains(signs, []string{"<", "=", ">"}[1+cmp.Compare(value, limit)])
}

func general(value float64) string {
	const digits = 15 // as Excel keeps
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	if size := math.Abs(rounded); size >= 1e21 || size < 1e-9 && size > 0 {
		return strconv.FormatFloat(rounded, 'E', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// number returns a value as the cell shows it. One whose format has fractions is shown plain.
func (f numberFormat) number(value float64, from1904 bool, l look) (string, look) {
	if len(f) > 0 && f[0].condition != "" {
		chosen := slices.IndexFunc(f, func(s section) bool { return s.admits(value) })
		if chosen < 0 {
			return general(value), l
		}
		f = f[chosen : chosen+1]
	}
	if len(f) == 0 || f[0].has('@') || math.IsNaN(value) || math.IsInf(value, 0) {
		return general(value), l
	}
	s, sign := f[0], ""
	switch {
	case value < 0 && len(f) > 1 && !f[1].has('@'):
		if s = f[1]; s.color != "" && !slices.ContainsFunc(s.tokens, func(t token) bool { return strings.ContainsAny(t.text, "-(−") }) {
			sign = "-" // only its colour says that it is negative
		}
	case value < 0:
		sign = "-"
	case value == 0 && len(f) > 2 && !f[2].has('@'):
		s = f[2]
	}
	const lastDate = 2_958_466
	if s.isDate && (value < 0 || value >= lastDate) {
		return general(value), s.colored(l)
	}
	if s.isDate {
		return s.date(value, from1904), s.colored(l)
	}
	return sign + strings.TrimSpace(s.digits(math.Abs(value))), s.colored(l)
}

func (s section) digits(value float64) string {
	if s.has('%') {
		value *= 100
	}
	pattern, texts := "", make([]string, len(s.tokens))
	var places []int
	for i, t := range s.tokens {
		switch texts[i] = t.text; t.kind {
		case 'G':
			texts[i] = general(value)
		case '0':
			pattern, places = pattern+t.text, append(places, i)
		}
	}
	// Digits fill the placeholders from the right, as in a telephone number.
	shown := formatDigits(value, pattern)
	for n, i := range slices.Backward(places) {
		cut := max(0, len(shown)-len(s.tokens[i].text))
		if n == 0 {
			cut = 0
		}
		shown, texts[i] = shown[:cut], shown[cut:]
	}
	return strings.Join(texts, "")
}

func formatDigits(value float64, pattern string) string {
	if strings.Contains(pattern, "/") {
		return general(value)
	}
	pattern, _, scientific := strings.Cut(strings.ToUpper(pattern), "E")
	for ; strings.HasSuffix(pattern, ","); pattern = pattern[:len(pattern)-1] {
		value /= 1000
	}
	wholePattern, fractionPattern, _ := strings.Cut(pattern, ".")
	if scientific {
		return strconv.FormatFloat(value, 'E', len(fractionPattern), 64)
	}
	const nudge = 1 + 1e-15 // Excel rounds a half up, as it is written in decimal
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(value*nudge, 'f', len(fractionPattern), 64), ".")
	if value >= 1e14 {
		whole, _, _ = strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
	}
	whole = strings.TrimLeft(whole, "0")
	whole = strings.Repeat("0", max(0, strings.Count(wholePattern, "0")-len(whole))) + whole
	for at := len(whole) - 3; at > 0 && strings.Contains(wholePattern, ","); at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	fraction = fraction[:max(len(strings.TrimRight(fraction, "0")), min(len(fraction), strings.Count(fractionPattern, "0")))]
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

var dateLayouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January", "mmmmm": "Jan",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "am/pm": "PM", "a/p": "PM",
}

func (s section) date(days float64, from1904 bool) string {
	const secondsPerDay, falseLeapDay, daysTo1904 = 86400, 60, 1462
	elapsed := int(math.Round(days * secondsPerDay))
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = epoch.AddDate(0, 0, daysTo1904)
	} else if days < falseLeapDay {
		epoch = epoch.AddDate(0, 0, 1)
	}
	at := time.Unix(epoch.Unix()+int64(elapsed), 0).UTC()
	parts := slices.DeleteFunc(slices.Clone(s.tokens), func(t token) bool { return t.kind != 'd' })
	hour := at.Hour()
	if slices.ContainsFunc(parts, func(t token) bool { return t.text[0] == 'a' }) {
		hour = (hour+11)%12 + 1
	}
	var shown strings.Builder
	n := -1
	for _, t := range s.tokens {
		if t.kind != 'd' {
			shown.WriteString(t.text)
			continue
		}
		n++
		isMinutes := t.text[0] == 'm' && (n > 0 && strings.Contains(parts[n-1].text, "h") || n+1 < len(parts) && parts[n+1].text[0] == 's')
		switch width := min(2, len(t.text)); {
		case t.text[0] == '[':
			fmt.Fprint(&shown, elapsed/map[byte]int{'h': 3600, 'm': 60, 's': 1}[t.text[1]])
		case t.text[0] == 'h':
			fmt.Fprintf(&shown, "%0*d", width, hour)
		case t.text[0] == 's':
			fmt.Fprintf(&shown, "%0*d", width, at.Second())
		case isMinutes:
			fmt.Fprintf(&shown, "%0*d", width, at.Minute())
		default:
			shown.WriteString(at.Format(dateLayouts[t.text]))
		}
	}
	return shown.String()
}
