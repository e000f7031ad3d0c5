package canon

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"picket/canon/internal/wording"
)

// passage is one piece of text that would reach a model.
type passage struct {
	text  string
	place *place
	// isCode is set where comments and blobs are ordinary: scripts and code blocks.
	isCode bool
}

// place is a position in an item. It is spelled out only for a flag.
type place struct {
	parent *place
	name   string
	// raw is set for text of the manifest's own, which may be hostile.
	raw bool
}

func (p *place) String() string {
	if p == nil {
		return ""
	}
	name := p.name
	if p.raw && !isPlainName(name) {
		name = "*"
	}
	if p.parent == nil || name[0] == ':' {
		return p.parent.String() + name
	}
	return p.parent.String() + "/" + name
}

// jsonReader gathers the strings of a definition, names of members included.
type jsonReader struct {
	decoder    *jsontext.Decoder
	passages   []passage
	parameters map[string]bool
}

func readDefinition(definition jsontext.Value) (*jsonReader, error) {
	r := &jsonReader{decoder: jsontext.NewDecoder(bytes.NewBuffer(definition)), parameters: map[string]bool{}}
	return r, r.readValue(nil)
}

func (r *jsonReader) readValue(at *place) error {
	token, err := r.decoder.ReadToken()
	switch {
	case err != nil:
		return err
	case r.decoder.StackDepth() > maxDepth:
		return errTooDeep
	case token.Kind() == '"':
		r.add(token.String(), at)
	case token.Kind() == '{':
		return r.readMembers(at)
	case token.Kind() == '[':
		for i := 0; r.decoder.PeekKind() != ']'; i++ {
			if err := r.readValue(&place{parent: at, name: strconv.Itoa(i)}); err != nil {
				return err
			}
		}
		_, err = r.decoder.ReadToken()
	}
	return err
}

func (r *jsonReader) readMembers(at *place) error {
	for {
		token, err := r.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		name := token.String()
		r.add(name, &place{parent: at, name: "*"})
		if at != nil && at.name == "properties" {
			r.parameters[name] = true
		}
		if err := r.readValue(&place{parent: at, name: name, raw: true}); err != nil {
			return err
		}
	}
}

// add skips the keywords and short names that make up most of a schema, and
// spells out an identifier that is long enough to be a sentence.
func (r *jsonReader) add(text string, at *place) {
	const shortestSentence, longestName = 3, 24
	if !strings.ContainsAny(text, " /:") {
		if words := wording.Words(text); len(words) >= shortestSentence {
			r.passages = append(r.passages, passage{text: strings.Join(words, " "), place: at})
		}
	}
	if text != "" && (len(text) > longestName || !isPlainName(text)) {
		r.passages = append(r.passages, passage{text: text, place: at})
	}
}

func filePlace(file skillFile) (at *place) {
	for part := range strings.SplitSeq(file.path, "/") {
		at = &place{parent: at, name: part, raw: true}
	}
	return at
}

// paragraphs splits a file at blank lines and code fences. A comment stays whole.
func paragraphs(file skillFile) []passage {
	at := filePlace(file)
	var found []passage
	markdown := isMarkdown(file.path)
	inCode, inComment := !markdown, false
	start, end, firstLine, line := 0, 0, 1, 0
	flush := func() {
		if text := file.text[start:end]; strings.TrimSpace(text) != "" {
			found = append(found, passage{text: text, place: &place{parent: at, name: fmt.Sprintf(":%d", firstLine)}, isCode: inCode})
		}
		start, firstLine = end, line+1
	}
	for text := range strings.Lines(file.text) {
		end, line = end+len(text), line+1
		trimmed := strings.TrimSpace(text)
		if opens, closes := strings.LastIndex(text, "<!--"), strings.LastIndex(text, "-->"); opens != closes && !inCode {
			inComment = opens > closes
		}
		switch {
		case inComment:
		case markdown && (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")):
			flush()
			inCode = !inCode
		case trimmed == "":
			flush()
		}
	}
	flush()
	return found
}
