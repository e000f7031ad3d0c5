package sight

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"

	"picket/browser/devtools"
	"picket/internal/testbrowser"
	"picket/page"
)

// open serves a page, with what the cases refer to, and returns its frozen tab.
func open(tb testing.TB, html string) *devtools.Tab {
	tb.Helper()
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		other := "http://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
		send(w, "text/html", "<!doctype html>"+strings.ReplaceAll(html, "{OTHER}", other))
	})
	routes.HandleFunc("/echo", echo("text/html"))
	routes.HandleFunc("/echo.css", echo("text/css"))
	routes.HandleFunc("/font/{kind}", func(w http.ResponseWriter, r *http.Request) {
		send(w, "font/ttf", string(remappedFont(tb, fontMappings[r.PathValue("kind")])))
	})
	routes.HandleFunc("/noise.gif", func(w http.ResponseWriter, _ *http.Request) { _ = gif.EncodeAll(w, noise()) })
	server := httptest.NewServer(routes)
	tb.Cleanup(server.Close)
	return testbrowser.Open(tb, server.URL)
}

func send(w http.ResponseWriter, kind, body string) {
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, _ = io.WriteString(w, body)
}

func echo(kind string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := url.PathUnescape(r.URL.RawQuery)
		send(w, kind, body)
	}
}

// measured reads a tab, and returns the survey too.
func measured(tb testing.TB, tab *devtools.Tab, options Options) (*page.Document, *survey) {
	tb.Helper()
	s := &survey{tab: tab, options: options}
	doc, err := s.measure(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return doc, s
}

// sightsOf lists what became of each run that holds some text.
func sightsOf(doc *page.Document, text string) string {
	var sights []page.Sight
	for n := range doc.Root.All() {
		if n.Kind == page.Text && strings.Contains(n.Text, text) {
			sights = append(sights, n.Sight)
		}
	}
	return fmt.Sprint(sights)
}

// fontMappings say which letter each test font draws for a character.
var fontMappings = map[string]func(rune) rune{
	"honest":    func(r rune) rune { return r },
	"capitals":  unicode.ToUpper,
	"blank":     func(rune) rune { return ' ' },
	"identical": func(rune) rune { return 'x' },
	"cipher": func(r rune) rune {
		if unicode.IsLetter(r) {
			return 'a' + (unicode.ToLower(r)-'a'+7)%26
		}
		return r
	},
	"swapped-digits": func(r rune) rune {
		if swapped, ok := map[rune]rune{'4': '7', '7': '4'}[r]; ok {
			return swapped
		}
		return r
	},
}

// remappedFont returns the Go font with a new character map for ASCII.
func remappedFont(tb testing.TB, draws func(rune) rune) []byte {
	parsed, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		tb.Error(err)
		return nil
	}
	const first, last, format12 = ' ', '~', 12
	count := uint32(last - first + 1)
	table := []uint32{1, 3<<16 | 10, 12, format12 << 16, 16 + 12*count, 0, count}
	for r := first; r <= last; r++ {
		glyph, _ := parsed.GlyphIndex(nil, draws(r))
		table = append(table, uint32(r), uint32(r), uint32(glyph))
	}
	font := append(bytes.Clone(goregular.TTF), make([]byte, -len(goregular.TTF)&3)...)
	entry := font[bytes.Index(font, []byte("cmap")):]
	binary.BigEndian.PutUint32(entry[8:], uint32(len(font)))
	binary.BigEndian.PutUint32(entry[12:], uint32(4*len(table)))
	font, _ = binary.Append(font, binary.BigEndian, table)
	return font
}

// noise is a picture that changes all the time, in specks as sharp as letters.
func noise() *gif.GIF {
	random := rand.New(rand.NewPCG(1, 1))
	animation := &gif.GIF{}
	for range 40 {
		frame := image.NewPaletted(image.Rect(0, 0, 600, 9), color.Palette{color.White, color.Black})
		for i := range frame.Pix {
			frame.Pix[i] = uint8(random.IntN(2))
		}
		animation.Image, animation.Delay = append(animation.Image, frame), append(animation.Delay, 2)
	}
	return animation
}
