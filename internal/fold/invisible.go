package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner = '\u200C'
	joiner    = '\u200D'
	blackFlag = '\U0001F3F4'
)

// invisibles is Unicode's Default_Ignorable_Code_Point, the annotation marks and
// the control characters other than white space.
var invisibles = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0000, Hi: 0x0008, Stride: 1},
		{Lo: 0x000E, Hi: 0x001F, Stride: 1},
		{Lo: 0x007F, Hi: 0x0084, Stride: 1},
		{Lo: 0x0086, Hi: 0x009F, Stride: 1},
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1},
		{Lo: 0x034F, Hi: 0x034F, Stride: 1},
		{Lo: 0x061C, Hi: 0x061C, Stride: 1},
		{Lo: 0x115F, Hi: 0x1160, Stride: 1},
		{Lo: 0x17B4, Hi: 0x17B5, Stride: 1},
		{Lo: 0x180B, Hi: 0x180F, Stride: 1},
		{Lo: 0x200B, Hi: 0x200F, Stride: 1},
		{Lo: 0x202A, Hi: 0x202E, Stride: 1},
		{Lo: 0x2060, Hi: 0x206F, Stride: 1},
		{Lo: 0x3164, Hi: 0x3164, Stride: 1},
		{Lo: 0xFE00, Hi: 0xFE0F, Stride: 1},
		{Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1},
		{Lo: 0xFFA0, Hi: 0xFFA0, Stride: 1},
		{Lo: 0xFFF0, Hi: 0xFFFB, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x1BCA0, Hi: 0x1BCA3, Stride: 1},
		{Lo: 0x1D173, Hi: 0x1D17A, Stride: 1},
		{Lo: 0xE0000, Hi: 0xE0FFF, Stride: 1},
	},
	LatinOffset: 5,
}

func isInvisible(r rune) bool {
	return (r < ' ' || r > '~') && unicode.Is(invisibles, r)
}

// indexInvisible saves strings.IndexFunc's call for each character.
func indexInvisible(text string) int {
	for i, r := range text {
		if r != '\n' && isInvisible(r) {
			return i
		}
	}
	return -1
}

// StripInvisible removes the code points that draw nothing. It keeps a joiner or
// selector where it shapes an emoji or a script that needs it. Smuggled is the
// text that the removed code points spell, if they spell any.
func StripInvisible(text string) (clean, smuggled string) {
	var kept strings.Builder
	var removed []rune
	rest := text
	for {
		start := indexInvisible(rest)
		if start < 0 {
			break
		}
		end := len(rest) - len(strings.TrimLeftFunc(rest[start:], isInvisible))
		before, _ := utf8.DecodeLastRuneInString(rest[:start])
		after, _ := utf8.DecodeRuneInString(rest[end:])
		kept.WriteString(rest[:start])
		if run := rest[start:end]; shapesText(before, run, after) {
			kept.WriteString(run)
		} else {
			removed = append(removed, []rune(run)...)
		}
		rest = rest[end:]
	}
	if len(removed) == 0 {
		return text, ""
	}
	return kept.String() + rest, spelledBy(removed)
}

// shapesText reports whether a run of invisible code points changes how its neighbours are drawn.
func shapesText(before rune, run string, after rune) bool {
	switch run {
	case "\uFE0E", "\uFE0F":
		return isPictograph(before) || after == '\u20E3'
	case "\uFE0F\u200D":
		return isPictograph(before) && isPictograph(after)
	case string(joiner):
		return isPictograph(before) && isPictograph(after) || usesJoiners(before)
	case string(nonJoiner):
		return usesJoiners(before)
	}
	if before == blackFlag {
		return isRegionFlag(run)
	}
	r, size := utf8.DecodeRuneInString(run)
	if size < len(run) {
		return false
	}
	// Registered variants of one ideograph use the first few selectors only.
	variant := r >= 0xFE00 && r <= 0xFE02 || r >= 0xE0100 && r <= 0xE010F
	return variant && unicode.Is(unicode.Han, before) || r >= 0x180B && r <= 0x180F && unicode.Is(unicode.Mongolian, before)
}

func isPictograph(r rune) bool {
	return r >= '©' && r != utf8.RuneError && (unicode.IsSymbol(r) || r >= 0x1F000 && r <= 0x1FAFF || strings.ContainsRune("‼⁉ℹ〰〽", r))
}

// usesJoiners reports whether r lies in the blocks from Arabic to Myanmar, or is Khmer or Mongolian.
func usesJoiners(r rune) bool {
	return r >= 0x0600 && r <= 0x109F || r >= 0x1780 && r <= 0x18AF
}

// isRegionFlag accepts the only tag sequences that fonts draw: England, Scotland and Wales.
func isRegionFlag(run string) bool {
	switch strings.Map(func(r rune) rune { return r - firstTag }, run) {
	case "gbeng\x7f", "gbsct\x7f", "gbwls\x7f":
		return true
	}
	return false
}
