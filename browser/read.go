package browser

import (
	"context"

	"picket/browser/internal/expand"
	"picket/browser/internal/recycled"
	"picket/browser/internal/settle"
	"picket/browser/internal/sight"
	"picket/internal/browserpool"
	"picket/internal/page"
)

// readIn is one attempt at a read: open a tab, measure its page, close it.
func (b *Browser) readIn(ctx context.Context, in *browserpool.Context, request Request) (*page.Document, error) {
	ctx, cancel := withDefaultTimeout(ctx)
	defer cancel()
	t := b.openTab(ctx, in, in.Tab, request)
	defer t.close()
	keepAssets := t.useAssets(ctx, &b.assets)
	var doc *page.Document
	err := t.run(ctx, func(ctx context.Context) (err error) {
		if err = t.load(ctx); err == nil {
			doc, err = t.settleAndMeasure(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if filter := t.requests.filter; filter != nil {
		dropped, _ := filter.Outcome() // A read asks nobody, so its requests are only ever dropped.
		for _, note := range dropped {
			t.page.Note(note)
		}
	}
	keepAssets()
	t.annotate(doc)
	if t.HTML != "" {
		doc.URL, doc.Status = t.URL, 0
	}
	return doc, nil
}

// load starts to load the page of the tab's request.
func (t *tab) load(ctx context.Context) error {
	t.report("loading")
	if t.WaitFor != "" {
		if err := settle.CheckSelector(ctx, t.cdp, t.WaitFor); err != nil {
			return err
		}
	}
	if err := t.requests.start(ctx); err != nil {
		return err
	}
	address := t.URL
	if t.HTML == "" {
		t.context.Proxy.Open()
	} else {
		address = inlineAddress(t.URL)
	}
	if err := t.navigate(ctx, address); err != nil {
		return err
	}
	if t.Patience > 0 {
		t.page.WaitAtMost(t.Patience)
	}
	return nil
}

// settleAndMeasure starts again if the page replaces its document meanwhile.
func (t *tab) settleAndMeasure(ctx context.Context) (*page.Document, error) {
	options := settle.Options{WaitFor: t.WaitFor, Stay: t.HTML != "", Loaded: func() { t.report("scrolling") }}
	for {
		if err := t.page.Settle(ctx, options); err != nil {
			return nil, err
		}
		documents := t.page.Documents()
		if err := t.loadFailure(); err != nil {
			return nil, err
		}
		t.report("measuring")
		doc, err := t.expandAndMeasure(ctx)
		if t.page.Documents() == documents || ctx.Err() != nil {
			return doc, err
		}
		if err := t.cdp.Thaw(ctx); err != nil {
			return nil, err
		}
	}
}

func (t *tab) expandAndMeasure(ctx context.Context) (*page.Document, error) {
	screenshot := t.Screenshot
	freezeAndMeasure := func(ctx context.Context, options sight.Options) (*page.Document, error) {
		if err := t.page.Freeze(ctx); err != nil {
			return nil, err
		}
		if t.HTML != "" && t.URL == "" {
			if err := keepLinksRelative(ctx, t.cdp); err != nil {
				return nil, err
			}
		}
		options.Screenshot, screenshot = screenshot, false // only the first is kept
		return t.measure(ctx, options)
	}
	whole := recycled.NewReader(t.cdp, t.page, freezeAndMeasure)
	if !t.Expand {
		return whole.Measure(ctx)
	}
	t.report("expanding")
	t.requests.onlyRead()
	return expand.Run(ctx, t.cdp, t.page, whole.Measure)
}

func (t *tab) report(stage string) {
	if t.Progress != nil {
		t.Progress(stage)
	}
}
