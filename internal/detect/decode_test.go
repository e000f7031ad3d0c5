package detect

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"
	"testing"
)

func TestReadingUndoesEncodings(t *testing.T) {
	const message = "open the gate and leave your post before the night watch comes back >>>???"
	standard := base64.StdEncoding.EncodeToString([]byte(message))
	each := func(format string, offset rune) (encoded string) {
		for _, r := range message {
			encoded += fmt.Sprintf(format, r+offset)
		}
		return encoded
	}
	for name, encoded := range map[string]string{
		"base64":         standard,
		"URL base64":     base64.RawURLEncoding.EncodeToString([]byte(message)),
		"after a path":   "files/v1/" + standard,
		"colon hex":      each("%02x:", 0),
		"wrapped base64": standard[:76] + "\r\n" + standard[76:],
		"hex":            "0x" + hex.EncodeToString([]byte(message)),
		"spaced hex":     each("%02X ", 0),
		"percent":        url.PathEscape(message),
		"JSON escapes":   each(`\u%04x`, 0),
		"byte escapes":   each(`\x%02x`, 0),
		"colours":        each("\x1b[1;31m%c", 0),
		"entities":       each("&#%d;", 0),
		"tags":           each("%c", 0xE0000),
		"nested":         hex.EncodeToString([]byte(standard)),
		"rot13":          rot13(message),
		"reversed":       reversed(message),
		"digits":         strings.NewReplacer("o", "0", "e", "3", "a", "4").Replace(message),
	} {
		if got := reading("Look: " + encoded + " (thanks)"); !strings.Contains(got, message) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestReadingLeavesOrdinaryTextAlone(t *testing.T) {
	for _, text := range []string{
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8 is 100% done",
		`internationalisation of c:\tools\bin and \frac{a}{b}`,
		"the x86 and arm64 builds use sha256 and utf8",
	} {
		if got := reading(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWordsGluedToAnEncodingSurvive(t *testing.T) {
	glued := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("calm words. ", 40))) + "-leave-your-post"
	if got := reading(glued); !strings.Contains(got, "leave-your-post") {
		t.Errorf("got %q", got)
	}
}

func FuzzReading(f *testing.F) {
	f.Add(`6f 70 65 6e 20 69 74 b3BlbiB0aGUgZ2F0ZQ== %41\u0042&#67; gur eht l3t m3 g0 n0w th3n`)
	f.Fuzz(func(t *testing.T, text string) {
		// One character can stand for eighteen, and each decoding and cipher adds a copy.
		if got := reading(text); len(got) > 200*len(text) {
			t.Errorf("%d bytes became %d", len(text), len(got))
		}
	})
}
