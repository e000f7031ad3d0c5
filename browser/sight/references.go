package sight

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"strings"
	"unicode"
)

// referenceFamilies are the system's own fonts, which a page cannot replace.
var referenceFamilies = []string{"sans-serif", "serif", "monospace"}

const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// references holds the system's glyphs, by slant and characters.
type references map[[2]string][]glyph

func (known references) get(ctx context.Context, f *frame, slant, characters string) ([]glyph, error) {
	key := [2]string{slant, characters}
	if known[key] != nil || characters == "" {
		return known[key], nil
	}
	for _, family := range referenceFamilies {
		glyphs, err := font{f, family, slant}.draw(ctx, []rune(characters))
		if err != nil {
			return nil, err
		}
		known[key] = append(known[key], glyphs...)
	}
	return known[key], nil
}

func (f font) badCharacters(ctx context.Context, characters []rune, known references) (map[rune]bool, error) {
	if len(characters) == 0 {
		return nil, nil
	}
	drawn, err := f.draw(ctx, characters)
	if err != nil {
		return nil, err
	}
	// Weight changes a shape too little to matter.
	latin, err := known.get(ctx, f.frame, strings.TrimRight(f.slant, "0123456789"), alphabet)
	if err != nil {
		return nil, err
	}
	rare := slices.DeleteFunc(slices.Clone(characters), func(r rune) bool { return r <= unicode.MaxASCII })
	others, err := known.get(ctx, f.frame, f.slant, string(rare))
	return deceptive(drawn, slices.Concat(latin, others)), err
}

func (f font) draw(ctx context.Context, characters []rune) ([]glyph, error) {
	var encoded []byte
	if err := f.frame.script.call(ctx, &encoded, "glyphs", f.families, f.slant, strings.Split(string(characters), "")); err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	glyphs := make([]glyph, len(characters))
	for i, r := range characters {
		cell := image.NewAlpha(image.Rect(0, 0, glyphCell, glyphCell))
		draw.Draw(cell, cell.Rect, picture, image.Pt(0, i*glyphCell), draw.Src)
		glyphs[i] = newGlyph(r, cell.Pix)
	}
	return glyphs, nil
}
