package modelproxy

import "picket/cordon"

// restorer puts one request's values back into its reply.
type restorer struct {
	mapping      *cordon.Mapping
	answerIsJSON bool
	// onID, if set, gets the id of a Responses API response before the client does.
	onID func(id string)
}

// parse returns nil for data that is not JSON. That can hold only placeholders, so it is passed on.
func (r restorer) parse(data []byte) *document {
	reply, err := parseDocument(data, false)
	if err != nil {
		return nil
	}
	for _, o := range reply.objects {
		isResponse := o == reply.root || o.key == "response" && o.parent == reply.root
		if id := o.members["id"]; r.onID != nil && isResponse && id != "" {
			r.onID(id)
		}
	}
	return reply
}

func (r restorer) restoreBody(body []byte) []byte {
	if reply := r.parse(body); reply != nil {
		return r.restore(reply)
	}
	return body
}

func (r restorer) restore(reply *document) []byte {
	for _, text := range reply.leaves {
		switch {
		case text.parent.isThinking():
		case text.holdsJSON(r.answerIsJSON):
			text.text = r.mapping.RestoreInJSON(text.text)
		default:
			text.text = r.mapping.Restore(text.text)
		}
	}
	return reply.bytes()
}
