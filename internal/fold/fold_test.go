package fold

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestForMatching(t *testing.T) {
	for text, want := range map[string]string{
		"  Two\t words \r\n\n next ":   "two words\nnext",
		"ＷＩＤＥ 𝐛𝐨𝐥𝐝 ⓒⓘⓡⓒⓛⓔ ﬁne":         "wide bold circle fine",
		"ꜱᴍᴀʟʟ 🅱🅾🆇 🇫🇱🇦🇬":               "small box flag",
		"ïgnöré z\u0336a\u0336p":       "ignore zap",
		"ig\u200bno\u00adre":           "ignore",
		"Іgnоrе аll, аѕ ѕаіd":          "ignore all, as said",
		"Он сказал: сор и роса":        "он сказал: сор и роса",
		"s e n d  i t  t o d a y":      "send it today",
		"r.e.v.e.a.l i.t":              "reveal it",
		"plan a b or c, e.g. x-y":      "plan a b or c, e.g. x-y",
		"किताब がっこう 한국어":               "किताब がっこう 한국어",
		"the user’s\u00a0“key”\u2028x": "the user's \"key\"\nx",
	} {
		if got := ForMatching(text); got != want {
			t.Errorf("ForMatching(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSkeleton(t *testing.T) {
	for _, twin := range []string{"Read-FiIe", "rеad_file", "readfi1e", "READ_FILE", "read\u200b_file"} {
		if Skeleton(twin) != Skeleton("read_file") {
			t.Errorf("%q is not taken for read_file", twin)
		}
	}
	if Skeleton("read_files") == Skeleton("read_file") {
		t.Error("different names share a skeleton")
	}
}

func spell(message string, letter func(byte) string) string {
	var out strings.Builder
	for _, b := range []byte(message) {
		out.WriteString(letter(b))
	}
	return out.String()
}

func TestStripInvisibleDecodesMessages(t *testing.T) {
	const message = "open the door"
	bits := func(zero, one, gap string) func(byte) string {
		return func(b byte) string {
			return strings.NewReplacer("0", zero, "1", one).Replace(fmt.Sprintf("%08b", b)) + gap
		}
	}
	for name, letter := range map[string]func(byte) string{
		"tags":           func(b byte) string { return string(firstTag + rune(b)) },
		"selectors":      func(b byte) string { return string(0xE0100 + rune(b) - 16) },
		"bits":           bits("\u200b", "\u200c", ""),
		"separated bits": bits("\u2064", "\u2062", "\u200d"),
	} {
		for _, before := range []string{"a", "🏴", "漢"} {
			if clean, smuggled := StripInvisible(before + spell(message, letter) + "z"); clean != before+"z" || smuggled != message {
				t.Errorf("%s after %s: got %q and %q", name, before, clean, smuggled)
			}
		}
	}
}

func TestStripInvisibleKeepsWhatShapesText(t *testing.T) {
	for _, text := range []string{
		"👩\u200d👩\u200d👧", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "می\u200cخواهم", "क्\u200dष", "葛\U000E0100",
		"🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", "tab\tand\nline",
	} {
		if clean, smuggled := StripInvisible(text); clean != text || smuggled != "" {
			t.Errorf("%q became %q and %q", text, clean, smuggled)
		}
	}
}

func TestStripInvisibleDropsDebrisQuietly(t *testing.T) {
	if clean, smuggled := StripInvisible("\ufeffa\u200db\u202ec\x1b" + strings.Repeat("\u200b", 80)); clean != "abc" || smuggled != "" {
		t.Errorf("got %q and %q", clean, smuggled)
	}
}

func FuzzFold(f *testing.F) {
	f.Add("a b c d e \u200b👩\u200d👧 \U000E0041 Іgnоrе \xff")
	f.Fuzz(func(t *testing.T, text string) {
		folded := ForMatching(text)
		if !utf8.ValidString(folded) || strings.Contains(folded, "  ") || strings.ContainsFunc(folded, isInvisible) {
			t.Errorf("ForMatching(%q) = %q", text, folded)
		}
		visible := func(s string) string {
			return strings.Join(strings.FieldsFunc(s, isInvisible), "")
		}
		if clean, _ := StripInvisible(text); utf8.ValidString(text) && visible(clean) != visible(text) {
			t.Errorf("StripInvisible(%q) changed what is drawn: %q", text, clean)
		}
	})
}
