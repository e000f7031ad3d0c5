// Package sight decides which text on a frozen page a person can see.
package sight

import (
	"context"

	"picket/browser/devtools"
	"picket/page"
)

// Options shape one measurement.
type Options struct {
	Selector   string // marks the elements that match as Selected
	KeepAttr   string // an attribute to keep besides page.KeptAttrs
	Screenshot bool   // fills Document.Screenshot
}

// Measure reads a settled, frozen tab.
func Measure(ctx context.Context, tab *devtools.Tab, _ Options) (*page.Document, error) {
	text := &page.Node{Kind: page.Text, Sight: page.Seen}
	root := &page.Node{Tag: "body", Style: page.Style{Display: page.Block}, Children: []*page.Node{text}}
	return &page.Document{Engine: page.EngineBrowser, Root: root}, tab.Main().Eval(ctx, "document.body.innerText", &text.Text)
}
