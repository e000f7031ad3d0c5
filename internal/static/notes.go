package static

import (
	"strings"
	"unicode/utf8"

	"picket/internal/page"
)

// nearlyBlank is the number of seen characters below which a page has no content of its own.
const nearlyBlank = 200

// tally counts the seen and the undecided characters. If the styles were left
// incomplete, no text can be vouched for.
func (r *reading) tally() {
	for node := range r.doc.Root.All() {
		if r.exhausted && node.Sight == page.Seen {
			node.Sight = page.Undecided
		}
		switch {
		case node.Kind != page.Text:
		case node.Sight == page.Undecided:
			r.undecided += utf8.RuneCountInString(strings.TrimSpace(node.Text))
		case node.Sight == page.Seen && r.seen < nearlyBlank:
			r.seen += utf8.RuneCountInString(strings.TrimSpace(node.Text))
		}
	}
}

// isShellForNoscript reports whether the page is drawn by its scripts and keeps
// a whole version of itself, or styles that show it, for people who run none. That
// version is then what there is to see. Its author gains nothing by it: a page
// with scripts can already hide from people what is plain in its HTML.
func (r *reading) isShellForNoscript() bool {
	return r.scripted && (r.seen < nearlyBlank && r.noscriptBytes > 5*nearlyBlank || r.seen == 0 && r.noscriptStyles)
}

// addNotes says what was not done.
func (r *reading) addNotes() {
	fetches := r.options.FetchSheet != nil
	r.doc.NoteIf(r.needsBrowser, "Read without a browser: scripts and layout were not run.")
	r.doc.NoteIf(r.scriptsOff, "Scripts draw this page, so it is shown as it is to a person who has them turned off.")
	r.doc.NoteIf(r.scripted && r.seen < nearlyBlank, "The page shows little until its scripts run, so a browser may find more.")
	r.doc.NoteIf(r.missingSheets > 0 && !fetches, "Linked style sheets were not loaded (%d): the HTML was judged as given.", r.missingSheets)
	r.doc.NoteIf(r.missingSheets > 0 && fetches, "Style sheets that could not be loaded: %d.", r.missingSheets)
	r.doc.NoteIf(r.linksFonts, "Linked fonts were not checked.")
	r.doc.NoteIf(r.missingFrames > 0, "Frames that were not loaded: %d.", r.missingFrames)
	r.doc.NoteIf(r.exhausted, "The page's styles are too complex to evaluate without a browser.")
	r.doc.NoteIf(r.undecided > 0, "Withheld %d characters that could not be proved visible without a browser.", r.undecided)
}
