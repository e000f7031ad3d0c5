// Package maincontent tells a page's own content from its surroundings.
package maincontent

import "picket/extract/passage"

// Choose returns, for each passage, whether it is main content.
func Choose(index *passage.Index, _ string) []bool {
	outside := make([]bool, len(index.Elements))
	for i, element := range index.Elements {
		tag := element.Node.Tag
		outside[i] = outside[element.Parent] || tag == "nav" || tag == "footer" || tag == "aside"
	}
	kept := make([]bool, len(index.Passages))
	for i, p := range index.Passages {
		kept[i] = p.Withheld || !outside[p.Block]
	}
	return kept
}
