// Package office reads Word, Excel, PowerPoint and EPUB files. Each becomes HTML
// with the colours, sizes and hiding that the file asks for, and the static engine
// then decides what is seen, as for any page.
package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"picket/internal/formats/xmltree"
	"picket/internal/page"
)

// Limits on an archive. One inside another is never opened.
const (
	maxEntries       = 20_000
	maxUnpackedBytes = 128 << 20
	// maxKeptElements bounds the parts that stay parsed, all together.
	maxKeptElements = 4 * page.MaxNodes
)

// The ways in which a file can be unreadable. None repeats the file's own words.
var (
	ErrEncrypted    = errors.New("the file is protected by a password or by rights management")
	ErrOldFormat    = errors.New("the file is in the old binary Office format: save it as .docx, .xlsx, .pptx or PDF")
	ErrTruncated    = errors.New("the file is cut short or damaged: the index of its archive is missing")
	ErrNotArchive   = errors.New("the file is not a Word, Excel, PowerPoint or EPUB file, though it is said to be one")
	ErrDamagedPart  = errors.New("the file is damaged: a part of its archive cannot be unpacked")
	ErrMissingPart  = errors.New("the file is damaged: a part that it needs is missing")
	ErrMalformed    = errors.New("the file is damaged: its XML is not well-formed")
	ErrOtherArchive = errors.New("the archive is no document")

	errTooManyEntries = &page.LimitError{Limit: fmt.Sprintf("%d files in an archive", maxEntries)}
	errUnpacksTooFar  = &page.LimitError{Limit: fmt.Sprintf("%d MiB unpacked from an archive", maxUnpackedBytes>>20)}
)

// HasSignature reports whether content starts as a ZIP archive or an old Office file does.
func HasSignature(content []byte) bool {
	return bytes.HasPrefix(content, []byte("PK\x03\x04")) || isCompound(content)
}

func isCompound(content []byte) bool { return bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")) }

// Read builds the document of a file, whose kind it tells by its content.
func Read(ctx context.Context, content []byte) (*page.Document, error) {
	a, err := openArchive(ctx, content)
	if err != nil {
		return nil, err
	}
	if a.files["meta-inf/container.xml"] != nil {
		return readBook(a)
	}
	var out markup
	main := a.relationsOf("").ofType("officeDocument")
	switch root := a.xml(main); {
	case a.err != nil:
	case main == "":
		return nil, ErrOtherArchive
	case root == nil:
		return nil, ErrMissingPart
	case root.Name == "w:document":
		writeWord(a, main, root, &out)
	case root.Name == "x:workbook":
		writeWorkbook(a, main, root, &out)
	case root.Name == "p:presentation":
		writeSlides(a, main, root, &out)
	default:
		return nil, ErrOtherArchive
	}
	title := a.xml(a.relationsOf("").ofType("core-properties")).Child("dc:title").OwnText()
	if a.err != nil {
		return nil, a.err
	}
	return out.document(ctx, title)
}

// archive is an open file. After its first failure, which err keeps, every part is empty.
type archive struct {
	ctx      context.Context
	files    map[string]*zip.File // by their names in lower case
	unpacked atomic.Int64
	parsed   map[string]*xmltree.Element
	kept     int             // the elements in them
	fonts    map[string]bool // whether each that was checked is deceptive
	err      error
}

// hasFailed reports whether to stop, as when time has run out.
func (a *archive) hasFailed() bool {
	a.err = cmp.Or(a.err, a.ctx.Err())
	return a.err != nil
}

func openArchive(ctx context.Context, content []byte) (*archive, error) {
	switch {
	case len(content) > page.MaxFileBytes:
		return nil, page.ErrFileTooLarge
	case isCompound(content) && bytes.Contains(content, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")):
		return nil, ErrEncrypted
	case isCompound(content):
		return nil, ErrOldFormat
	case !HasSignature(content):
		return nil, ErrNotArchive
	}
	reader, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to disk
		return nil, ErrTruncated
	}
	if len(reader.File) > maxEntries {
		return nil, errTooManyEntries
	}
	a := &archive{ctx: ctx, files: map[string]*zip.File{}, fonts: map[string]bool{}, parsed: map[string]*xmltree.Element{}}
	for _, file := range reader.File {
		name := strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))
		if a.files[name] != nil && !strings.HasSuffix(name, "/") { // a viewer might show the other one
			return nil, errors.New("the file is damaged: its archive has two parts of one name")
		}
		a.files[name] = file
	}
	return a, nil
}

// unpack returns a part. It is safe for concurrent use.
func (a *archive) unpack(name string) ([]byte, error) {
	const encrypted = 1
	file := a.files[strings.ToLower(name)]
	switch {
	case file == nil:
		return nil, ErrMissingPart
	case file.Flags&encrypted != 0:
		return nil, ErrEncrypted
	case file.UncompressedSize64 > maxUnpackedBytes || a.unpacked.Add(int64(file.UncompressedSize64)) > maxUnpackedBytes:
		return nil, errUnpacksTooFar
	}
	reader, err := file.Open() // it fails past the size that is stated
	if err != nil {
		return nil, ErrDamagedPart
	}
	defer reader.Close()
	data, err := io.ReadAll(reader)
	if err != nil {
		return nil, ErrDamagedPart
	}
	return data, nil
}

