package assets

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestLifetime(t *testing.T) {
	header := func(lines string) http.Header {
		n := notice{Headers: map[string]string{}}
		for line := range strings.SplitSeq(lines, "|") {
			name, value, _ := strings.Cut(line, ": ")
			n.Headers[name] = value
		}
		return n.header()
	}
	for _, c := range []struct {
		request, reply string
		seconds        time.Duration
	}{
		{"", "cache-control: max-age=600", 600},
		{"", "cache-control: max-age=600|age: 500|vary: Accept-Encoding", 100},
		{"", "cache-control: max-age=600|age: 700", 0},
		{"", "Cache-Control: public, max-age=99999999999, immutable", 3600},
		{"", "Cache-Control: max-age=600, s-maxage=60", 60},
		{"", "Cache-Control: public", 0},
		{"", "Last-Modified: Mon, 01 Jan 2001 00:00:00 GMT", 0},
		{"", "Cache-Control: max-age=600\nPrivate", 0},
		{"", `Cache-Control: max-age=600, no-cache="Link"`, 0},
		{"", "Cache-Control: max-age=600,no-store", 0},
		{"", "Cache-Control: public, max-age=600|set-cookie: a=1", 0},
		{"", "Cache-Control: public, max-age=600|Vary: Accept-Encoding, Cookie", 0},
		{"", "Cache-Control: max-age=600|Vary: Origin", 0},
		{"", "Cache-Control: max-age=600|Vary: Origin|Access-Control-Allow-Origin: *", 600},
		{"cookie: a=1", "Cache-Control: max-age=600", 0},
		{"cookie: a=1", "Cache-Control: public, max-age=600", 600},
		{"authorization: Basic YTpi", "Cache-Control: public, max-age=600", 0},
	} {
		if got := lifetime(header(c.request), header(c.reply)); got != c.seconds*time.Second {
			t.Errorf("%q, %q: kept for %v, want %d s", c.request, c.reply, got, c.seconds)
		}
	}
}

func TestOldAssetsGo(t *testing.T) {
	var cache Cache
	body := make([]byte, maxAssetBytes)
	for n := range 5 {
		cache.put("ada", &Asset{URL: fmt.Sprint(n), body: body, expires: time.Now().Add(time.Hour)})
	}
	if kept := cache.Of("ada", ""); len(kept) != 4 || kept["0"] != nil {
		t.Errorf("kept %d assets, want the newest 4", len(kept))
	}
	cache.put("grace", &Asset{URL: "stale", expires: time.Now().Add(-time.Second)})
	if kept := cache.Of("grace", ""); len(kept) != 0 {
		t.Errorf("kept %d stale assets", len(kept))
	}
}
