package secrets

import (
	"strings"

	"picket/internal/ascii"
)

// assignment matches the value given to the name text[start:end], in the
// syntax of most languages, configuration files, headers and query strings.
func assignment(text string, start, end int) (Span, bool) {
	operator, valueStart := readOperator(text, end)
	if operator == "" {
		return Span{}, false
	}
	name := text[start:end]
	label := labelAt(text, start, end)
	if label == noLabel || operator == ">" && ascii.At(text, start-1) != '<' {
		return Span{}, false
	}
	value := readValue(text, pastLead(text, name, valueStart))
	if isReference(value.text) || isSelfNaming(value.text) || isVersion(value.text) || isLocation(label, value.text) {
		return Span{}, false
	}
	tight := valueStart == end+1 && operator != ":"
	if value.quoted() {
		return value.spanIf(text, isSecretLiteral(label, value.text))
	}
	if isExpression(value.text) || operator == ":=" {
		return Span{}, false
	}
	after := ascii.At(text, value.start+len(value.text))
	inCall := after == ',' || after == ')' || after == '}'
	switch {
	case looksGenerated(value.text):
		return value.spanIf(text, true)
	case tight && !inCall:
		shouted := ascii.Count(name, ascii.IsLower) == 0 && !strings.HasSuffix(name, "_KEY")
		return value.spanIf(text, label == passwordLabel || len(value.text) >= 6 && (shouted || hasMixedClasses(value.text)))
	case label != passwordLabel:
		return value.spanIf(text, strings.EqualFold(name, "pwd") && len(value.text) >= 6 && hasMixedClasses(value.text))
	case hasMixedClasses(value.text):
		return value.spanIf(text, true)
	}
	// A plain word is a password in a settings file, and a variable in code.
	rest := ascii.Skip(text, value.start+len(value.text), ascii.IsBlank)
	endsLine := rest == len(text) || text[rest] == '\n' || text[rest] == '\r' || operator == ":" && strings.HasPrefix(text[rest:], "# ")
	isSetting := operator == ":" || start == 0 || text[start-1] == '\n'
	return value.spanIf(text, endsLine && isSetting && len(value.text) >= 5)
}

// pastLead skips what may stand before a value: a declared type, the mark of a
// YAML block, the scheme of an authorization header, or the user of a pair.
func pastLead(text, name string, start int) int {
	end := ascii.Skip(ascii.Window(text, start, 32), start, func(c byte) bool { return c > ' ' })
	lead, rest := text[start:end], text[end:]
	switch {
	case strings.HasPrefix(rest, ` = "`), strings.HasPrefix(rest, " = '"):
		return end + len(" = ")
	case (lead == "|" || lead == "|-" || lead == ">-") && strings.HasPrefix(strings.TrimPrefix(rest, "\r"), "\n "):
		return ascii.Skip(text, end, func(c byte) bool { return c <= ' ' })
	case strings.HasSuffix(name, "uthorization") && ascii.All(lead, ascii.IsLetter) && strings.HasPrefix(rest, " ") && looksGenerated(readValue(rest, 1).text):
		return end + len(" ")
	case name == "auth" && strings.HasPrefix(lead, "(") && strings.HasSuffix(lead, ",") && ascii.OneOf(ascii.At(rest, 1), `"'`):
		return end + len(" ")
	}
	return start
}

// readOperator returns the operator that follows a name, and where its value starts.
func readOperator(text string, nameEnd int) (operator string, valueStart int) {
	i := ascii.Skip(ascii.Window(text, nameEnd, len(`\"]`)), nameEnd, func(c byte) bool {
		return c == '"' || c == '\'' || c == '\\' || c == ']' || c == '*'
	})
	i = ascii.Skip(text, i, ascii.IsBlank)
	switch c, next := ascii.At(text, i), ascii.At(text, i+1); {
	case c == ':' && next == '=', c == '=' && next == '>':
		operator = text[i : i+2]
	case (c == ':' || c == '=') && next != c, c == '>' && i == nameEnd:
		operator = text[i : i+1]
	default:
		return "", 0
	}
	i += len(operator)
	if strings.HasPrefix(text[i:], "** ") {
		i += len("**") // the end of a bold label in Markdown
	}
	return operator, ascii.Skip(text, i, ascii.IsBlank)
}

func isSecretLiteral(label label, literal string) bool {
	// In prompt("Password: ", "x") the quote closes the label, and opens nothing.
	if ascii.OneOf(literal[0], " ,);") {
		return false
	}
	if strings.Count(literal, ".") >= 3 && strings.Trim(literal, "0123456789.") == "" {
		return false // an object identifier
	}
	if label == passwordLabel {
		isMessage := strings.Contains(literal, " ") && ascii.IsUpper(literal[0]) && !hasMixedClasses(literal)
		return len(literal) >= 3 && !isMessage && !isCommand(literal)
	}
	return !strings.Contains(literal, " ") && (looksGenerated(literal) || len(literal) >= 6 && hasMixedClasses(literal))
}
