// Package glyph tells whether a font draws the letters that it claims to, by
// comparing their shapes with those of fonts that are known to be honest.
package glyph

import (
	"bytes"
	"image"
	"math"
	"strings"
	"unicode"

	"golang.org/x/image/draw"
)

const (
	// Cell is the side in pixels of the square that a glyph is drawn in.
	Cell = 36
	// Size is the font size that it is drawn at.
	Size = 22
	// shortestGlyph is the height under which a letter is a speck at any ordinary size.
	shortestGlyph = 5
	// shapeSize is the side of the square in which shapes are compared.
	shapeSize = 12
	// mostTwins is how many different letters may honestly share one picture, as I, l and 1 do.
	mostTwins = 4
)

// lookAlikes are characters that honest fonts draw much like one another.
var lookAlikes = []string{"il1jtfr7", "o0dqcge", "s58b36", "z27", "uvyn", "g9qy", "hnbk", "ao0d", "mnw", "pf"}

// Glyph is a character as some font draws it.
type Glyph struct {
	character rune
	coverage  []byte
	height    int
	shape     [shapeSize * shapeSize]float64 // its ink stretched to a square, with mean 0 and length 1
	slimness  float64                        // the logarithm of its height over its width

	compared, isSystem bool
	own, other         float64 // its likeness to its own character, and to the closest other
}

// New measures a drawing, which is one byte of coverage for each pixel of a cell.
func New(character rune, coverage []byte) Glyph {
	g := Glyph{character: character, coverage: coverage}
	var inked image.Rectangle
	for i, alpha := range coverage {
		if alpha >= 48 {
			inked = inked.Union(image.Rect(i%Cell, i/Cell, i%Cell+1, i/Cell+1))
		}
	}
	if inked.Empty() {
		return g
	}
	g.height, g.slimness = inked.Dy(), math.Log(float64(inked.Dy())/float64(inked.Dx()))
	whole := &image.Gray{Pix: coverage, Stride: Cell, Rect: image.Rect(0, 0, Cell, Cell)}
	square := image.NewRGBA(image.Rect(0, 0, shapeSize, shapeSize)) // the only kind that scales quickly
	draw.BiLinear.Scale(square, square.Rect, whole, inked, draw.Src, nil)
	var mean, length float64
	for i := range g.shape {
		g.shape[i] = float64(square.Pix[4*i])
		mean += g.shape[i] / float64(len(g.shape))
	}
	for i := range g.shape {
		g.shape[i] -= mean
		length += g.shape[i] * g.shape[i]
	}
	for i := range g.shape {
		g.shape[i] /= math.Sqrt(length) + 1
	}
	return g
}

// Likeness is 1 for the same shape, and near 0 for unrelated ones.
func (g *Glyph) Likeness(other *Glyph) float64 {
	sum := 0.0
	for i := range g.shape {
		sum += g.shape[i] * other.shape[i]
	}
	return sum - 0.2*math.Abs(g.slimness-other.slimness)
}

// Deceptive finds the characters that are blank, all alike, or drawn as others.
// A decorative letter resembles no reference well, and so passes.
func Deceptive(drawn, references []Glyph) map[rune]bool {
	bad := map[rune]bool{}
	twins := map[string][]rune{}
	var suspects []rune
	for i := range drawn {
		g := &drawn[i]
		if g.Compare(references); g.isSystem {
			continue
		}
		twins[string(g.coverage)] = append(twins[string(g.coverage)], g.character)
		speck := g.height == 0 || g.height < shortestGlyph && g.character <= unicode.MaxASCII
		if speck || g.other >= 0.85 && g.own < g.other-0.4 {
			bad[g.character] = true
		} else if g.other >= 0.7 && g.own < g.other-0.2 {
			suspects = append(suspects, g.character)
		}
	}
	// One odd letter is a matter of style. Many are a cipher.
	if len(suspects)+len(bad) < max(4, len(drawn)/3) {
		suspects = nil
	}
	for _, characters := range twins {
		if len(characters) > mostTwins {
			suspects = append(suspects, characters...)
		}
	}
	for _, character := range suspects {
		bad[character] = true
	}
	return bad
}

// Compare finds g's best likeness to its own character and to any that is unlike
// it. g remembers them, so that a glyph that is judged again is compared only once.
func (g *Glyph) Compare(references []Glyph) {
	// No other character can beat a likeness of convincing by enough to matter. A character
	// with no reference counts as fairly like itself, so that only a cipher condemns it.
	const convincing, unknown = 0.8, 0.6
	if g.compared {
		return
	}
	g.compared = true
	known := false
	for i := range references {
		if reference := &references[i]; unicode.ToLower(reference.character) == unicode.ToLower(g.character) {
			known, g.own = true, max(g.own, g.Likeness(reference))
			g.isSystem = g.isSystem || reference.character == g.character && bytes.Equal(reference.coverage, g.coverage)
		}
	}
	if !known {
		g.own = unknown
	}
	for i := 0; i < len(references) && g.own < convincing; i++ {
		if likeness := g.Likeness(&references[i]); likeness > g.other && !looksAlike(references[i].character, g.character) {
			g.other = likeness
		}
	}
}

func looksAlike(a, b rune) bool {
	a, b = unicode.ToLower(a), unicode.ToLower(b)
	for _, group := range lookAlikes {
		if strings.ContainsRune(group, a) && strings.ContainsRune(group, b) {
			return true
		}
	}
	return false
}
