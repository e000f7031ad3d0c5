package sight

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"picket/internal/devtools"
	"picket/internal/glyph"
)

// referenceFamilies are the system's own fonts, which a page cannot replace.
var referenceFamilies = []string{"sans-serif", "serif", "monospace"}

const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Alphabets keeps the letters of the system's fonts, with which downloaded fonts
// are compared, so that no read need draw them. It is safe for concurrent use.
type Alphabets struct {
	drawn atomic.Pointer[references]
}

// Learn draws the letters, unless that has been done. They serve every later
// read, so the tab must hold no page but Picket's own.
func (a *Alphabets) Learn(ctx context.Context, tab *devtools.Tab) error {
	if a.drawn.Load() != nil {
		return nil
	}
	s, err := startScript(ctx, tab.Main())
	if err != nil {
		return err
	}
	defer s.release()
	drawn := references{}
	for _, slant := range []string{"", italic} {
		if _, err := drawn.get(ctx, s, specimen{slant, alphabet}); err != nil {
			return err
		}
	}
	a.drawn.Store(&drawn)
	return nil
}

// references returns a copy that one read may add to.
func (a *Alphabets) references() references {
	known := references{}
	if a != nil && a.drawn.Load() != nil {
		maps.Copy(known, *a.drawn.Load())
	}
	return known
}

// specimen is some characters in one style and weight.
type specimen struct{ slant, characters string }

// references holds the system's glyphs.
type references map[specimen][]glyph.Glyph

func (known references) get(ctx context.Context, s *script, wanted specimen) ([]glyph.Glyph, error) {
	if known[wanted] != nil || wanted.characters == "" {
		return known[wanted], nil
	}
	var drawings []drawing
	for _, family := range referenceFamilies {
		drawings = append(drawings, s.startDrawing(family, wanted))
	}
	for _, d := range drawings {
		glyphs, err := d.glyphs(ctx)
		if err != nil {
			return nil, err
		}
		known[wanted] = append(known[wanted], glyphs...)
	}
	return known[wanted], nil
}

// around returns the glyphs that a specimen's could be, or be mistaken for.
func (known references) around(ctx context.Context, s *script, drawn specimen) ([]glyph.Glyph, error) {
	if drawn.characters == "" {
		return nil, nil
	}
	// Weight changes a shape too little to matter.
	latin, err := known.get(ctx, s, specimen{strings.TrimRight(drawn.slant, "0123456789"), alphabet})
	if err != nil {
		return nil, err
	}
	// The characters are sorted, so ASCII comes first.
	others, err := known.get(ctx, s, specimen{drawn.slant, strings.TrimLeft(drawn.characters, alphabet)})
	return slices.Concat(latin, others), err
}

// drawing is a specimen that the browser has been asked to draw.
type drawing struct {
	specimen
	call *devtools.Call
}

func (s *script) startDrawing(families string, wanted specimen) drawing {
	return drawing{wanted, s.start("glyphs", families, wanted.slant, wanted.characters)}
}

var errBadDrawing = errors.New("a font's letters arrived damaged")

func (d drawing) glyphs(ctx context.Context) ([]glyph.Glyph, error) {
	var cells [][]byte
	if err := d.call.Value(ctx, &cells); err != nil {
		return nil, err
	}
	characters := []rune(d.characters)
	if len(cells) != len(characters) || slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) != glyph.Cell*glyph.Cell }) {
		return nil, errBadDrawing
	}
	glyphs := make([]glyph.Glyph, len(cells))
	for i, cell := range cells {
		glyphs[i] = glyph.New(characters[i], cell)
	}
	return glyphs, nil
}
