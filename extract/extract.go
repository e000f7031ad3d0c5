// Package extract turns a screened page into what an agent reads: its main
// content or a chosen part, as Markdown, text or HTML, in parts of bounded length.
//
// Each step that leaves text out goes through Safe.Without, so that the passages
// that become neighbours are screened together.
package extract

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"picket/extract/internal/blocks"
	"picket/extract/internal/markup"
	"picket/internal/page"
	"picket/internal/parallel"
	"picket/quarantine"
)

// Mode says how much of a page is wanted.
type Mode string

// The modes.
const (
	Main Mode = "main" // without menus, footers and other surroundings
	Full Mode = "full" // everything seen
)

// Format is a way of writing content.
type Format string

// The formats.
const (
	Markdown Format = "markdown"
	Text     Format = "text"
	HTML     Format = "html"
)

// Options say what to render. Their zero value is the main content as Markdown.
type Options struct {
	Mode     Mode
	Format   Format
	Selector string // only the elements that match, whatever the Mode
	Address  string // as it was asked for: the content starts at the part that its fragment names
	Find     string // only the sections that mention this phrase
	Outline  bool   // only the headings, with their offsets in the content without Outline
	Images   bool   // name each image, with its address
}

// Content is a rendered page.
type Content struct {
	safe     *quarantine.Safe
	document *markup.Document
	notes    []page.Note
}

// Render renders a page. It fails on an unknown mode or format, or a bad selector.
func Render(ctx context.Context, safe *quarantine.Safe, options Options) (*Content, error) {
	write, err := writerOf(cmp.Or(options.Format, Markdown))
	if err != nil {
		return nil, err
	}
	if options.Mode = cmp.Or(options.Mode, Main); options.Mode != Main && options.Mode != Full {
		return nil, fmt.Errorf("mode must be main or full, not %.40q", options.Mode)
	}

	c := &Content{safe: safe}
	wall := parallel.Start(func() page.Note { return wallNote(safe) })
	if err := c.narrow(ctx, options); err != nil {
		return nil, err
	}
	if note := wall(); note != "" {
		c.notes = slices.Insert(c.notes, 0, note)
	}

	read := blocks.Build(c.root(), blocks.Options{URL: safe.URL(), Images: options.Images})
	c.document = write(read.Blocks)
	if options.Outline {
		c.document = write(c.outline(ctx))
		return c, nil
	}
	if c.document.Length == 0 && len(c.notes) == 0 {
		c.notes = append(c.notes, emptyNote(options))
	}
	if read.Collapsed > 0 {
		c.note("Tabs or sections marked as collapsed were not opened (%d). Use expand to read them.", read.Collapsed)
	}
	if read.Pictured > 0 {
		c.note("Formulas drawn as images are left out (%d). Use images for their alt text, if they have any.", read.Pictured)
	}
	return c, nil
}

func emptyNote(options Options) page.Note {
	switch {
	case options.Selector != "":
		return "What the selector matches has no seen text."
	case !options.Images:
		return "There is no seen text to show. Use images for the names of any pictures, or take a screenshot."
	}
	return "There is no seen text to show."
}

func writerOf(format Format) (func([]blocks.Block) *markup.Document, error) {
	switch format {
	case Markdown:
		return markup.Markdown, nil
	case Text:
		return markup.Text, nil
	case HTML:
		return markup.HTML, nil
	}
	return nil, fmt.Errorf("format must be markdown, text or html, not %.40q", format)
}

// Safe returns the page that was rendered. It may withhold more than the one
// given to Render, if leaving text out joined the halves of an instruction.
func (c *Content) Safe() *quarantine.Safe { return c.safe }

// Notes say what rendering left out, and whether the page looks like a wall.
func (c *Content) Notes() []page.Note { return slices.Clone(c.notes) }

func (c *Content) root() *page.Node { return page.Unseal(c.safe.Tree()) }

func (c *Content) note(format string, numbers ...any) {
	c.notes = append(c.notes, page.Note(fmt.Sprintf(format, numbers...)))
}

// Size estimates how many bytes the Content keeps in memory. It visits every node.
func (c *Content) Size() int {
	const perNode, perAttr, perBreak = 160, 32, 16
	size := len(c.document.Text) + perBreak*len(c.document.Breaks)
	for n := range c.root().All() {
		size += perNode + len(n.Text)
		for _, attr := range n.Attrs {
			size += perAttr + len(attr.Value)
		}
	}
	return size
}
