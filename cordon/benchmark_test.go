package cordon_test

import (
	"strings"
	"testing"

	"picket/cordon"
)

const ordinaryText = `The council met on Tuesday to discuss the new library, which has cost 4.2 million so far and is 18 months late.
Residents who came to the meeting wanted to know why the roof had been replaced twice, and whether the reading room would
open before the winter. Maria Okafor, who chairs the committee, said that the builders had found water under the old
foundations. "Nobody could have known," she told the room. A full report is due in March 2027, and anyone with questions
can write to library@town.example before then. In other business, members voted 7 to 2 to keep the Saturday market where
it is, and agreed that the playground beside the river needs a higher fence. The next meeting starts at 19:30.

`

const logLine = `203.0.113.7 - - [10/Oct/2026:13:55:36 +0000] "GET /items/4711?page=2 HTTP/1.1" 200 2326 "https://example.com/" ` +
	`"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36"` + "\n"

func benchmark(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := cordon.Redact(text, 0); err != nil {
			b.Fatal(err)
		}
	}
}

func repeated(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) }

func BenchmarkRedact(b *testing.B) {
	b.Run("paragraph", func(b *testing.B) { benchmark(b, ordinaryText) })
	b.Run("megabyte", func(b *testing.B) { benchmark(b, repeated(ordinaryText, 1<<20)) })
	b.Run("access log", func(b *testing.B) { benchmark(b, repeated(logLine, 1<<20)) })
	b.Run("dense", func(b *testing.B) { benchmark(b, repeated(unmarked(strings.Join(markedCases(b), "\n")), 1<<20)) })
}

// BenchmarkHostile repeats each finder's trigger. Time is linear if a text's two sizes run at one speed.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"a", "1", " ", "é", "1 ", "1.", "1:", "1-", "a@", "a.", "[", "[A_1]", "A ", "Ann ", "Xq Zy ", "1 Ann ", "1 Elm St ", "de ", `\u00e9`,
		"sk-", "eyJ", "eyJaaaaaaaaa.", "a://", "a://b:", "token=", `token="`, "token=a,", "token ", "-----BEGIN PRIVATE KEY", "Basic ", "x/*", " /* Ann Lee", "市1",
		"value=", "mysql -p", "password=a&", "a,phone\n", "a,phone\n\"1\n", "a,phone\n1,2\n\n", `"""`, "token(",
	} {
		b.Run(unit+"/small", func(b *testing.B) { benchmark(b, repeated(unit, 1<<15)) })
		b.Run(unit+"/large", func(b *testing.B) { benchmark(b, repeated(unit, 1<<18)) })
	}
}
