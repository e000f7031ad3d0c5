package recycled

import (
	"testing"

	"picket/internal/page"
)

func TestAGridWithUndrawnRowsGetsANote(t *testing.T) {
	for count, want := range map[string]int{"": 0, "3": 0, "100": 1} {
		body := element("body", &page.Node{})
		grid := element("div", body)
		body.Children, grid.Attrs = []*page.Node{grid}, []page.Attr{{Name: "role", Value: "grid"}, {Name: RowCount, Value: count}}
		for i := range 3 {
			row := element("tr", grid)
			row.Box = page.RectAt(0, float64(20*i), 100, 20)
			grid.Children = append(grid.Children, row)
		}
		doc := &page.Document{Root: body}
		if NoteUndrawnRows(doc); len(doc.Notes) != want {
			t.Errorf("3 rows of %q: got %q", count, doc.Notes)
		}
	}
}
