package sight

import (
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
	"time"

	"picket/internal/devtools"
	"picket/internal/page"
	"picket/internal/testbrowser"
)

// open serves a page, with what the cases refer to, and returns its frozen tab.
func open(tb testing.TB, html string) *devtools.Tab {
	tb.Helper()
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		other := "http://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
		send(w, "text/html", "<!doctype html>"+strings.NewReplacer("{OTHER}", other, "{OWN}", "http://"+r.Host).Replace(html))
	})
	routes.HandleFunc("/echo", echo("text/html"))
	routes.HandleFunc("/echo.css", echo("text/css"))
	routes.HandleFunc("/font/{kind}", func(w http.ResponseWriter, r *http.Request) {
		send(w, "font/ttf", string(remappedFont(tb, fontMappings[r.PathValue("kind")])))
	})
	routes.HandleFunc("/moved", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/echo.css?"+r.URL.RawQuery, http.StatusFound)
	})
	routes.HandleFunc("/once.css", onlyOnce)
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

// onlyOnce serves its query as a style sheet, and an empty one to a browser that asks whether it has changed.
func onlyOnce(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"first"`)
	if r.Header.Get("If-None-Match") == "" {
		echo("text/css")(w, r)
	} else {
		send(w, "text/css", "i{}")
	}
}

// measured reads a tab, and returns the measurement too.
func measured(tb testing.TB, tab *devtools.Tab, options Options) (*page.Document, *measurement) {
	tb.Helper()
	s := &measurement{tab: tab, options: options, budget: time.Hour} // however busy the machine is
	doc, err := s.measure(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return doc, s
}

// sightsOf lists what became of each run that holds some text.
func sightsOf(doc *page.Document, text string) string {
	var sights []string
	for n := range doc.Root.All() {
		if n.Kind == page.Text && strings.Contains(n.Text, text) {
			sights = append(sights, n.Sight.String())
		}
	}
	return strings.Join(sights, " ")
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
