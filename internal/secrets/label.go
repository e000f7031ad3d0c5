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
	passwordEndings = []string{"password", "passwd", "passphrase", "passcode", "passwort", "wachtwoord", "senha", "kennwort", "motdepasse", "clientsecret", "dbpass"}
	keyEndings      = []string{
		"secret", "token", "credential", "credentials", "authorization", "sessionid", "sessid", "keydata", "cookie", "amzsignature", "secretkeybase",
		"apikey", "accesskey", "secretkey", "privatekey", "accountkey", "authkey", "appkey", "masterkey",
		"signingkey", "encryptionkey", "licensekey", "subscriptionkey", "sessionkey", "sharedkey",
	}
)

// NamesPassword reports whether any value given to name is a secret.
func NamesPassword(name string) bool { return labelOf(name) == passwordLabel }

// NamesKey reports whether a value given to name is a secret if it looks generated.
func NamesKey(name string) bool { return labelOf(name) == keyLabel }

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
	if endsInAny(letters, passwordEndings) {
		return passwordLabel
	}
	// Cursors in paged APIs are called tokens, and open nothing.
	if strings.HasSuffix(letters, "pagetoken") || strings.HasSuffix(letters, "nexttoken") {
		return noLabel
	}
	if endsInAny(letters, keyEndings) {
		return keyLabel
	}
	switch name[strings.LastIndexAny(name, "_-")+1:] {
	case "PASS", "Pwd", "pwd", "pass", "PW", "auth", "AUTH", "sig", "sid", "psk":
		return keyLabel
	case "KEY", "PWD":
		if len(name) > len("KEY") && !strings.Contains(name, "PUBLIC") {
			return keyLabel
		}
	}
	return noLabel
}

// endsInAny compares one byte first, since it runs for every name in a text.
func endsInAny(letters string, endings []string) bool {
	for _, ending := range endings {
		if at := len(letters) - len(ending); at >= 0 && letters[at] == ending[0] && letters[at:] == ending {
			return true
		}
	}
	return false
}

// labelAt reads the name text[start:end], with the word before it where that says more.
func labelAt(text string, start, end int) label {
	name := text[start:end]
	switch {
	case strings.EqualFold(name, "value"):
		return labelOfPair(text[max(0, start-longestValue):start])
	case strings.EqualFold(name, "key") && ascii.At(text, start-1) == ' ':
		return labelOf(text[max(0, start-len("subscription ")):end]) // "API key:"
	case name == "key" && ascii.OneOf(ascii.At(text, start-1), "?&") && looksGenerated(readValue(text, min(end+len("="), len(text))).text):
		return keyLabel
	case strings.HasSuffix(text[:end], "ot de passe"), strings.HasSuffix(text[:end], "ontraseña"):
		return passwordLabel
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
