package picket

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"picket/extract"
	"picket/internal/fold"
	"picket/internal/govern"
	"picket/internal/page"
)

// viewer screens a session's pages, and remembers what the agent was last shown.
type viewer struct {
	reader *Reader

	root     *page.Node // of the latest document that was screened
	screened string     // its text, squeezed

	page, text string          // the latest whole view
	links      map[string]bool // those of that page that the caller's record has
}

// shows reports whether the screened page holds a text, whatever its case and spacing.
func (v *viewer) shows(ctx context.Context, doc *page.Document, text string) bool {
	if v.root != doc.Root {
		v.root, v.screened = doc.Root, squeezed(page.Unseal(v.reader.screen(ctx, doc, Request{}, nil).Tree()).SeenText())
	}
	return strings.Contains(v.screened, squeezed(text))
}

// squeezed returns text in lower case, without its white space and the code points that draw nothing.
func squeezed(text string) string {
	text, _ = fold.StripInvisible(text)
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// show returns the session's view. With changes, and while the page is the same, it returns only what is new.
func (s *Session) show(ctx context.Context, request Request, changes bool) (*Result, error) {
	result, err := s.view(ctx, request, changes)
	if err != nil {
		return s.reader.failure(ctx, err)
	}
	result.session = s.id
	return result, nil
}

func (s *Session) view(ctx context.Context, request Request, changes bool) (*Result, error) {
	r, v := s.reader, &s.views
	measuring, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	view, err := s.tabs.View(measuring)
	if err != nil {
		return nil, err
	}
	v.root, v.screened = nil, ""
	screening, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	read, err := r.render(screening, r.screen(screening, view.Document, request, nil), request)
	if err != nil {
		return nil, err
	}
	if err := s.followSignIns(ctx, view); err != nil {
		return nil, err
	}
	served := s.served(view.URL)
	read.notes = append(s.guard.takeNotes(), s.files.takeNotes(served)...)
	if request.Expand {
		read.notes = append(read.notes, "expand does nothing in a session: click what is collapsed.")
	}
	result, err := partOf(read, request)
	if err != nil {
		return nil, err
	}
	isWhole := view.Page != "" && request.Mode == "full" && request.Format == "markdown" && request.Selector+request.Find == "" && !request.Outline && !request.Images
	if view.Page != v.page && view.Page != "" {
		v.page, v.text, v.links, changes = view.Page, "", nil, false
	}
	if isWhole {
		text := read.content.Part(0, result.part.Total).Text
		if changes {
			r.keepChanges(screening, result, v.text, text, request.MaxLength)
		}
		v.text = text
	}
	served.Text, served.Links, served.Echoes = result.Content(), v.newLinks(read.content), s.guard.rules.Echoes
	return result, errors.Join(r.gate.NoteServed(ctx, served), s.list(view.URL))
}

// served describes the current page for the caller's record.
func (s *Session) served(address string) govern.Served {
	return govern.Served{URL: address, SignedIn: s.guard.rules.SignedInAt(address), Private: slices.ContainsFunc(s.tabs.Frames(), s.guard.visit.WasPrivate)}
}

// newLinks returns the addresses of the link controls that no earlier view of the page had.
func (v *viewer) newLinks(content *extract.Content) []string {
	if v.links == nil {
		v.links = map[string]bool{}
	}
	var links []string
	for n := range page.Unseal(content.Safe().Tree()).All() {
		if href := n.Attr("href"); n.Control != nil && href != "" && !v.links[href] {
			v.links[href], links = true, append(links, href)
		}
	}
	return links
}
