package extract_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"picket/extract"
)

// manual returns a page of numbered sections, each with most kinds of block.
func manual(sections int) string {
	var html strings.Builder
	html.WriteString(`<title>Loom manual</title><nav><a href="/">Home</a> <a href="/shop">Shop</a></nav><main><h1>Loom manual</h1>`)
	for i := range sections {
		fmt.Fprintf(&html, `<section><h2>Step %d<a href="#s%[1]d">¶</a></h2>
<p>Thread heddle %[1]d from the café side, 織機 first, as <a href="/warp">the <code>warp</code> page</a> shows. Keep the tension <em>even</em>.</p>
<ul><li>Check reed %[1]d.</li><li>Tie off.</li></ul>
<pre class="language-python"><span>for</span> <span>thread</span> <span>in</span> <span>warp</span>:
    <span>lift</span>(<span>thread</span>, <span>%[1]d</span>)</pre>
<table><tr><th>Yarn<th>Sett<tr><td>wool<td>%[1]d</table></section>`, i)
	}
	return html.String()
}

var formats = []extract.Format{extract.Markdown, extract.Text, extract.HTML}

func TestPartsAddUpToTheWhole(t *testing.T) {
	safe := screen(t, manual(8)+"<p>"+strings.Repeat("長", 500)+"<pre>"+strings.Repeat("a line\n", 100))
	for _, format := range formats {
		content := renderSafe(t, safe, extract.Options{Format: format})
		want := whole(content)
		for _, maxLength := range []int{1, 7, 100, 333, 5000} {
			var joined strings.Builder
			for start := 0; ; {
				part := content.Part(start, maxLength)
				joined.WriteString(part.Text)
				length := utf8.RuneCountInString(part.Text)
				if length == 0 || length > maxLength || part.Total != utf8.RuneCountInString(want) || part.Next != 0 && part.Next != start+length {
					t.Fatalf("%s, at most %d from %d: %+v", format, maxLength, start, part)
				}
				if start = part.Next; start == 0 {
					break
				}
			}
			if joined.String() != want {
				t.Errorf("%s in parts of %d differs from the whole", format, maxLength)
			}
		}
	}
}

func TestPartsEndBetweenBlocks(t *testing.T) {
	content := render(t, "<p>One two three.</p><h2>Four</h2><p>Five six seven.</p><pre>a b\nc d\ne f\ng h\ni j\nk l\nm n\no p</pre>", extract.Options{})
	for _, c := range []struct {
		name             string
		start, maxLength int
		want             string
	}{
		{"a heading stays with its text", 0, 30, "One two three.\n\n"},
		{"code is not begun", 16, 38, "## Four\n\nFive six seven.\n\n"},
		{"long code is cut at a line", 42, 18, "```\na b\nc d\ne f\n"},
		{"past the end", 999, 10, ""},
	} {
		if got := content.Part(c.start, c.maxLength).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOutlineOffsetsStartAtTheirHeadings(t *testing.T) {
	entry := regexp.MustCompile(`(Step \d+) \[picket: offset (\d+)\]`)
	safe := screen(t, manual(5))
	for _, format := range formats {
		content := renderSafe(t, safe, extract.Options{Format: format})
		entries := entry.FindAllStringSubmatch(whole(renderSafe(t, safe, extract.Options{Format: format, Outline: true})), -1)
		if len(entries) != 5 {
			t.Fatalf("%s: %d entries, want 5", format, len(entries))
		}
		for _, match := range entries {
			offset, _ := strconv.Atoi(match[2])
			if got := content.Part(offset, 200).Text; !strings.HasPrefix(strings.TrimLeft(got, "# <h2>"), match[1]) {
				t.Errorf("%s: %s leads to %q", format, match[0], got)
			}
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, sections := range []int{10, 1500} {
		html := manual(sections)
		safe := screen(b, html)
		for _, options := range []extract.Options{{Mode: extract.Main}, {Mode: extract.Full}, {Mode: extract.Full, Format: extract.HTML}} {
			b.Run(fmt.Sprintf("%dkB/%s%s", len(html)/1000, options.Mode, options.Format), func(b *testing.B) {
				b.SetBytes(int64(len(html)))
				for b.Loop() {
					renderSafe(b, safe, options)
				}
			})
		}
	}
}
