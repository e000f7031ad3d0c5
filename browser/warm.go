package browser

import (
	"context"
	_ "embed"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/settle"
	"picket/browser/internal/sight"
	"picket/internal/devtools"
)

//go:embed warm.html
var warmPage string

// warmUp has a blank tab lay out and measure a page of Picket's own. The read
// that follows gets the same process, with its fonts loaded and its code paged in.
func (b *Browser) warmUp(ctx context.Context, tab *devtools.Tab) error {
	if err := sight.Prepare(ctx, tab); err != nil {
		return err
	}
	if err := tab.Session().Do(ctx, proto.PageSetDocumentContent{FrameID: tab.Main().ID, HTML: warmPage}, nil); err != nil {
		return err
	}
	if err := settle.WarmUp(ctx, tab); err != nil {
		return err
	}
	if _, err := sight.Measure(ctx, tab, sight.Options{}); err != nil {
		return err
	}
	return b.alphabets.Learn(ctx, tab)
}
