package secrets

import (
	"strings"

	"picket/internal/ascii"
)

// longestValue bounds the work that one label can cause. A value that is
// judged secret by this much of it is then taken whole.
const longestValue = 128

// value is a literal without its quotes, or the head of a long one.
type value struct {
	text  string
	start int
	quote string
	class func(byte) bool // the bytes of a bare value
}

// readValue reads the quoted or bare value at start.
func readValue(text string, start int) value {
	for _, quote := range [...]string{`"`, `'`, "`", `\"`} {
		if strings.HasPrefix(text[start:], quote) {
			return value{start: start + len(quote), quote: quote}.read(text)
		}
	}
	return bareValue(text, start, isBareByte)
}

func bareValue(text string, start int, class func(byte) bool) value {
	return value{start: start, class: class}.read(text)
}

func isBareByte(c byte) bool { return c > ' ' && !ascii.OneOf(c, "\"'`,;&<>)}\\") }

func (v value) read(text string) value {
	v.text = text[v.start:v.end(ascii.Window(text, v.start, longestValue))]
	return v
}

func (v value) quoted() bool { return v.quote != "" }

// end returns where the value stops in text.
func (v value) end(text string) int {
	if !v.quoted() {
		end := ascii.Skip(text, v.start, v.class)
		return v.start + len(strings.TrimRight(text[v.start:end], "."))
	}
	end := v.start
	for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], v.quote) {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
		end++
	}
	return end
}

// spanIf returns the place of the whole value, if it was judged secret.
func (v value) spanIf(text string, secret bool) (Span, bool) {
	if !secret {
		return Span{}, false
	}
	end := v.end(text)
	if !v.quoted() {
		end = pastPunctuation(text, end)
	}
	return Span{v.start, end, Generic}, true
}

// pastPunctuation extends a bare value over marks that do not start another
// field, so that no tail of a password such as "ab&c;d" is left.
func pastPunctuation(text string, end int) int {
	for ascii.OneOf(ascii.At(text, end), "&;),") {
		next := ascii.Skip(text, end+1, isBareByte)
		piece := strings.TrimRight(text[end+1:next], ".")
		startsField := strings.ContainsAny(piece, "=:") || piece == "amp" || text[end] == ';' && ascii.At(text, next) == ' '
		if piece == "" || startsField || text[end] == ',' && !strings.ContainsAny(piece, "!@#$^") {
			break
		}
		end += 1 + len(piece)
	}
	return end
}

// isReference reports whether a value stands for a secret kept elsewhere, or is a colour or a keyword.
func isReference(text string) bool {
	if text == "" || strings.Trim(text, "*xX.•-_") == "" || strings.Contains(text, "${") || strings.Contains(text, "{{") {
		return true
	}
	switch text[0] {
	case '<', '{', '[', '(':
		return true
	case '$':
		return ascii.At(text, 1) == '(' || ascii.All(text[1:], isWordByte) && !looksGenerated(text) && !hasMixedClasses(text[1:])
	case '#':
		return len(text) == len("#rrggbb") && ascii.All(text[1:], ascii.IsHex)
	case '%':
		return len(text) <= len("%+v") || text[1] == '(' || strings.HasSuffix(text, "%")
	}
	switch strings.ToLower(text) {
	case "null", "nil", "none", "true", "false", "undefined", "string", "str", "bytes", "boolean", "text",
		"required", "optional", "redacted", "hidden", "yes", "no", "latest", "oauth1", "oauth2", "base64", "sha256", "sha512":
		return true
	}
	return false
}

// isSelfNaming reports whether a value is only words about secrets, as a
// variable, a form field or a sample is: "userPassword", "your-api-key".
func isSelfNaming(text string) bool {
	if strings.ContainsAny(text, "0123456789!@#") || len(text) > 64 {
		return false
	}
	lower := strings.ToLower(text)
	if strings.HasPrefix(lower, "your") {
		return true
	}
	return labelOf(text) != noLabel && (strings.Contains(lower, "passwor") || strings.Contains(lower, "token"))
}

// isExpression reports whether a bare value reads as code or as a path.
func isExpression(text string) bool {
	start := ascii.Skip(text, 0, func(c byte) bool { return ascii.OneOf(c, "*&!@") })
	end := ascii.Skip(text, start, func(c byte) bool { return ascii.IsAlnum(c) || c == '_' })
	switch ascii.At(text, end) {
	case '(', '[', '{':
		return true
	case '.', ':':
		return strings.ContainsAny(text, "([") || labelOf(text) != noLabel || !looksGenerated(text) && ascii.IsLetter(ascii.At(text, end+1))
	case '/':
		return end == 0 && !looksGenerated(text)
	}
	return false
}

// hasMixedClasses reports whether text has digits or the symbols of passwords
// in it, as few words do.
func hasMixedClasses(text string) bool {
	return len(text) >= 4 && strings.ContainsAny(text, "0123456789!@#$%^+")
}

// looksChosen reports whether text mixes letters and digits as a person's
// password does, and as a type, a standard or a hyphenated word does not.
func looksChosen(text string) bool {
	hasCases := ascii.Count(text, ascii.IsLower) > 0 && ascii.Count(text, ascii.IsDigit) > 0
	return len(text) >= 8 && hasCases && !strings.ContainsAny(text, " -_/[%:")
}

// looksGenerated reports whether text is long and irregular enough to be a machine's choice.
func looksGenerated(text string) bool {
	if len(text) < 12 {
		return false
	}
	digits, capitals := ascii.Count(text, ascii.IsDigit), ascii.Count(text, ascii.IsUpper)
	changes := classChanges(text)
	return digits >= 2 && changes >= 4 || digits >= 6 && changes >= 1 || len(text) >= 20 && changes >= 4 && capitals*3 > len(text)
}
