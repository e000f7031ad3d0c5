package assets

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// keptHeaders decide whether and how a browser uses an asset. None of them sets any state.
var keptHeaders = []string{
	"Content-Type", "Cache-Control", "Access-Control-Allow-Origin", "Access-Control-Allow-Credentials",
	"Cross-Origin-Resource-Policy", "Referrer-Policy", "Timing-Allow-Origin", "X-Content-Type-Options",
}

// lifetime returns how long a reply may be kept, which for most is not at all. It is
// stricter than RFC 9111 is with a shared cache: the server must give an age, and must
// call a reply public if the request had a cookie.
func lifetime(request, reply http.Header) time.Duration {
	directives := map[string]string{}
	for _, directive := range listOf(reply, "Cache-Control") {
		name, value, _ := strings.Cut(directive, "=")
		directives[name] = strings.Trim(value, `"`)
	}
	has := func(name string) bool { _, found := directives[name]; return found }
	if has("private") || has("no-store") || has("no-cache") || reply["Set-Cookie"] != nil || variesByReader(reply) ||
		request["Authorization"] != nil || request["Cookie"] != nil && !has("public") {
		return 0
	}
	seconds, _ := strconv.ParseInt(directives["max-age"], 10, 32)
	if has("s-maxage") {
		shared, _ := strconv.ParseInt(directives["s-maxage"], 10, 32)
		seconds = min(seconds, shared)
	}
	age, _ := strconv.ParseUint(reply.Get("Age"), 10, 32)
	return max(0, min(time.Duration(seconds-int64(age))*time.Second, maxLifetime))
}

// variesByReader reports whether another request from the same origin's pages could get another reply.
func variesByReader(reply http.Header) bool {
	for _, name := range listOf(reply, "Vary") {
		if name != "accept-encoding" && (name != "origin" || reply.Get("Access-Control-Allow-Origin") == "") {
			return true
		}
	}
	return false
}

// listOf returns the items of a header in lower case. The protocol joins its lines with line feeds.
func listOf(header http.Header, name string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Join(header[name], ",")), func(r rune) bool { return strings.ContainsRune(", \t\n", r) })
}

func headersToKeep(reply http.Header) (kept []*proto.FetchHeaderEntry) {
	for _, name := range keptHeaders {
		for value := range strings.Lines(reply.Get(name)) {
			kept = append(kept, &proto.FetchHeaderEntry{Name: name, Value: strings.TrimSpace(value)})
		}
	}
	return kept
}
