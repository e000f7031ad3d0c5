package settle

import (
	"context"
	"strings"

	"picket/internal/devtools"
)

// A refresh is followed if it is quick, or if it is on a page that is little but
// a notice and a person would wait for it.
const (
	quickRefreshSeconds  = 2
	noticeRefreshSeconds = 15
)

// refresh is a navigation that the main document has scheduled.
type refresh struct {
	URL   string
	Delay float64 // seconds
}

// load waits for the page, and then for any page that it refreshes to.
func (p *Page) load(ctx context.Context, limits timeouts, options Options) error {
	for {
		if err := p.wait(ctx, limits, ""); err != nil {
			return err
		}
		next, main := p.traffic.takeRefresh(), p.tab.Main()
		soon := next.Delay <= quickRefreshSeconds || next.Delay <= noticeRefreshSeconds && p.views[0].Sparse
		if !strings.HasPrefix(next.URL, "http") || next.URL == main.URL || !soon || options.Stay || p.Expired() {
			return nil
		}
		// The page navigates itself, so this reaches nothing that it could not.
		// It fails only if the page has already gone there.
		_ = main.Eval(ctx, "location.replace("+devtools.Quote(next.URL)+")", nil)
	}
}

func (t *traffic) scheduleRefresh(n *notice) {
	if n.FrameID == t.mainFrame && strings.HasSuffix(n.Reason, "Refresh") {
		t.refresh = n.refresh
	}
}

func (t *traffic) takeRefresh() refresh {
	t.mu.Lock()
	defer t.mu.Unlock()
	next := t.refresh
	t.refresh = refresh{}
	return next
}
