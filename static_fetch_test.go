package picket_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"picket"
)

func TestStylesThatABrowserMayRefuseProveNothing(t *testing.T) {
	url, reader := site(t, func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if r.URL.Path == "/sheet" {
			w.Header().Set("Content-Type", "text/"+query.Get("type"))
			fmt.Fprint(w, "p{display:block}")
			return
		}
		w.Header().Set("Content-Security-Policy", query.Get("policy"))
		fmt.Fprintf(w, `<!doctype html><link rel=stylesheet href="/sheet?type=%s" %s><p>Ferry<p hidden>Quay`, query.Get("type"), query.Get("attribute"))
	})
	for query, want := range map[string]struct{ shown, proved bool }{
		"type=css":                             {true, true},
		"type=plain":                           {false, false},
		"type=css&attribute=integrity":         {true, false},
		"type=css&policy=style-src+%27none%27": {true, false},
	} {
		result := mustObserve(t.Context(), t, reader, picket.Request{URL: url + "/?" + query, Engine: "static"})
		shown, proved := strings.Contains(result.Content(), "Quay"), !strings.Contains(fmt.Sprint(result.Notes()), "Read without a browser")
		if shown != want.shown || proved != want.proved {
			t.Errorf("%s: shown %v, proved %v", query, shown, proved)
		}
	}
}
