package browser

import (
	"context"
	"net/http"
	"net/url"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// nowhere is the address of inline HTML that has no base.
const nowhere = "http://inline.invalid/"

const noteSheets page.Note = "The HTML links to style sheets that were not loaded, so text that they would hide may be included."

// inlineAddress is where inline HTML is made to seem to come from. It is never
// a file address, which would give the page the file system.
func inlineAddress(base string) string {
	if target, err := url.Parse(base); err == nil && target.Host != "" && (target.Scheme == "http" || target.Scheme == "https") {
		return base
	}
	return nowhere
}

// answerInline gives the HTML to the first request and refuses all others. The
// proxy stays shut too, for what cannot be intercepted.
func (i *interceptor) answerInline(p *paused, first bool) proto.Request {
	if first {
		return proto.FetchFulfillRequest{
			RequestID:       p.RequestID,
			ResponseCode:    http.StatusOK,
			ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html; charset=utf-8"}},
			Body:            []byte(i.HTML),
		}
	}
	if p.ResourceType == proto.NetworkResourceTypeStylesheet {
		i.page.Note(noteSheets)
	}
	return refuse(p)
}

// keepLinksRelative leaves links as they were written, since nothing resolves
// against about:blank. A base of the page's own comes first, and wins.
func keepLinksRelative(ctx context.Context, tab *devtools.Tab) error {
	const addBase = `document.documentElement?.append(Object.assign(document.createElement("base"), {href: "about:blank"}))`
	return tab.Main().Eval(ctx, addBase, nil)
}
