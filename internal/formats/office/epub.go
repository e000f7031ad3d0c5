package office

import (
	"context"
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
	"picket/internal/static"
)

// bookScheme is that of the addresses of a book's parts. Nothing outside the book is loaded.
const bookScheme = "epub"

// book builds the document of an EPUB.
type book struct {
	*archive
	doc    page.Document
	linked map[string]bool // the parts that the chapters so far lead to
	nodes  int
}

func readBook(a *archive) (*page.Document, error) {
	name := a.partAt("", a.xml("META-INF/container.xml").Find("ocf:rootfile").Attr("full-path"))
	root := a.require(a.xml(name))
	b := book{archive: a, linked: map[string]bool{}, doc: page.Document{Title: root.Find("dc:title").OwnText(), Root: page.NewBlock("article")}}
	parts, locked := map[string]string{}, map[string]bool{}
	for item := range root.Child("opf:manifest").Each("opf:item") {
		if kind := item.Attr("media-type"); strings.Contains(kind, "html") || strings.Contains(kind, "svg") {
			parts[item.Attr("id")] = a.partAt(path.Dir(name), item.Attr("href"))
		}
	}
	for entry := range a.xml("META-INF/encryption.xml").Each("enc:EncryptedData") {
		locked[a.partAt("", entry.Find("enc:CipherReference").Attr("URI"))] = true
	}
	missing, unread := 0, 0
	for entry := range root.Child("opf:spine").Each("opf:itemref") {
		switch part := parts[entry.Attr("idref")]; {
		case locked[part]:
			return nil, ErrEncrypted
		case a.files[strings.ToLower(part)] == nil:
			missing++
		case entry.Attr("linear") == "no" && !b.linked[part]: // a reader gets there only by a link
		case b.nodes > page.MaxNodes:
			unread++
		case a.err == nil:
			a.err = b.addChapter(part)
		}
	}
	if a.err == nil && len(b.doc.Root.Children) == 0 {
		a.err = ErrMissingPart
	}
	if a.err != nil {
		return nil, a.err
	}
	b.doc.NoteIf(missing > 0, "Chapters that are missing from the file: %d.", missing)
	b.doc.NoteIf(unread > 0, "The book is too large to read whole: its last %d chapters are left out.", unread)
	b.doc.NoteIf(b.doc.Root.HasUndecided(), noteUndecided)
	return &b.doc, nil
}

// addChapter reads a chapter as a page of its own, so that its styles cannot reach the others.
func (b *book) addChapter(name string) error {
	text, err := b.text(name)
	if err != nil {
		return err
	}
	top, comments, err := xmltree.Parse(b.ctx, text, xmltree.Options{})
	if err == nil {
		text = "<!doctype html>" + sheetInstructions(text) + top.InnerHTML()
	} else if !errors.Is(err, xmltree.ErrMalformed) { // readers take such a chapter as HTML
		return err
	}
	chapter, _, err := static.Read(b.ctx, text, static.Options{
		URL:           (&url.URL{Scheme: bookScheme, Host: "book", Path: "/" + name}).String(),
		FetchSheet:    func(_ context.Context, address string) (string, error) { return b.text(partOf(address)) },
		DistrustsFont: func(address string) bool { return b.isDeceptiveFont(partOf(address), "") },
		FetchImage:    func(_ context.Context, address string) ([]byte, error) { return b.unpack(partOf(address)) },
	})
	if err != nil {
		return err
	}
	for node := range chapter.Root.All() {
		if b.nodes++; node.Tag == "a" {
			b.linked[partOf(node.Attr("href"))] = true
		}
	}
	chapter.Root.Tag = "section"
	b.doc.Root.Children, b.doc.Undrawn = append(b.doc.Root.Children, chapter.Root), append(append(b.doc.Undrawn, chapter.Undrawn...), comments...)
	return nil
}

var sheetInstruction = regexp.MustCompile(`<\?xml-stylesheet(\s[^<>]*)\?>`)

// sheetInstructions returns links to the style sheets that a chapter names in XML's way.
func sheetInstructions(chapter string) string {
	var links strings.Builder
	for _, found := range sheetInstruction.FindAllStringSubmatch(chapter, -1) {
		links.WriteString(`<link rel="stylesheet"` + found[1] + ">")
	}
	return links.String()
}

// partOf returns the part that an address names, or "".
func partOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == bookScheme {
		return strings.TrimPrefix(parsed.Path, "/")
	}
	return ""
}
