package sight

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"picket/internal/devtools"
)

// No script may read the rules of a style sheet from another origin, and without
// them every property of every element must be read. The protocol has their text.

// mayImport matches an import, and an at-rule whose escapes could spell one.
var mayImport = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@(?i:import|[a-z]*\\)`) })

// foreignSheets returns texts that hold every rule of the sheets at some
// addresses, and perhaps more. It returns nil if they cannot all be had.
func (s *script) foreignSheets(ctx context.Context, addresses []string) []string {
	all := s.Sheets()
	asked := map[string][]devtools.Sheet{}
	for _, sheet := range all {
		asked[sheet.URL] = append(asked[sheet.URL], sheet)
	}
	var named []devtools.Sheet
	for _, address := range addresses {
		address, _, _ = strings.Cut(address, "#")
		sheets, known := asked[address]
		if !known {
			return nil
		}
		named, asked[address] = append(named, sheets...), nil
	}
	texts, complete := s.SheetTexts(ctx, named)
	if slices.ContainsFunc(texts, mayImport().MatchString) {
		texts, complete = s.SheetTexts(ctx, all)
	}
	if !complete {
		return nil
	}
	return append([]string{}, texts...)
}
