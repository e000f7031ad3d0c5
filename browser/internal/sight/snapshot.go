package sight

import (
	"strconv"
	"strings"
)

// snapshot is the part of a DOM snapshot that tells of pseudo-elements.
type snapshot struct {
	Strings   []string
	Documents []snapshotDocument
}

type snapshotDocument struct {
	ScrollOffsetX, ScrollOffsetY float64
	Nodes                        struct {
		ParentIndex, NodeName []int
		Attributes            [][]int
	}
	Layout struct {
		NodeIndex, Text []int
		Bounds          [][4]float64
	}
	TextBoxes struct {
		LayoutIndex, Start, Length []int
		Bounds                     [][4]float64
	}
}

type pseudoKey struct {
	host int
	name string
}

func (s *snapshot) text(index int) string {
	if index < 0 {
		return ""
	}
	return s.Strings[index]
}

// pseudoElements finds those whose hosts carry their number in the given attribute.
func (s *snapshot) pseudoElements(label string) map[pseudoKey]*generated {
	found := map[pseudoKey]*generated{}
	for _, doc := range s.Documents {
		type part struct {
			*generated
			start int
		}
		parts := map[int]part{}
		for i, index := range doc.Layout.NodeIndex {
			key, ok := s.keyOf(&doc, index, label)
			if !ok {
				continue
			}
			if found[key] == nil {
				found[key] = &generated{box: doc.inWindow(doc.Layout.Bounds[i])}
			}
			parts[i] = part{found[key], countUnits(found[key].text)}
			found[key].text += s.text(doc.Layout.Text[i])
		}
		for i, index := range doc.TextBoxes.LayoutIndex {
			if p, ok := parts[index]; ok {
				start := p.start + doc.TextBoxes.Start[i]
				p.pieces = append(p.pieces, piece{[2]int{start, start + doc.TextBoxes.Length[i]}, doc.inWindow(doc.TextBoxes.Bounds[i])})
			}
		}
	}
	return found
}

func (s *snapshot) keyOf(doc *snapshotDocument, index int, label string) (pseudoKey, bool) {
	name := s.text(doc.Nodes.NodeName[index])
	if !strings.HasPrefix(name, "::") {
		return pseudoKey{}, false
	}
	attributes := doc.Nodes.Attributes[doc.Nodes.ParentIndex[index]]
	for i := 0; i+1 < len(attributes); i += 2 {
		if s.text(attributes[i]) == label {
			host, err := strconv.Atoi(s.text(attributes[i+1]))
			return pseudoKey{host, name}, err == nil
		}
	}
	return pseudoKey{}, false
}

func (d *snapshotDocument) inWindow(rect [4]float64) box {
	corner := point{rect[0] - d.ScrollOffsetX, rect[1] - d.ScrollOffsetY}
	return box{Min: corner, Max: corner.Plus(point{rect[2], rect[3]})}
}
