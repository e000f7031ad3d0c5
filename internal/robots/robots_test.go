package robots_test

import (
	"net/url"
	"strings"
	"testing"

	"picket/internal/robots"
)

func TestRules(t *testing.T) {
	const name = "Mozilla/5.0 (compatible; Ferry-Bot/2.1)"
	for _, c := range []struct{ name, file, allowed, refused string }{
		{"empty", "", "/ /a", ""},
		{"an empty rule", "User-agent: *\nDisallow:", "/ /a", ""},
		{"everything", "User-agent: *\nDisallow: /", "/robots.txt", "/ ?a /a"},
		{"as Windows saves it", "\ufeffUSER-AGENT : * # all\r\n\r\nDISALLOW : /a # old\r\n", "/b /A", "/a /ab /b/../a"},
		{"our own group", "User-agent: *\nDisallow: /a\n\nUser-agent: other\nUser-agent: ferry-bot/1\nDisallow: /b", "/a", "/b"},
		{"our own empty group", "User-agent: *\nDisallow: /\nUser-agent: Ferry-Bot", "/a", ""},
		{"another's group", "Disallow: /a\nUser-agent: Ferry\nUser-agent:\nDisallow: /", "/a", ""},
		{"groups add up", "User-agent: *\nDisallow: /a\nUser-agent: b\nDisallow: /b\nUser-agent: *\nSitemap: x\nDisallow: /c", "/b", "/a /c"},
		{"the longest decides", "User-agent: *\nAllow: /a/b\nDisallow: /a\nDisallow: /a/b/c\nDisallow: /d\nAllow: /d", "/a/b /d", "/a /a/b/c"},
		{"wildcards", "User-agent: *\nDisallow: /*.pdf$\nDisallow: /*?*sort=\nDisallow: /x$", "/a.pdfs /a?b /xy", "/a.pdf/b.pdf /a?b&sort=1 /x"},
		{"escapes", "User-agent: *\nDisallow: /café\nDisallow: /%62in\nDisallow: /a%2fb", "/a/b", "/caf%c3%a9 /bin /b%69n /a%2Fb"},
	} {
		rules := robots.Parse([]byte(c.file), name)
		for want, paths := range map[bool]string{true: c.allowed, false: c.refused} {
			for path := range strings.FieldsSeq(paths) {
				if target, err := url.Parse("http://site.test" + path); err != nil || rules.Allow(target) != want {
					t.Errorf("%s: %s should be allowed: %t (%v)", c.name, path, want, err)
				}
			}
		}
	}
}
