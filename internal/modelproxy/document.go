package modelproxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/frame"
)

// maxValues bounds the memory that one document's index takes.
const maxValues = 500_000

var (
	errNotJSON       = errors.New("the body is not one JSON object with distinct member names")
	errTooManyValues = fmt.Errorf("the body is over the limit of %d JSON values", maxValues)
)

// document is JSON whose texts can be replaced while every other byte stays.
// Decoding into Go values would reorder schemas and round numbers.
type document struct {
	source  []byte
	root    *object
	objects []*object
	leaves  []*leaf
}

// object is a JSON object. Arrays are seen through: their items take the array's key.
type object struct {
	parent  *object
	key     string
	members map[string]string // those that say what the object is; see isDescriptive
	// isVendors is set on a summary that the proxy has seen the vendor write.
	isVendors bool
	freeForm  bool // it holds the caller's own data, where no key has the API's meaning
}

// within reports whether test holds for the object, or for one that it is in.
func (o *object) within(test func(*object) bool) bool {
	for ; o != nil; o = o.parent {
		if test(o) {
			return true
		}
	}
	return false
}

// leaf is a string, a number, a boolean, or the name of a member of free-form data.
type leaf struct {
	parent     *object
	key        string // empty for a name
	kind       jsontext.Kind
	start, end int
	original   string
	text       string // what the document is written with
}

// parseDocument indexes one JSON object.
func parseDocument(source []byte, freeForm bool) (*document, error) {
	p := parser{&document{source: source}, jsontext.NewDecoder(bytes.NewBuffer(source), frame.Lenient)}
	if p.decoder.PeekKind() != '{' {
		return nil, errNotJSON
	}
	err := p.value(&object{freeForm: freeForm}, "")
	if errors.Is(err, errTooManyValues) {
		return nil, err
	}
	// The decoder's own errors quote the text, so they are not passed on.
	if _, end := p.decoder.ReadToken(); err != nil || !errors.Is(end, io.EOF) {
		return nil, errNotJSON
	}
	p.root = p.objects[0]
	p.root.parent = nil
	return p.document, nil
}

type parser struct {
	*document
	decoder *jsontext.Decoder
}

func (p parser) value(parent *object, key string) error {
	if len(p.leaves)+len(p.objects) >= maxValues {
		return errTooManyValues
	}
	switch p.decoder.PeekKind() {
	case '{':
		child := &object{parent: parent, key: key, freeForm: parent.freeForm || opensFreeForm(parent, key)}
		p.objects = append(p.objects, child)
		return p.each('}', func() error { return p.member(child) })
	case '[':
		return p.each(']', func() error { return p.value(parent, key) })
	}
	value, err := p.scalar(parent, key)
	if err != nil || value.kind == 'n' {
		return err
	}
	p.leaves = append(p.leaves, value)
	if !parent.freeForm && isDescriptive(key) {
		if parent.members == nil {
			parent.members = map[string]string{}
		}
		parent.members[key] = value.text
	}
	return nil
}

// each reads an object or an array, calling item until its closing bracket.
func (p parser) each(closing jsontext.Kind, item func() error) error {
	_, err := p.decoder.ReadToken()
	for err == nil && p.decoder.PeekKind() != closing {
		err = item()
	}
	if err == nil {
		_, err = p.decoder.ReadToken()
	}
	return err
}

func (p parser) member(parent *object) error {
	name, err := p.scalar(parent, "")
	if err != nil {
		return err
	}
	if parent.freeForm {
		p.leaves = append(p.leaves, name)
	}
	return p.value(parent, name.text)
}

func (p parser) scalar(parent *object, key string) (*leaf, error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	end := int(p.decoder.InputOffset())
	value := &leaf{parent: parent, key: key, kind: raw.Kind(), start: end - len(raw), end: end}
	if value.kind == '"' {
		raw, _ = jsontext.AppendUnquote(nil, raw) // The decoder has checked it; bad UTF-8 becomes U+FFFD.
	}
	value.original = string(raw)
	value.text = value.original
	return value, nil
}

// bytes returns the document with its changed texts written as strings.
func (d *document) bytes() []byte {
	out := make([]byte, 0, len(d.source))
	done := 0
	for _, value := range d.leaves {
		if value.text != value.original {
			out, _ = jsontext.AppendQuote(append(out, d.source[done:value.start]...), value.text) // The text is valid UTF-8.
			done = value.end
		}
	}
	return append(out, d.source[done:]...)
}
