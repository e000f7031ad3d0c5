// Package quarantine drops the text that a person cannot see and withholds the
// text that gives an agent orders. What is left is a Safe or a SafeText, which
// no other package can construct.
package quarantine

import (
	"maps"
	"slices"
	"strconv"

	"picket/internal/page"
)

// Item describes something that was withheld. It never holds the text.
type Item struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
	Length int    `json:"length"` // in characters

	// Certain is true when a rule found it, and false when a model or the judge did.
	Certain bool `json:"-"`
}

// Evidence is an Item with its text and place, for a person to inspect.
type Evidence struct {
	Item
	Text  string
	Sight page.Sight
	Box   page.Rect // zero when the text has no box
}

// Safe is a page that has been screened.
type Safe struct {
	screener *Screener
	options  Options
	// loadedFrom is the unscreened address, and released holds the text of each block that a person let through.
	loadedFrom string
	released   map[string]bool

	root     *page.Node
	title    string
	url      string
	status   int
	engine   page.Engine
	withheld []Item
	hidden   map[string]int
	notes    []page.Note
}

// Tree returns the tree. It holds only seen, screened text and Withheld nodes,
// and its href, src and alt attributes are screened too.
func (s *Safe) Tree() page.Sealed[*page.Node] { return page.Seal(s.root) }

// Title returns the page's title, screened and capped in length.
func (s *Safe) Title() string { return s.title }

// URL returns the page's final address, screened like a link.
func (s *Safe) URL() string { return s.url }

// Status returns the HTTP status, or zero for inline input.
func (s *Safe) Status() int { return s.status }

// Engine returns the engine that read the page.
func (s *Safe) Engine() page.Engine { return s.engine }

// Withheld lists the instruction-like items, seen or unseen.
func (s *Safe) Withheld() []Item { return slices.Clone(s.withheld) }

// Hidden counts the passages of unseen text by the reason that they are unseen.
func (s *Safe) Hidden() map[string]int { return maps.Clone(s.hidden) }

// Notes returns what the engine and the screening have to say.
func (s *Safe) Notes() []page.Note { return slices.Clone(s.notes) }

// record lists a withheld item and returns its id.
func (s *Safe) record(evidence Evidence) string {
	evidence.ID = itemID(len(s.withheld))
	s.withheld = append(s.withheld, evidence.Item)
	if s.options.Witness != nil {
		s.options.Witness(evidence)
	}
	return evidence.ID
}

func (s *Safe) note(notes ...page.Note) {
	for _, note := range notes {
		if !slices.Contains(s.notes, note) {
			s.notes = append(s.notes, note)
		}
	}
}

func itemID(index int) string { return "w" + strconv.Itoa(index+1) }
