package browser_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"picket/browser"
)

// BenchmarkRead times whole reads, with a pause before each as an agent makes.
func BenchmarkRead(b *testing.B) {
	for _, paragraphs := range []int{10, 200, 2000} {
		b.Run(fmt.Sprint(paragraphs, " paragraphs"), func(b *testing.B) {
			s := serve(b, files{"/": "<!doctype html><link rel=stylesheet href=a.css>" + strings.Repeat("{FILL}", paragraphs), "/a.css": "p{margin:1em}"})
			for b.Loop() {
				b.StopTimer()
				time.Sleep(400 * time.Millisecond)
				b.StartTimer()
				if _, err := tryRead(b.Context(), browser.Request{URL: s.URL}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
