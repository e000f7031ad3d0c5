package office

import (
	"encoding/hex"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/glyph"
)

// isDeceptiveFont reports whether a part is a font that draws other letters than it is asked for.
// Word scrambles the start of one with a key, which is a GUID.
func (a *archive) isDeceptiveFont(name, key string) bool {
	const maxFonts, scrambled = 200, 32
	if verdict, known := a.fonts[name+key]; known || len(a.fonts) >= maxFonts {
		return verdict || !known
	}
	file, _ := a.unpack(name) // a viewer passes over a font that it cannot load
	mask, _ := hex.DecodeString(strings.NewReplacer("{", "", "}", "", "-", "").Replace(key))
	for i := 0; i < min(scrambled, len(file)) && len(mask) > 0; i++ {
		file[i] ^= mask[len(mask)-1-i%len(mask)]
	}
	a.fonts[name+key] = glyph.IsDeceptiveFile(file)
	return a.fonts[name+key]
}

// deceptiveFonts returns the names, in lower case, of such fonts in a Word document's table of them.
func (a *archive) deceptiveFonts(table string) map[string]bool {
	names, targets := map[string]bool{}, a.relationsOf(table).byID
	for font := range a.xml(table).Each("w:font") {
		for _, face := range font.Nodes() {
			if strings.HasPrefix(face.Name, "w:embed") && a.isDeceptiveFont(targets[face.Attr("r:id")], face.Attr("w:fontKey")) {
				names[strings.ToLower(font.Attr("w:name"))] = true
			}
		}
	}
	return names
}

// isInDeceptiveFont reports whether a run is set in one of them.
func (w *word) isInDeceptiveFont(run *xmltree.Element, properties cascade) bool {
	return len(w.deceptive) > 0 && run.Child("w:t") != nil && w.deceptive[strings.ToLower(properties.attr("w:ascii", "w:rFonts"))]
}