// text returns a part that is in UTF-8, or in UTF-16 with a byte order mark.
func (a *archive) text(name string) (string, error) {
	data, err := a.unpack(name)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}

// xml returns the root of a part, or nil if there is no such part.
func (a *archive) xml(name string) *xmltree.Element {
	root, known := a.parsed[name]
	if !known {
		root = a.filteredXML(name, func(e *xmltree.Element) bool { a.kept += 1 + len(e.Attrs)/4; return true })
		if a.parsed[name] = root; a.kept > maxKeptElements {
			a.err = page.ErrTooManyNodes
		}
	}
	return root
}

func (a *archive) filteredXML(name string, keep func(*xmltree.Element) bool) *xmltree.Element {
	if a.err != nil || a.files[strings.ToLower(name)] == nil {
		return nil
	}
	text, err := a.text(name)
	var top *xmltree.Element
	if err == nil {
		top, _, err = xmltree.Parse(a.ctx, text, xmltree.Options{Prefix: prefixOf, Keep: keep})
	}
	if a.err = err; errors.Is(err, xmltree.ErrMalformed) {
		a.err = ErrMalformed
	}
	for _, root := range top.Nodes() {
		if root.Name != "" {
			return root
		}
	}
	return nil
}

// require fails the reading if a part is missing.
func (a *archive) require(root *xmltree.Element) *xmltree.Element {
	if root == nil && a.err == nil {
		a.err = ErrMissingPart
	}
	return root
}

var prefixes = map[string]string{
	"wordprocessingml/main": "w", "spreadsheetml/main": "x", "presentationml/main": "p", "drawingml/main": "a",
	"drawingml/wordprocessingDrawing": "wp", "drawingml/chart": "c", "drawingml/diagram": "dgm", "drawingml/spreadsheetDrawing": "p",
	"officeDocument/relationships": "r", "officeDocument/math": "m", "markup-compatibility/2006": "mc", "package/relationships": "rel",
	"office/word/2010/wordml": "w14", "office/word/2010/wordprocessingShape": "wps", "office/drawing/2008/diagram": "p",
	"office/word/2010/wordprocessingGroup": "wpg", "office/word/2010/wordprocessingCanvas": "wpc", "drawingml/picture": "pic", "urn:schemas-microsoft-com:office:word": "w10",
	"urn:schemas-microsoft-com:vml": "v", "http://purl.org/dc/elements/1.1/": "dc", "http://www.idpf.org/2007/opf": "opf",
	"urn:oasis:names:tc:opendocument:xmlns:container": "ocf", "http://www.w3.org/2001/04/xmlenc#": "enc",
}

// prefixOf names the namespaces that are read, in their transitional and their strict spelling.
// The shapes of sheets and diagrams are written as those of slides are, so they share a prefix.
// A viewer ignores the elements of any other, whatever prefix the file gives them.
func prefixOf(namespace string) string {
	for _, host := range []string{"http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/", "http://schemas.microsoft.com/"} {
		if rest, found := strings.CutPrefix(namespace, host); found {
			namespace = strings.Replace(rest, "/2006/", "/", 1)
		}
	}
	if prefix := prefixes[namespace]; prefix != "" {
		return prefix
	}
	return "other"
}

// relations are what one part refers to: other parts by their names, and outside addresses.
type relations struct {
	byID   map[string]string
	byType map[string]string
}

func (a *archive) relationsOf(part string) relations {
	found := relations{map[string]string{}, map[string]string{}}
	folder, name := path.Split(part)
	for relation := range a.xml(folder + "_rels/" + name + ".rels").Each("rel:Relationship") {
		target := relation.Attr("Target")
		if relation.Attr("TargetMode") != "External" {
			target = a.partAt(folder, target)
		}
		found.byID[relation.Attr("Id")], found.byType[path.Base(relation.Attr("Type"))] = target, target
	}
	return found
}

func (r relations) ofType(kind string) string { return r.byType[kind] }

// partAt returns the name of the part that a reference from a folder leads to.
func (a *archive) partAt(folder, reference string) string {
	if !strings.HasPrefix(reference, "/") {
		reference = path.Join("/", folder, reference)
	}
	name := path.Clean(reference)[1:]
	if decoded, err := url.PathUnescape(name); err == nil && a.files[strings.ToLower(name)] == nil {
		return decoded
	}
	return name
}

// isOn reads a Boolean attribute.
func isOn(value string) bool { return value == "1" || value == "true" || value == "on" }

func isOff(value string) bool {
	return value == "0" || value == "false" || value == "off" || value == "none" || value == "f"
}

// numberIn reads the whole number that is an element's text, or returns zero.
func numberIn(e *xmltree.Element) float64 {
	number, _ := strconv.ParseInt(strings.TrimSpace(e.OwnText()), 10, 48)
	return float64(number)
}

// chosen returns the content of an mc:AlternateContent that a current viewer shows.
func chosen(alternatives *xmltree.Element) *xmltree.Element {
	for choice := range alternatives.Each("mc:Choice") {
		if slices.Contains([]string{"wps", "wpg", "wpc", "w14", "wp14", "a14", "p14"}, choice.Attr("Requires")) {
			return choice
		}
	}
	return alternatives.Child("mc:Fallback")
}
