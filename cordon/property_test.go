package cordon_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"picket/cordon"
)

// checkRoundTrip redacts texts with one mapping, stores and reopens it, and restores them whole and in pieces.
func checkRoundTrip(t *testing.T, pieceSize int, texts ...string) {
	t.Helper()
	var mapping cordon.Mapping
	var redacted []string
	for _, text := range texts {
		result, err := mapping.Redact(text, allSets)
		if err != nil || !utf8.ValidString(result.Redacted) {
			t.Fatalf("%q became %q: %v", text, result.Redacted, err)
		}
		redacted = append(redacted, result.Redacted)
	}
	stored, err := mapping.Encode()
	if err != nil {
		t.Fatal(err)
	}
	reopened, err := cordon.ParseMapping(stored)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		if whole, pieced := mapping.Restore(redacted[i]), restoreInPieces(reopened, redacted[i], pieceSize); whole != text || pieced != text {
			t.Fatalf("%q became %q, then %q, or %q in pieces", text, redacted[i], whole, pieced)
		}
	}
}

func restoreInPieces(mapping *cordon.Mapping, text string, size int) string {
	var restored, finished, unfinished string
	for i := 0; i < len(text); i += size {
		finished, unfinished = cordon.CutUnfinished(unfinished + text[i:min(i+size, len(text))])
		restored += mapping.Restore(finished)
	}
	return restored + unfinished
}

func TestRestoringUndoesRedacting(t *testing.T) {
	troublesome := []string{
		"[EMAIL_1]", "[PERSON_2]", "[SECRET_1]", "[EMAIL_", "[", "]", "1]", "[A_0]", `\n`, `\u00e9`, `"`, "\r\n", "é", "\u0301",
		"password=", "hunter2", "https://ada:", "@acme.io", "sk-" + strings.Repeat("q7Zt", 8),
	}
	cases := marks.Split(strings.Join(markedCases(t), " "), -1)
	random := rand.New(rand.NewPCG(1, 2))
	fragment := func() string {
		part := []rune(cases[random.IntN(len(cases))])
		cut := random.IntN(len(part) + 1)
		return []string{troublesome[random.IntN(len(troublesome))], string(part), string(part[:cut]), string(part[cut:])}[random.IntN(4)]
	}
	makeUp := func() string {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(fragment())
			text.WriteString([]string{"", " ", ", ", "\n"}[random.IntN(4)])
		}
		return text.String()
	}
	for range 2000 {
		checkRoundTrip(t, 1+random.IntN(9), makeUp(), makeUp())
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, marked := range markedCases(f) {
		f.Add(unmarked(marked), "[EMAIL_1]")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		checkRoundTrip(t, 3, strings.ToValidUTF8(first, ""), strings.ToValidUTF8(second, ""))
	})
}
