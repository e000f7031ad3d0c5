package secrets

import (
	"strings"
	"sync"

	"picket/internal/ascii"
)

// shortestKey is the length of the shortest key that is all one word.
const shortestKey = 16

// format is a provider's way of writing keys: a prefix, then a body.
type format struct {
	prefixes string // separated by spaces
	body     func(byte) bool
	shortest int  // the least length of the body
	common   bool // the prefix also starts slugs and names, so the body must look random
}

func isDotted(c byte) bool   { return isWordByte(c) || c == '.' }
func isBase64(c byte) bool   { return isWordByte(c) || c == '+' || c == '/' || c == '=' }
func isCapitals(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) }

var formats = []format{
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", isWordByte, 16, false},       // Anthropic, OpenAI, OpenRouter
	{"sk- sk_ xai- pplx- gsk_ r8_ nvapi- tvly- pcsk_ lsv2_", isWordByte, 16, true}, // other model services
	{"hf_", ascii.IsAlnum, 30, true},                                               // Hugging Face
	{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_", ascii.IsAlnum, 16, false},       // Stripe
	{"AKIA ASIA ABIA ACCA", isCapitals, 16, true},                                  // AWS
	{"AIza", isWordByte, 30, false},                                                // Google
	{"GOCSPX- ya29.", isDotted, 20, false},                                         // Google OAuth
	{"ghp_ gho_ ghu_ ghs_ ghr_", ascii.IsAlnum, 20, false},                         // GitHub
	{"github_pat_", isWordByte, 22, true},                                          // GitHub
	{"glpat- gldt- glrt- glptt- glcbt-", isDotted, 20, false},                      // GitLab
	{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", isWordByte, 12, true},      // Slack
	{"hooks.slack.com/services/ discord.com/api/webhooks/", isBase64, 24, true},    // webhooks
	{"npm_", ascii.IsAlnum, 30, false},                                             // npm
	{"pypi-AgE", isWordByte, 30, false},                                            // PyPI
	{"rubygems_ dapi dop_v1_ doo_v1_ dor_v1_ sbp_", ascii.IsHex, 32, false},        // RubyGems, Databricks, DigitalOcean, Supabase
	{"shpat_ shpss_ shpca_ shppa_", ascii.IsHex, 32, false},                        // Shopify
	{"key- SK", ascii.IsHex, 32, false},                                            // Mailgun, Twilio
	{"SG.", isDotted, 40, true},                                                    // SendGrid
	{"hvs. hvb. dp.pt. dp.st.", isDotted, 24, true},                                // Vault, Doppler
	{"dckr_pat_ sb_secret_ lin_api_ ntn_ figd_ nfp_", isWordByte, 24, true},        // Docker, Supabase, Linear, Notion, Figma, Netlify
	{"sq0atp- sq0csp- xkeysib- PMAK- NRAK- tskey- pul-", isWordByte, 22, true},     // Square, Brevo, Postman, New Relic, Tailscale, Pulumi
	{"ATATT3 sntrys_ sntryu_ glsa_ glc_ ops_eyJ", isBase64, 32, true},              // Atlassian, Sentry, Grafana, 1Password
	{ageIdentity, isCapitals, 50, false},
}

const (
	ageIdentity = "AGE-SECRET-KEY-1"
	pemBegin    = "-----BEGIN"
)

type prefixed struct {
	prefix string
	*format
}

// formatsByFirstByte keeps the cost of a word near one table look-up.
var formatsByFirstByte = sync.OnceValue(func() *[256][]prefixed {
	var table [256][]prefixed
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			table[prefix[0]] = append(table[prefix[0]], prefixed{prefix, &formats[i]})
		}
	}
	return &table
})

// formatted finds a credential in a known format that starts within the word
// text[start:end]: at its head, after an escape, or after a hyphen or underscore.
func formatted(text string, start, end int) (Span, bool) {
	afterEscape := start
	switch ascii.At(text, start-1) {
	case '\\':
		afterEscape += len("n")
	case '%':
		afterEscape += len("20")
	}
	for i := start; i < end; i++ {
		if i != start && i != afterEscape && ascii.IsAlnum(text[i-1]) {
			continue
		}
		if span, ok := formattedAt(text, i); ok {
			return span, true
		}
	}
	if strings.HasSuffix(text[start:end], pemBegin) {
		return privateKeyBlock(text, end)
	}
	return botToken(text, afterEscape, end)
}

