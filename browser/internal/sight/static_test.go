package sight

import (
	"testing"

	"picket/internal/static"
)

// The static engine may lose text, unless it claims to have proved the page.
func TestCasesInTheStaticEngine(t *testing.T) {
	for _, path := range caseFiles(t) {
		for _, c := range readCases(t, path) {
			if containsAny(c.html, "<script>", "{OTHER}", "/font/", "/echo", "/noise") {
				continue
			}
			doc, proved, err := static.Read(t.Context(), "<!doctype html>"+pageOf([]visibilityCase{c}), static.Options{})
			if err != nil {
				t.Fatalf("%s: %v", c.name, err)
			}
			c.check(t, doc, proved)
		}
	}
}
