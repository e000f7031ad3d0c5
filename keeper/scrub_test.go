package keeper

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"
)

var rounds = flag.Int("rounds", 30, "how many random values to scrub")

const marker = MarkerPrefix + "demo]"

// scrubbing returns a Keeper that knows one value, without a vault.
func scrubbing(value, send string) *Keeper {
	k := Open(Config{})
	k.scrubber.Store(k.scrubber.Load().with([]entry{{Secret: Secret{"demo", Binding{Send: send}}, value: NewValue(value)}}))
	return k
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func eachUnit[T byte | uint16](format string, units []T) string {
	var text strings.Builder
	for _, unit := range units {
		fmt.Fprintf(&text, format, unit)
	}
	return text.String()
}

func formsOf(value string) []string {
	inBase64 := base64.StdEncoding.EncodeToString([]byte(value))
	return []string{
		value, quoted(value), quoted(quoted(value)), strings.ReplaceAll(quoted(value), "/", `\/`), eachUnit(`\u%04x`, utf16.Encode([]rune(value))),
		url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)), eachUnit("%%%02x", []byte(value)),
		html.EscapeString(value), quoted(html.EscapeString(value)), strings.ReplaceAll(value, "_", `\_`),
		hex.EncodeToString([]byte(value)), eachUnit("%02X:", []byte(value)), eachUnit(`\x%02x`, []byte(value)),
		inBase64, url.QueryEscape(inBase64), inBase64[:9] + "\r\n" + inBase64[9:], quoted(inBase64[:9] + "\n" + inBase64[9:]),
		base64.URLEncoding.EncodeToString([]byte("a" + value + "!")), base64.RawStdEncoding.EncodeToString([]byte("Bearer: " + value)),
	}
}

