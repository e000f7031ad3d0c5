// Package page is the document that every engine produces: a tree of nodes, and
// for each run of text whether a person can see it and, if not, why.
//
// Everything in a Document is untrusted. It reaches an agent only through
// package quarantine.
package page

import "fmt"

// The window that a page is judged in, in CSS pixels.
const (
	WindowWidth  = 1280
	WindowHeight = 800
)

// Engine names what produced a Document.
type Engine string

// The engines.
const (
	EngineBrowser Engine = "browser"
	EngineStatic  Engine = "static"
)

// Source is a page's bytes before an engine has read them.
type Source struct {
	URL         string // final address, or the base of inline HTML; may be empty
	Status      int    // HTTP status; zero for inline input
	ContentType string // the Content-Type header, with its parameters
	Policy      string // the Content-Security-Policy headers
	Body        []byte
}

// Document is one page as an engine found it, unseen text included.
type Document struct {
	URL    string // final address, after redirects
	Status int    // HTTP status; zero for inline input
	Title  string
	Engine Engine
	Root   *Node
	Notes  []Note

	// Partial marks a long file of which only the start was read, since no more was asked for.
	Partial bool

	// Undrawn is text that no browser draws and that has no node: comments,
	// metadata, and title, ARIA and data attributes. It is screened for the
	// verdict and never returned.
	Undrawn []string

	// Screenshot is a PNG of the page from its top left corner, at one pixel
	// per CSS pixel. Only an inspection asks for it.
	Screenshot []byte
}

// Note tells the agent what was left out, cut short or still loading. It is
// written by Picket, from constants and numbers, and never holds page text.
type Note string

// NoteIf adds a note, if it applies.
func (d *Document) NoteIf(applies bool, format string, numbers ...any) {
	if applies {
		d.Notes = append(d.Notes, Note(fmt.Sprintf(format, numbers...)))
	}
}
