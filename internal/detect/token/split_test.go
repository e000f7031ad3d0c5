package token

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// vocabularyOf numbers the spellings from just after Unknown, at a cost of 10 each.
func vocabularyOf(spellings ...string) *Vocabulary {
	const slots = 256
	v := &Vocabulary{edges: make([]byte, 4*slots), pieces: make([]byte, 2*slots), costs: []byte{0, 0, 0, 255}}
	for _, spelling := range spellings {
		var node uint32
		for _, b := range []byte(spelling) {
			// Trying each free slot leaves the hash to the code under test.
			for slot := 0; v.child(node, b) == 0; slot++ {
				if edge := v.edges[4*slot:]; binary.LittleEndian.Uint32(edge) == 0 {
					binary.LittleEndian.PutUint32(edge, (node+1)<<8|uint32(b))
					if v.child(node, b) == 0 {
						binary.LittleEndian.PutUint32(edge, 0)
					}
				}
			}
			node = v.child(node, b)
		}
		binary.LittleEndian.PutUint16(v.pieces[2*(node-1):], ID(len(v.costs)))
		v.costs = append(v.costs, 10)
	}
	return v
}

func TestAWordIsSpeltWithThePiecesThatCostLeast(t *testing.T) {
	spellings := []string{"<unknown>", " ", " re", " read", "d", "address", "r", "e", "s", "海", "港"}
	vocabulary := vocabularyOf(spellings[1:]...)
	for line, want := range map[string][]string{
		"read":                          {" read"},
		"readdress":                     {" re", "address"},
		"readress  reads":               {" read", "r", "e", "s", "s", " read", "s"},
		"海港":                            {" ", "海", "港"},
		"re船s\xff":                      {" re", "<unknown>", "s", "<unknown>"},
		"resssss":                       {" re", "s", "s"},
		"r" + strings.Repeat("海港", 200): append([]string{" ", "r"}, slices.Repeat([]string{"海", "港"}, 200)...),
	} {
		var got []string
		for _, id := range vocabulary.appendTokens(nil, line) {
			got = append(got, spellings[id-Unknown])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%.20q: got %q, want %q", line, got, want)
		}
	}
}
