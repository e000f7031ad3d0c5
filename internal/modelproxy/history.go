package modelproxy

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"picket/cordon"
)

var errUnknownResponse = errors.New("the proxy holds no mapping for that earlier response; send the whole input instead")

// history is what the proxy remembers between requests, in memory only.
type history struct {
	// mappings belong to the text that a vendor holds in place of the client: stored responses and summaries.
	mappings recent[*cordon.Mapping]
	// seen has, for each text that a vendor has read or written, the places of its placeholders.
	// It must read the same ever after: signatures and prompt caches cover the turns before them.
	seen recent[[]cordon.Span]
}

// account is the part of the history that belongs to one API key.
type account struct {
	*history
	credential string
}

// resume returns the mapping from which a request goes on.
func (a account) resume(request *document) (*cordon.Mapping, error) {
	previous := request.root.members["previous_response_id"]
	for _, o := range slices.Backward(request.objects) {
		if o.key == "thread" && o.parent == request.root {
			previous = cmp.Or(previous, o.members["previous_message_id"])
		}
	}
	if previous != "" {
		if mapping, found := a.mappings.get(digestOf(a.credential, previous)); found {
			return mapping.Clone(), nil
		}
		return nil, errUnknownResponse
	}
	var mapping *cordon.Mapping
	for _, o := range slices.Backward(request.objects) {
		if !o.isCompaction() {
			continue
		}
		key := digestOf(a.credential, o.summary())
		stored, found := a.mappings.get(key)
		o.isVendors = found
		switch {
		case mapping != nil:
		case found:
			mapping = stored.Clone()
		case o.isSealed():
			// The summary's placeholders have lost their values, and must not be given new ones.
			mapping = cordon.NewMappingAfter(1000 * (1 + int(binary.BigEndian.Uint16(key[:])%999)))
		}
	}
	return cmp.Or(mapping, new(cordon.Mapping)), nil
}

// keep stores a mapping that will not change again, under a response's id or a summary.
func (a account) keep(name string, mapping *cordon.Mapping) {
	if name != "" {
		a.mappings.add(digestOf(a.credential, name), mapping, mapping.Size())
	}
}

// recall returns the field of a text, settled if the vendor has seen it.
func (a account) recall(text *leaf) cordon.Field {
	field := text.field()
	field.Spans, field.Settled = a.seen.get(digestOf(a.credential, field.Name, field.Text))
	return field
}

func (a account) remember(field cordon.Field) {
	const spanBytes = 32
	a.seen.add(digestOf(a.credential, field.Name, field.Text), field.Spans, spanBytes*cap(field.Spans))
}
