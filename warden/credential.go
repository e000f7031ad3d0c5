package warden

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"picket/internal/ascii"
	"picket/internal/fold"
	"picket/internal/secrets"
)

// ErrCredentialInURL is the refusal of an address that would carry a secret out.
var ErrCredentialInURL = errors.New("the URL carries a credential, which would reach its host; " +
	"remove it, and use a keeper lease for a page that needs signing in")

// CheckURL returns ErrCredentialInURL if the URL holds a credential in a known
// format, plain or in percent, base64 or hexadecimal form. Signed links pass.
func CheckURL(url string) error {
	if carries(withoutSignature(url), 0, linkTokenFor(url)) {
		return ErrCredentialInURL
	}
	return nil
}

// carriesCredential reports whether text holds a credential in a known format, plain or encoded.
func carriesCredential(text string) bool {
	return carries(text, 0, func(string) bool { return false })
}

const (
	// shortestCredential is the length of the shortest known format.
	shortestCredential = 16
	maxEncodings       = 3
)

func carries(text string, encodings int, harmless func(jwt string) bool) bool {
	if len(text) < shortestCredential {
		return false
	}
	if plain := unescaped(text); plain != text && encodings < maxEncodings {
		return carries(plain, encodings+1, harmless)
	}
	for _, span := range secrets.Find(text) {
		if span.Kind.KnownFormat() && (span.Kind != secrets.JWT || !harmless(text[span.Start:span.End])) {
			return true
		}
	}
	if strings.Contains(text, "PRIVATE+KEY") && carries(strings.ReplaceAll(text, "+", " "), encodings, harmless) {
		return true
	}
	return encodings < maxEncodings && carries(decodedRuns(text), encodings+1, harmless)
}

// decodedRuns reads the text without its dots too, which split a long run into the labels of a host name.
func decodedRuns(text string) string {
	return strings.Join(append(fold.DecodeRuns(text), fold.DecodeRuns(strings.ReplaceAll(text, ".", ""))...), "\n")
}

// unescaped decodes percent escapes, and leaves malformed ones as they are.
func unescaped(text string) string {
	pieces := strings.Split(text, "%")
	for i := 1; i < len(pieces); i++ {
		code, _ := hex.DecodeString(ascii.Window(pieces[i], 0, 2))
		if len(code) == 1 {
			pieces[i] = string(code) + pieces[i][2:]
		} else {
			pieces[i] = "%" + pieces[i]
		}
	}
	return strings.Join(pieces, "")
}

// withoutSignature drops the parameters in which a signed link names its signer's public key id.
func withoutSignature(url string) string {
	address, query, _ := strings.Cut(url, "?")
	if !strings.Contains(strings.ToLower(query), "signature=") {
		return url
	}
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, value, _ := strings.Cut(parameter, "=")
		isKeyID := oneOf("AKIA*|ASIA*|LTAI*|GOOG*", value) && ascii.Skip(value, 0, ascii.IsAlnum) <= 64
		return isKeyID && oneOf("x-*-credential|*accesskeyid|googleaccessid", strings.ToLower(name)) && !carriesCredential(value[4:])
	})
	return address + "?" + strings.Join(parameters, "&")
}

// linkTokenFor returns the test of whether a JSON web token was made for a link
// to this site, and is not a person's session: it names the site or a resource,
// or it expires and names nobody.
func linkTokenFor(url string) func(jwt string) bool {
	return func(jwt string) bool {
		_, rest, _ := strings.Cut(jwt, ".")
		encoded, _, _ := strings.Cut(rest, ".")
		payload, _ := base64.RawURLEncoding.DecodeString(encoded)
		var claims map[string]any
		if json.Unmarshal(payload, &claims) != nil {
			return false
		}
		has := func(names string) bool {
			return slices.ContainsFunc(strings.Fields(names), func(name string) bool { return claims[name] != nil })
		}
		h, _ := parseHost(authorities(url)[0])
		site, err := publicsuffix.EffectiveTLDPlusOne(h.name)
		return err == nil && strings.Contains(string(payload), site) || has("url uri path file resource") ||
			has("exp") && !has("sub scope scp role roles email user_id uid")
	}
}
