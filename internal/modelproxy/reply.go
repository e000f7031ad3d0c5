package modelproxy

import "picket/cordon"

// restorer puts one request's values back into its reply.
type restorer struct {
	account
	mapping      *cordon.Mapping
	answerIsJSON bool
	// isStored says that a later request may continue this one by its reply's id.
	isStored bool
}

// parse returns nil for data that is not JSON. That can hold only placeholders, so it is passed on.
func (r restorer) parse(data []byte) *document {
	reply, err := parseDocument(data, false)
	if err != nil {
		return nil
	}
	for _, o := range reply.objects {
		isResponse := o == reply.root || (o.key == "response" || o.key == "message") && o.parent == reply.root
		switch {
		case o.isCompaction():
			r.keep(o.summary(), r.mapping)
		case isResponse && r.isStored:
			r.keep(o.members["id"], r.mapping)
		}
	}
	return reply
}

func (r restorer) restoreBody(body []byte) []byte {
	if reply := r.parse(body); reply != nil {
		r.rememberWhole(reply.leaves)
		return r.restore(reply)
	}
	return body
}

// rememberWhole notes what the model wrote, which the client will send back restored.
func (r restorer) rememberWhole(leaves []*leaf) {
	texts, _ := callersTexts(leaves)
	for _, text := range texts {
		r.remember(r.mapping.RestoreField(text.field()))
	}
}

func (r restorer) restore(reply *document) []byte {
	for _, text := range reply.leaves {
		switch {
		case text.parent.within((*object).keepsPlaceholders):
		case text.holdsJSON(r.answerIsJSON):
			text.text = r.mapping.RestoreInJSON(text.text)
		default:
			text.text = r.mapping.Restore(text.text)
		}
	}
	return reply.bytes()
}
