package sight

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"picket/internal/devtools"
	"picket/internal/glyph"
	"picket/internal/page"
)

const (
	// mostGlyphs bounds the characters that are drawn for one font. ASCII comes first.
	mostGlyphs = 300
	// ligatureWidth is the share of its letters' width under which a word has become an icon.
	ligatureWidth = 0.65
	// untrustedShare is the share of bad letters at which none of a font is trusted.
	untrustedShare = 1.0 / 3

	italic = "italic "
)

// font is a list of families, some downloaded, in one style and weight.
type font struct {
	frame    *frame
	families string
	slant    string
}

// checkFonts withholds words that a downloaded font draws as nothing, as an
// icon, or as other letters.
func (s *measurement) checkFonts(ctx context.Context) error {
	users := map[font][]*node{}
	byStyle := map[*computedStyle][]font{}
	for _, run := range s.runs {
		if len(run.frame.fonts) == 0 || run.sight != page.Seen && run.sight != page.Undecided {
			continue
		}
		fonts, ok := byStyle[run.css]
		if !ok {
			fonts = run.frame.downloadedFonts(run.css)
			byStyle[run.css] = fonts
		}
		for _, f := range fonts {
			users[f] = append(users[f], run)
		}
	}
	// The browser draws the later fonts while the first are judged.
	var checks []fontCheck
	for f, runs := range users {
		checks = append(checks, f.startCheck(runs))
	}
	known := s.options.Alphabets.references()
	for _, t := range checks {
		deceives, err := t.judge(ctx, known)
		if err != nil {
			return err
		}
		for _, run := range t.runs {
			run.withhold(deceives)
		}
	}
	return nil
}

func (f *frame) downloadedFonts(l *computedStyle) []font {
	slant := strconv.Itoa(int(l.weight))
	if l.italic {
		slant = italic + slant
	}
	var fonts []font
	for _, families := range append([]string{l.family}, strings.Split(l.lineFamilies, "\n")...) {
		named := func(family string) bool {
			return strings.Contains(strings.ToLower(families), strings.ToLower(strings.Trim(family, `"`)))
		}
		// An escape in a name could disguise it.
		if families != "" && (slices.ContainsFunc(f.fonts, named) || strings.Contains(families, `\`)) {
			fonts = append(fonts, font{f, families, slant})
		}
	}
	return slices.Compact(fonts)
}

func (n *node) withhold(deceives func(word string) bool) {
	if !slices.ContainsFunc(strings.Fields(n.text), deceives) {
		return
	}
	words := n.split()
	for len(words) > 0 {
		// A long word was cut into parts that touch.
		count := 1
		for count < len(words) && words[count].start == words[count-1].end {
			count++
		}
		deceptive := deceives(n.text[words[0].start:words[count-1].end])
		for _, w := range words[:count] {
			if deceptive && (w.sight == page.Seen || w.sight == page.Undecided) {
				w.sight = page.DeceptiveFont
			}
		}
		words = words[count:]
	}
}

// fontCheck is the examination of one font.
type fontCheck struct {
	font
	runs    []*node
	letters drawing
	words   []string
	widths  *devtools.Call
}

func (f font) startCheck(runs []*node) fontCheck {
	characters, words := inventory(runs)
	letters := f.frame.script.startDrawing(f.families, specimen{f.slant, string(characters)})
	return fontCheck{f, runs, letters, words, f.frame.script.start("words", f.families, f.slant, words)}
}

// judge returns a test for the words of the font's runs.
func (t fontCheck) judge(ctx context.Context, known references) (func(string) bool, error) {
	drawn, err := t.letters.glyphs(ctx)
	if err != nil {
		return nil, err
	}
	honest, err := known.around(ctx, t.frame.script, t.letters.specimen)
	if err != nil {
		return nil, err
	}
	bad := glyph.Deceptive(drawn, honest)
	var widths []float64
	if err := t.widths.Value(ctx, &widths); err != nil {
		return nil, err
	}
	icons := map[string]bool{}
	for i, width := range widths {
		icons[t.words[i]] = width < ligatureWidth
	}
	untrusted := float64(len(bad)) > untrustedShare*float64(len(drawn))
	return func(word string) bool {
		private := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Co, r) })
		return private || icons[word] || strings.ContainsFunc(word, func(r rune) bool { return bad[r] || untrusted && isLetterOrDigit(r) })
	}, nil
}

// inventory lists the letters and digits of some runs, and the words that could be the names of icons.
func inventory(runs []*node) (characters []rune, words []string) {
	letters, names := map[rune]bool{}, map[string]bool{}
	for _, run := range runs {
		for word := range strings.FieldsSeq(run.text) {
			latin := 0
			for _, r := range word {
				if isLetterOrDigit(r) {
					letters[r] = true
				}
				if r < unicode.MaxASCII && unicode.IsLetter(r) {
					latin++
				}
			}
			if latin >= 3 && 2*latin > len(word) {
				names[word] = true
			}
		}
	}
	characters = slices.Sorted(maps.Keys(letters))
	return characters[:min(len(characters), mostGlyphs)], append([]string{}, slices.Collect(maps.Keys(names))...)
}
