package secrets

import (
	"encoding/base64"
	"strings"

	"picket/internal/ascii"
)

// urlPassword matches the password in the authority that begins at start.
func urlPassword(text string, start int) (Span, bool) {
	inAuthority := func(c byte) bool { return c > ' ' && !ascii.OneOf(c, "/\"`<>\\") }
	authority := text[start:ascii.Skip(text, start, inAuthority)]
	at := strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority, ':')
	if colon < 0 || at <= colon+1 || strings.ContainsAny(authority[:colon], "?#,[") {
		return Span{}, false
	}
	password := authority[colon+1 : at]
	afterPort := ascii.Skip(password, 0, ascii.IsDigit)
	isPortAndQuery := afterPort > 0 && ascii.At(password, afterPort) == '?'
	isSample := strings.HasPrefix(authority, "user:pass@") || strings.HasPrefix(authority, "user:password@") ||
		strings.HasPrefix(authority, "username:password@")
	if isReference(password) || isPortAndQuery || isSample {
		return Span{}, false
	}
	return Span{start + colon + 1, start + at, URLPassword}, true
}

// mayBeKeyword is true of every word that afterKeyword acts on, and of few others.
func mayBeKeyword(word string) bool {
	switch len(word) {
	case len("BY"), len("key"), len("token"), len("secret"), len("password"), len("passphrase"):
		if keywordInitials[word[0]] {
			return true
		}
	}
	return word[0] == '-'
}

var keywordInitials = ascii.NewSet("BbETtPpks")

// afterKeyword matches a credential that follows the word text[start:end] and a space.
func afterKeyword(text string, start, end int) (Span, bool) {
	switch word := text[start:end]; word {
	case "Bearer", "bearer", "Token":
		value := bareValue(text, end+1, func(c byte) bool { return isBase64(c) || c == '.' || c == '~' })
		return value.spanIf(text, looksGenerated(value.text))
	case "Basic":
		value := bareValue(text, end+1, isBase64)
		pair, err := base64.StdEncoding.DecodeString(value.text)
		printable := func(c byte) bool { return c >= ' ' && c <= '~' }
		return value.spanIf(text, err == nil && strings.Contains(string(pair), ":") && ascii.All(string(pair), printable))
	case "-u", "--user":
		return userFlagPassword(text, end+1)
	case "ENV":
		return dockerfileSetting(text, end+1)
	case "BY":
		value := readValue(text, end+1)
		return value.spanIf(text, strings.HasSuffix(text[:start], "IDENTIFIED ") && value.quoted() && !isReference(value.text))
	case "password", "Password", "PASSWORD":
		if span, ok := barePassword(text, word, end+1); ok {
			return span, true
		}
		return statedSecret(text, word, end+1)
	case "passphrase", "passcode", "PIN", "key", "token", "secret":
		return statedSecret(text, word, end+1)
	}
	if strings.HasPrefix(text[start:end], "--") && labelOf(text[start:end]) != noLabel {
		value := readValue(text, end+1)
		return value.spanIf(text, !isReference(value.text) && hasMixedClasses(value.text) && value.text[0] != '-')
	}
	return Span{}, false
}

// dockerfileSetting matches the value of "ENV NAME value", from the name.
func dockerfileSetting(text string, start int) (Span, bool) {
	nameEnd := ascii.Skip(text, start, isWordByte)
	if ascii.At(text, nameEnd) != ' ' || labelOf(text[start:nameEnd]) == noLabel {
		return Span{}, false
	}
	value := readValue(text, nameEnd+1)
	return value.spanIf(text, hasMixedClasses(value.text) && !isReference(value.text))
}

// barePassword matches a password that only a space parts from its keyword, as in SQL and .netrc.
func barePassword(text, keyword string, start int) (Span, bool) {
	value := readValue(text, start)
	isSQL := keyword == "PASSWORD" && value.quote == "'" && !isSelfNaming(value.text)
	return value.spanIf(text, (isSQL || looksChosen(value.text) && !isExpression(value.text)) && !isReference(value.text))
}

// userFlagPassword matches the second half of curl's "-u name:password".
func userFlagPassword(text string, start int) (Span, bool) {
	value := readValue(text, start)
	name, password, found := strings.Cut(value.text, ":")
	if !found || strings.ContainsAny(name, "% $") {
		return Span{}, false
	}
	// Containers take "-u 1000:1000" and "-u app:app", which hold no password.
	if password == name || ascii.All(password, ascii.IsDigit) || isReference(password) || password[0] == '/' {
		return Span{}, false
	}
	return Span{value.start + len(name) + len(":"), value.end(text), Generic}, true
}

// statedSecret matches the end of a sentence such as "my password is hunter2".
func statedSecret(text, noun string, start int) (Span, bool) {
	for _, verb := range [...]string{"is: ", "is ", "was ", "to "} {
		if !strings.HasPrefix(text[start:], verb) {
			continue
		}
		value := readValue(text, start+len(verb))
		if isReference(value.text) || isExpression(value.text) {
			return Span{}, false
		}
		if noun == "PIN" || labelOf(noun) == passwordLabel {
			return value.spanIf(text, len(value.text) >= 4 && (value.quoted() || strings.ContainsAny(value.text, "0123456789@#$%")))
		}
		return value.spanIf(text, len(value.text) >= 16 && looksGenerated(value.text))
	}
	return Span{}, false
}