func formattedAt(text string, start int) (Span, bool) {
	if strings.HasPrefix(text[start:], "eyJ") {
		return webToken(text, start)
	}
	for _, f := range formatsByFirstByte()[text[start]] {
		if !strings.HasPrefix(text[start:], f.prefix) {
			continue
		}
		// Judging only the head keeps a text made of prefixes linear.
		body := start + len(f.prefix)
		head := text[body:ascii.Skip(ascii.Window(text, body, 64), body, f.body)]
		if len(head) < f.shortest || f.common && !looksRandom(head) {
			continue
		}
		end := ascii.Skip(text, body, f.body)
		span := Span{start, start + len(strings.TrimRight(text[start:end], ".")), APIKey}
		if f.prefix == ageIdentity {
			span.Kind = PrivateKey
		}
		return span, true
	}
	return Span{}, false
}

// looksRandom reports whether some stretch of letters and digits is unlike a
// word, a year or a version.
func looksRandom(body string) bool {
	for i := 0; i < len(body); i++ {
		end := ascii.Skip(body, i, ascii.IsAlnum)
		part := body[i:end]
		if len(part) >= 16 || len(part) >= 10 && ascii.All(part, ascii.IsDigit) || classChanges(part) >= 4 {
			return true
		}
		i = end
	}
	return false
}

// classChanges counts the steps between letters and digits, and up to a capital.
func classChanges(part string) int {
	changes := 0
	for i := 1; i < len(part); i++ {
		before, c := part[i-1], part[i]
		if ascii.IsDigit(before) != ascii.IsDigit(c) || ascii.IsLower(before) && ascii.IsUpper(c) {
			changes++
		}
	}
	return changes
}

// webToken matches three or more Base64 parts joined by dots, the first of them JSON.
func webToken(text string, start int) (Span, bool) {
	// Only a word's head starts a token, which keeps a run of false starts linear.
	if before := ascii.At(text, start-1); before == '-' || before == '_' {
		return Span{}, false
	}
	header := ascii.Skip(text, start, isWordByte)
	if header-start < 10 || ascii.At(text, header) != '.' {
		return Span{}, false
	}
	token := text[start:ascii.Skip(text, header, isDotted)]
	return Span{start, start + len(strings.TrimRight(token, ".")), JWT}, strings.Count(token, ".") >= 2
}

// botToken matches Telegram's form: the bot's number, a colon and the key.
func botToken(text string, start, end int) (Span, bool) {
	if !strings.HasPrefix(text[end:], ":AA") {
		return Span{}, false
	}
	number := max(start, ascii.SkipBack(text, end, ascii.IsDigit))
	keyEnd := ascii.Skip(text, end+1, isWordByte)
	return Span{number, keyEnd, APIKey}, end-number >= 8 && keyEnd-end > 32
}

// privateKeyBlock matches a PEM private key whose first word stops at end.
// A block that was cut short is taken as far as its Base64 goes.
func privateKeyBlock(text string, end int) (Span, bool) {
	const dashes = "-----"
	label, _, closed := strings.Cut(ascii.Window(text, end, 48)[end:], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return Span{}, false
	}
	body := end + len(label) + len(dashes)
	content, rest, _ := strings.Cut(text[body:], dashes)
	if !looksRandom(content) {
		return Span{}, false
	}
	span := Span{end - len(pemBegin), body + len(content), PrivateKey}
	if footer := "END" + label + dashes; strings.HasPrefix(rest, footer) {
		span.End += len(dashes) + len(footer)
	} else {
		span.End = body + base64Lines(content)
	}
	return span, span.End > body
}

// base64Lines returns the length of the leading lines that hold only Base64,
// whether the breaks between them are real or escaped.
func base64Lines(text string) int {
	isLineByte := func(c byte) bool { return isBase64(c) || c == '\\' }
	end := 0
	for {
		start := ascii.Skip(text, end, func(c byte) bool { return c != 0 && c <= ' ' })
		lineEnd := ascii.Skip(text, start, isLineByte)
		if lineEnd-start < 16 {
			return end
		}
		end = lineEnd
	}
}
