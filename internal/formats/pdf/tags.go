package pdf

import "picket/internal/formats/pdf/layout"

const maxTags, maxTagDepth = 50_000, 64

// tags returns the part of the file's logical structure that lies on the page, or nil.
func (s *surface) tags() *layout.Tag {
	tree := s.pointer("FPDF_StructTree_GetForPage", s.loaded)
	if tree == 0 {
		return nil
	}
	defer s.call("FPDF_StructTree_Close", tree)
	root, left := &layout.Tag{Role: "Document"}, maxTags
	for i := range s.count("FPDF_StructTree_CountChildren", tree) {
		if element := s.pointer("FPDF_StructTree_GetChildAtIndex", tree, i); element != 0 {
			root.Children = append(root.Children, s.tagOf(element, 0, &left))
		}
	}
	if left <= 0 {
		return nil
	}
	return root
}

func (s *surface) tagOf(element handle, depth int, left *int) *layout.Tag {
	*left--
	tag := &layout.Tag{Role: s.wideText("FPDF_StructElement_GetType", element)}
	for i, count := handle(0), s.count("FPDF_StructElement_CountChildren", element); i < count && depth < maxTagDepth && *left > 0; i++ {
		if child := s.pointer("FPDF_StructElement_GetChildAtIndex", element, i); child != 0 {
			tag.Children = append(tag.Children, s.tagOf(child, depth+1, left))
		} else if id := s.integer("FPDF_StructElement_GetChildMarkedContentID", element, i); id >= 0 {
			tag.Children = append(tag.Children, &layout.Tag{IsContent: true, ID: id})
		}
	}
	return tag
}
