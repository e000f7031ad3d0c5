package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"picket/browser/internal/recycled"
	"picket/browser/internal/sight"
	"picket/internal/page"
)

// View is a session's current page with its controls, or the dialog that is open over it.
type View struct {
	*page.Document
	// Page differs between any two documents of the session. It is empty for a dialog.
	Page string
}

// View freezes the session, and measures its page unless nothing has run since the last time.
func (s *Session) View(ctx context.Context) (*View, error) {
	var view *View
	var err error
	for range maxTabs { // A tab may close while it is measured.
		err = s.run(ctx, func(ctx context.Context) (err error) {
			view, err = s.look(ctx)
			return err
		})
		if view != nil || err != nil {
			break
		}
	}
	if open := s.openDialog(); open != nil && errors.Is(err, errDialog) {
		open.shown, view, err = true, &View{Document: open.document()}, nil
	}
	if err != nil || view == nil {
		return nil, cmp.Or(s.dropClosedTabs(), err)
	}
	s.noteTabs()
	doc := *view.Document
	s.current.annotate(&doc)
	s.current.page.Renew(waitingDeadline(ctx))
	s.note(doc.Notes...)
	doc.Notes, s.notes, s.stepped = s.notes, nil, false
	return &View{&doc, view.Page}, nil
}

// Refresh lets the page catch up with what has come since it was frozen, and waits for a CSS selector if one is given.
func (s *Session) Refresh(ctx context.Context, waitFor string) error {
	err := s.run(ctx, func(ctx context.Context) error {
		if err := s.thaw(ctx); err != nil {
			return err
		}
		if waitFor != "" {
			return s.finish(ctx, s.current.page.AwaitSelector(ctx, waitFor))
		}
		return s.finish(ctx, s.current.page.CatchUp(ctx))
	})
	if errors.Is(err, errDialog) {
		return nil
	}
	return err
}

// look returns the view of the current tab, which it leaves frozen.
func (s *Session) look(ctx context.Context) (*View, error) {
	if s.view != nil {
		return s.view, nil
	}
	t := s.current
	doc, err := s.measure(ctx, sight.Options{KeepAttrs: []string{recycled.RowCount}, Live: func(ctx context.Context, live *sight.Live) error {
		return s.controls.Annotate(ctx, t.cdp, live)
	}})
	if err != nil {
		return nil, err
	}
	recycled.NoteUndrawnRows(doc)
	s.view = &View{doc, fmt.Sprint(t.cdp.Main().ID, " ", t.page.Documents())}
	return s.view, nil
}

// measure starts again if the page replaces its document meanwhile.
func (s *Session) measure(ctx context.Context, options sight.Options) (*page.Document, error) {
	for t := s.current; ; {
		if t.page.HasNewDocument() {
			if err := errors.Join(s.thaw(ctx), t.page.AwaitLoad(ctx)); err != nil {
				return nil, err
			}
		}
		err := s.freeze(ctx)
		var doc *page.Document
		switch latest, _ := t.navigation.current(); {
		case err != nil:
		case t.cdp.Main().Failed: // the browser's own error page
			doc = &page.Document{URL: withoutUser(latest.url), Engine: page.EngineBrowser, Root: &page.Node{Tag: "body"}}
		default:
			doc, err = t.measure(ctx, options)
		}
		if !t.page.HasNewDocument() || ctx.Err() != nil {
			return doc, err
		}
	}
}