func randomValue(random *rand.Rand) string {
	alphabet := []rune(`abcdefnrtuxABCXYZ0123456789abcdef-_/+=&%\"'<> .é😀`)
	value := make([]rune, 16+random.IntN(30))
	for i := range value {
		value[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(value)
}

func TestEveryFormOfAValueGoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range *rounds {
		value := planted
		if round > 0 {
			value = randomValue(random)
		}
		k := scrubbing(value, "")
		for _, form := range formsOf(value) {
			text := "Before 🙂: " + form + " :after"
			clean := k.Scrub(text)
			left := strings.Replace(clean, marker, "", 1)
			if left == clean || len(skeletonOf(left)) > len(skeletonOf("Before 🙂 after"))+12 || !strings.HasPrefix(clean, "Before 🙂: ") {
				t.Fatalf("%q in the form %q became %q", value, form, clean)
			}
			if streamed := stream(t, k, text, func() int { return 1 + random.IntN(9) }); k.Carries(streamed) || !strings.Contains(streamed, marker) {
				t.Fatalf("%q in the form %q streamed as %q", value, form, streamed)
			}
			var frame struct{ Text string }
			if err := json.Unmarshal(k.ScrubJSON([]byte(`{"text":`+quoted(text)+`}`)), &frame); err != nil || frame.Text != clean {
				t.Fatalf("%q in JSON became %q, %v", text, frame.Text, err)
			}
		}
	}
}

func stream(t *testing.T, k *Keeper, text string, size func() int) string {
	var out strings.Builder
	writer := k.ScrubbingWriter(&out)
	for text != "" {
		n := min(size(), len(text))
		_, err := writer.Write([]byte(text[:n]))
		must(t, err)
		text = text[n:]
	}
	must(t, writer.Close())
	return out.String()
}

func TestExactResults(t *testing.T) {
	for _, c := range []struct{ value, send, text, want string }{
		{"!pa55-word!", "", "a !pa55-word!!pa55-word! b", "a " + marker + marker + " b"},
		{"token-12345", "", `C:\token-12345`, `C:\` + marker},
		{"deploy:hunter2-pass", "basic", "deploy signed in with hunter2-pass", "deploy signed in with " + marker},
		{"theme=light; sid=0123456789abcdef", "cookie", "light 0123456789abcdef", "light " + marker},
		{"sid=a1b2c3d4; v=1", "cookie", "Invoice 2011 for a1b2c3d4", "Invoice 2011 for " + marker},
		{"a1b2c3d4e5; csrf=Zq81xw77; v=1", "cookie:sid", "a1b2c3d4e5 Zq81xw77 v=1", marker + " " + marker + " v=1"},
		{"postgres16", "", "PostgreSQL and postgres", "PostgreSQL and postgres"},
		{planted, "", "100% plain &amp; \\n \xff sk-planted", "100% plain &amp; \\n \xff sk-planted"},
	} {
		k := scrubbing(c.value, c.send)
		if got, streamed := k.Scrub(c.text), stream(t, k, c.text, func() int { return 1 }); got != c.want || streamed != c.want {
			t.Errorf("%q became %q, and streamed %q", c.text, got, streamed)
		}
	}
	frame := "data: {\"pin\":9081726354,\"a\":[\"90817\",\"26354\"]}\n\n"
	if got := string(scrubbing("9081726354", "").ScrubJSON([]byte(frame))); got != strings.Replace(frame, "9081726354", `"`+marker+`"`, 1) {
		t.Errorf("frame became %s", got)
	}
}

func TestAValueThatIsCutShortGoes(t *testing.T) {
	const value = "tok_9fK2mQ7xL4pZ8vB1nR6c"
	k := scrubbing(value, "")
	for start := range 4 {
		for cut := range 4 {
			if got := k.Scrub(`bad key "` + value[start:len(value)-cut] + `" given`); got != `bad key "`+marker+`" given` {
				t.Errorf("without %d and %d characters: %s", start, cut, got)
			}
		}
	}
	if right, wrong := k.Scrub(value[:21]+"!"), k.Scrub(value[:20]+"X!"); right != wrong {
		t.Errorf("a guess can be told from the next character: %q, %q", right, wrong)
	}
	if got := scrubbing("x7Kq92mZ", "").Scrub("not x7Kq92m."); strings.Contains(got, "x7K") {
		t.Errorf("the shortest value without its last character: %s", got)
	}
}

func TestAValueGoesInOtherCharacterSets(t *testing.T) {
	k := scrubbing("ñu7-Straße-é9", "")
	utf16LE := "\xf1\x00u\x007\x00-\x00S\x00t\x00r\x00a\x00\xdf\x00e\x00-\x00\xe9\x009\x00"
	for _, form := range []string{
		"\xf1u7-Stra\xdfe-\xe99", "%F1u7-Stra%DFe-%E99", `\xf1u7-Stra\xdfe-\xe99`, "\ufffdu7-Stra\ufffde-\ufffd9", "?u7-Stra?e-?9",
		"Ã±u7-StraÃŸe-Ã©9", `\u00c3\u00b1u7-Stra\u00c3\u009fe-\u00c3\u00a99`, utf16LE, base64.StdEncoding.EncodeToString([]byte(utf16LE)),
	} {
		if got := k.Scrub("was " + form); !strings.Contains(got, marker) || len(got) > len("was "+marker)+3 {
			t.Errorf("%q became %q", form, got)
		}
	}
}

func TestACommonWordStaysInOrdinaryText(t *testing.T) {
	k := open(t, t.TempDir(), "")
	word := addition("demo", Binding{AllowEnv: true})
	word.Value = NewValue("postgres")
	must(t, k.Add(t.Context(), word))
	const prose, setting = "PostgreSQL runs as postgres, from postgresql.conf", "PGPASSWORD=postgres pg://u:postgres@db"
	if text := prose + setting + " cG9zdGdyZXM="; k.Scrub(text) != text || k.Carries("https://example.com/?password=postgres") {
		t.Errorf("before any use: %s", k.Scrub(text))
	}
	_, err := k.ForChild(t.Context(), "demo")
	must(t, err)
	if got := k.Scrub(prose + " " + setting); got != prose+" "+strings.ReplaceAll(setting, "postgres", marker) {
		t.Errorf("after a use: %s", got)
	}
	if got := stream(t, k, prose, func() int { return 1 }); got != strings.Replace(prose, "postgres,", marker+",", 1) {
		t.Errorf("in its program's output: %s", got)
	}
	for value, want := range map[string]bool{
		"password": true, "PostgreSQL": true, "open sesame": true, "12345678": true, "Passwörter": true,
		"hunter2pass": false, "xkqjzvbnaa": false, "aBcDeFgHiJ": false, "correcthorsebattery": false,
	} {
		if isCommon(value) != want {
			t.Errorf("%s is common: want %t", value, want)
		}
	}
}

func TestAStreamHoldsBackOnlyWhatMayStartAValue(t *testing.T) {
	var out strings.Builder
	writer := scrubbing(planted, "").ScrubbingWriter(&out)
	for _, step := range [][2]string{
		{"data: {\"words\"}\n\n", "data: {\"words\"}\n\n"}, {"Ask: ", "Ask: "}, {"key sk-plan", "key "}, {"et\n", "sk-planet\n"},
	} {
		out.Reset()
		if _, err := writer.Write([]byte(step[0])); err != nil || out.String() != step[1] {
			t.Errorf("%q gave %q, want %q", step[0], out.String(), step[1])
		}
	}
}

func TestARemovedSecretIsStillScrubbed(t *testing.T) {
	k, home := stocked(t, Binding{})
	must(t, open(t, home, "").Remove(t.Context(), "demo"))
	if must(t, k.Refresh()); k.Scrub(planted) != marker {
		t.Error("the value was forgotten")
	}
}

func FuzzScrub(f *testing.F) {
	f.Add(`\u00`, "%2", uint8(3))
	f.Add(`\ud83d\`, "&#x", uint8(1))
	k := scrubbing(planted, "")
	f.Fuzz(func(t *testing.T, before, after string, size uint8) {
		text := before + planted + after
		frame := k.ScrubJSON([]byte(quoted(text)))
		if !json.Valid(frame) {
			t.Errorf("invalid JSON: %s", frame)
		}
		for _, clean := range []string{k.Scrub(text), string(frame), stream(t, k, text, func() int { return 1 + int(size) })} {
			if strings.Contains(clean, planted[3:17]) && !strings.Contains(before+after, "planted") {
				t.Errorf("%q became %q", text, clean)
			}
		}
		if !k.Carries(before) && stream(t, k, before, func() int { return 1 + int(size) }) != before {
			t.Errorf("%q was changed", before)
		}
	})
}

func BenchmarkScrubJSON(b *testing.B) {
	k := scrubbing(planted, "")
	frame := []byte(quoted(strings.Repeat("The ferry leaves the \"north quay\" at 09:30, and takes 40 minutes.\n", 300)))
	b.SetBytes(int64(len(frame)))
	for b.Loop() {
		k.ScrubJSON(frame)
	}
}
