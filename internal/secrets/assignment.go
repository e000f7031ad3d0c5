package secrets

import (
	"strings"

	"picket/internal/ascii"
)

// label is what a name says about the value given to it.
type label int

const (
	noLabel       label = iota
	keyLabel            // a generated value is secret; a word is probably a parser's token or a map's key
	passwordLabel       // any literal is secret
)

var (
	passwordEndings = []string{"password", "passwd", "passphrase", "passcode", "passwort", "clientsecret", "dbpass"}
	keyEndings      = []string{
		"secret", "token", "credential", "credentials", "authorization", "sessionid", "cookie", "amzsignature", "secretkeybase",
		"apikey", "accesskey", "secretkey", "privatekey", "accountkey", "authkey", "appkey", "masterkey",
		"signingkey", "encryptionkey", "licensekey", "subscriptionkey", "sessionkey", "sharedkey",
	}
)

// labelOf reads a name in any of the usual cases: DB_PASSWORD, apiKey, x-auth-token.
func labelOf(name string) label {
	var buffer [16]byte
	first := len(buffer)
	for i := len(name) - 1; i >= 0 && first > 0; i-- {
		if ascii.IsLetter(name[i]) {
			first--
			buffer[first] = name[i] | 0x20
		}
	}
	letters := string(buffer[first:])
	for _, ending := range passwordEndings {
		if strings.HasSuffix(letters, ending) {
			return passwordLabel
		}
	}
	// Cursors in paged APIs are called tokens, and open nothing.
	if strings.HasSuffix(letters, "pagetoken") || strings.HasSuffix(letters, "nexttoken") {
		return noLabel
	}
	for _, ending := range keyEndings {
		if strings.HasSuffix(letters, ending) {
			return keyLabel
		}
	}
	switch name[strings.LastIndexAny(name, "_-")+1:] {
	case "PASS", "Pwd", "pwd", "pass", "PW", "auth", "AUTH", "sig":
		return keyLabel
	case "KEY", "PWD":
		if len(name) > len("KEY") && !strings.Contains(name, "PUBLIC") {
			return keyLabel
		}
	}
	return noLabel
}

// labelAt reads the name text[start:end], with the word before it where that says more.
func labelAt(text string, start, end int) label {
	name := text[start:end]
	switch {
	case strings.EqualFold(name, "value"):
		return labelOfPair(text[max(0, start-longestValue):start])
	case strings.EqualFold(name, "key") && ascii.At(text, start-1) == ' ':
		return labelOf(text[max(0, start-len("subscription ")):end]) // "API key:"
	}
	return labelOf(name)
}

// labelOfPair reads the end of text as the first half of "name: DB_PASSWORD, value: ...".
func labelOfPair(text string) label {
	isGap := func(c byte) bool { return !isWordByte(c) }
	end := ascii.SkipBack(text, len(text), isGap)
	start := ascii.SkipBack(text, end, func(c byte) bool { return isWordByte(c) || c == '.' })
	field := strings.ToLower(text[:ascii.SkipBack(text, start, isGap)])
	if strings.HasSuffix(field, "name") || strings.HasSuffix(field, "key") {
		return labelOf(text[start:end])
	}
	return noLabel
}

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
	value := readValue(text, valueStart)
	if isReference(value.text) || isSelfNaming(value.text) {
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
		return Span{}, false
	case hasMixedClasses(value.text):
		return value.spanIf(text, true)
	}
	// A plain word is a password in a settings file, and a variable in code.
	rest := ascii.Skip(text, value.start+len(value.text), ascii.IsBlank)
	endsLine := rest == len(text) || text[rest] == '\n' || text[rest] == '\r' || operator == ":" && strings.HasPrefix(text[rest:], "# ")
	isSetting := operator == ":" || start == 0 || text[start-1] == '\n'
	return value.spanIf(text, endsLine && isSetting && len(value.text) >= 5)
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
		return len(literal) >= 3 && !isMessage
	}
	return !strings.Contains(literal, " ") && (looksGenerated(literal) || len(literal) >= 6 && hasMixedClasses(literal))
}
