package address

import (
	"net/url"
	"strings"
)

// Unescaped decodes what it can, as servers do: one stray % must not hide the rest.
func Unescaped(text string) string {
	parts := strings.Split(strings.ReplaceAll(text, "+", " "), "%")
	for i, part := range parts[1:] {
		if decoded, err := url.PathUnescape("%" + part); err == nil {
			parts[i+1] = decoded
		} else {
			parts[i+1] = " " + part
		}
	}
	return strings.Join(parts, "")
}
