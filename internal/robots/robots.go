// Package robots reads robots.txt as RFC 9309 defines it.
package robots

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Path is where every site keeps the file.
const Path = "/robots.txt"

// maxBytes is how much of a file counts. The standard asks for at least this much.
const maxBytes = 500 << 10

// Rules are the lines of one file that bind one client. None allows everything.
type Rules []rule

type rule struct {
	pattern string
	allows  bool
}

// Parse keeps the groups that name a word of the user agent or, if there are none, those for "*".
func Parse(file []byte, userAgent string) Rules {
	names := strings.FieldsFunc(strings.ToLower(userAgent), endsName)
	var own, general Rules
	var isNamed, forUs, forAll, inRules bool
	text := strings.TrimPrefix(string(file[:min(len(file), maxBytes)]), "\ufeff")
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch key = strings.ToLower(strings.TrimSpace(key)); key {
		case "user-agent":
			name := strings.ToLower(value[:strings.IndexFunc(value+" ", endsName)])
			forUs = forUs && !inRules || slices.Contains(names, name)
			forAll = forAll && !inRules || value == "*"
			isNamed, inRules = isNamed || forUs, false
		case "allow", "disallow":
			inRules = true
			if r := (rule{normalized(value), key == "allow"}); forUs {
				own = append(own, r)
			} else if forAll {
				general = append(general, r)
			}
		}
	}
	if isNamed {
		return own
	}
	return general
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}

// Allow reports whether an address may be opened. The longest pattern decides, and a tie allows.
func (rules Rules) Allow(target *url.URL) bool {
	resolved := target.ResolveReference(&url.URL{}) // without dot segments
	path := cmp.Or(resolved.EscapedPath(), "/")
	if target.RawQuery != "" || target.ForceQuery {
		path += "?" + target.RawQuery
	}
	path = normalized(path)
	best := rule{allows: true}
	for _, r := range rules {
		wins := len(r.pattern) > len(best.pattern) || len(r.pattern) == len(best.pattern) && r.allows
		if wins && matches(r.pattern, path) {
			best = r
		}
	}
	return best.allows || path == Path
}

// matches takes "*" for any run of characters, and a last "$" for the end.
func matches(pattern, path string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	parts := strings.Split(pattern, "*")
	rest, found := strings.CutPrefix(path, parts[0])
	for i := 1; found && i < len(parts); i++ {
		if anchored && i == len(parts)-1 {
			return strings.HasSuffix(rest, parts[i])
		}
		_, rest, found = strings.Cut(rest, parts[i])
	}
	return found && (!anchored || rest == "")
}

// normalized gives each path one spelling: only what is reserved or not printable ASCII is escaped.
func normalized(path string) string {
	const reserved = "%:/?#[]@!$&'()*+,;="
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		c, escaped := path[i], false
		if c == '%' && i+2 < len(path) {
			if code, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				c, escaped, i = byte(code), true, i+2
			}
		}
		if c <= ' ' || c > '~' || escaped && strings.IndexByte(reserved, c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
