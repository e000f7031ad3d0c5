package scan

import (
	"strings"
	"unicode/utf8"

	"picket/cordon/internal/lexicon"
	"picket/internal/ascii"
	"picket/internal/checksum"
)

// card matches a payment card's number, whole or in groups, that passes the Luhn check.
func (s *scanner) card(c candidate) (Span, bool) {
	const shortest, longest = 12, 19
	if !ascii.IsDigit(s.text[c.start]) || ascii.At(s.text, c.start-1) == '.' {
		return Span{}, false
	}
	separators := " -"
	if c.label.Has(lexicon.CardCue) {
		separators = " -."
	}
	var best Span
	text := ascii.Window(s.text, c.start, 2*longest)
	// An expiry date may follow, so each group in turn is tried as the last.
	for i, digits := c.start, 0; ; {
		end := ascii.Skip(text, i, ascii.IsDigit)
		digits += end - i
		if end == i || digits > longest || end-i < 3 && digits < shortest {
			break
		}
		if digits >= shortest && s.isCard(c, end) {
			best = Span{c.start, end, Card}
			if digits >= 15 {
				break
			}
		}
		if i = end + separatorSize(text[end:], separators); i == end {
			break
		}
	}
	return best, best.End > 0
}

func (s *scanner) isCard(c candidate, end int) bool {
	digits := compact(s.text[c.start:end])
	if !s.endsCleanly(end) || !checksum.Luhn(digits) || strings.Count(digits, digits[:1]) == len(digits) {
		return false
	}
	if s.cuesBefore(c.start, 6).Has(lexicon.CardCue) && !s.isBareConstant(c.start) {
		return true
	}
	isPart := ascii.At(s.text, c.start-1) == '+' || s.inSlug(c.start) || s.continuesGroups(c.start) && !s.followsCard(c.start)
	isOtherNumber := c.label.Has(lexicon.OtherNumber|lexicon.PhoneCue) && len(digits) < 15
	return hasIssuer(digits) && !isPart && !isOtherNumber && !s.isBareConstant(c.start)
}

// followsCard reports whether a card was found just before start, as in a list of them.
func (s *scanner) followsCard(start int) bool {
	return len(s.found) > 0 && s.found[len(s.found)-1].End == start-1
}

// hasIssuer reports whether a card network gives out numbers of this prefix and length.
func hasIssuer(digits string) bool {
	length, prefix := len(digits), digits[:4]
	switch {
	case prefix[0] == '4':
		return length == 13 || length == 16 || length == 19
	case prefix[0] == '3':
		return length >= 14 && length <= 16
	case prefix >= "5100" && prefix <= "5599", prefix >= "2200" && prefix <= "2720":
		return length == 16
	case prefix == "1800", prefix == "2131":
		return length == 15
	}
	return prefix[0] == '5' || prefix[0] == '6'
}

// separatorSize returns the size of the separator that text starts with, or zero.
// Typeset spaces and hyphens count as plain ones.
func separatorSize(text, separators string) int {
	switch first := ascii.At(text, 0); {
	case ascii.OneOf(first, separators):
		return 1
	case first < utf8.RuneSelf:
		return 0
	}
	for _, typeset := range [...]string{"\u00a0", "\u202f", "\u2009", "\u2010", "\u2011", "\u2013"} {
		if strings.HasPrefix(text, typeset) {
			return len(typeset)
		}
	}
	return 0
}

// iban matches an international bank account number whose check digits hold.
func (s *scanner) iban(c candidate) (Span, bool) {
	head := ascii.Window(s.text, c.start, 4)[c.start:]
	if len(head) < 4 || !ascii.All(head[:2], ascii.IsLetter) || !ascii.All(head[2:], ascii.IsDigit) {
		return Span{}, false
	}
	length := ibanLength(strings.ToUpper(head[:2]))
	if length == 0 {
		return Span{}, false
	}
	end := c.start
	for range length {
		end += separatorSize(s.text[end:], " -")
		if !ascii.IsAlnum(ascii.At(s.text, end)) {
			return Span{}, false
		}
		end++
	}
	account := compact(s.text[c.start:end])
	return Span{c.start, end, IBAN}, s.endsCleanly(end) && remainder(account[4:]+account[:4], 97) == 1
}

// ibanLengths gives each country's code and the length of its IBANs, per ISO 13616.
const ibanLengths = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 " +
	"DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IR26 IS26 " +
	"IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MA28 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 " +
	"NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 " +
	"TR26 UA29 VA22 VG24 XK20 YE30"

func ibanLength(country string) int {
	_, rest, found := strings.Cut(ibanLengths, country)
	if !found {
		return 0
	}
	return decimal(rest[:2])
}
