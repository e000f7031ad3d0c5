package modelproxy

import (
	"errors"
	"slices"
	"strings"

	"picket/cordon"
)

var (
	errMedia = errors.New("the request holds an image, a sound or a file, which cannot be redacted; " +
		"to send those as they are, start the proxy with --allow-media")
	errStoredState = errors.New("conversation, background and item_reference rest on text that the proxy has not seen; " +
		"send the whole input with store: false, or use previous_response_id")
)

// checkRequest refuses what the proxy could not redact, or could not restore.
func checkRequest(request *document, allowMedia bool) error {
	if request.root.members["conversation"] != "" || request.root.members["background"] == "true" {
		return errStoredState
	}
	for _, o := range request.objects {
		if o.members["type"] == "item_reference" || o.key == "conversation" && o.parent == request.root {
			return errStoredState
		}
		if o.isMedia() && !allowMedia {
			return errMedia
		}
	}
	return nil
}

// redactRequest redacts the texts of a request in place, and returns how many values it replaced.
func redactRequest(request *document, mapping *cordon.Mapping, sets cordon.Sets) (int, error) {
	var texts []*leaf
	calls := map[*leaf]*document{}
	for _, text := range inStableOrder(request) {
		// A tool call's arguments are JSON inside a string, and must stay JSON.
		if text.key == "arguments" {
			if call, err := parseDocument([]byte(text.text), true); err == nil && len(texts) < maxValues {
				calls[text] = call
				texts = append(texts, call.leaves...)
				continue
			}
		}
		texts = append(texts, text)
	}
	texts = slices.DeleteFunc(texts, func(text *leaf) bool { return !text.isCallersText() })

	fields := make([]cordon.Field, len(texts))
	for i, text := range texts {
		fields[i] = cordon.Field{Text: text.text}
		if text.parent.freeForm || text.key == "name" {
			fields[i].Name = text.key
		}
	}
	results, err := mapping.RedactFields(fields, sets)
	if err != nil {
		return 0, err
	}
	count := 0
	for i, text := range texts {
		text.text, count = results[i].Redacted, count+results[i].Count
		if text.key == "name" && text.parent.members["role"] != "" && results[i].Count > 0 {
			// OpenAI allows no brackets in a speaker's name.
			text.text = strings.NewReplacer("[", "", "]", "").Replace(text.text)
		}
	}
	for text, call := range calls {
		text.text = string(call.bytes())
	}
	return count, nil
}

func (l *leaf) isCallersText() bool {
	if l.kind != '"' {
		return l.kind == '0' && l.parent.freeForm
	}
	return !l.isProtocol() && !l.parent.isSignedThinking() && !l.isMediaContent()
}

// inStableOrder puts the conversation last, as the part that grows. Each turn
// then numbers the earlier values as before, which prompt caches need.
func inStableOrder(request *document) []*leaf {
	inConversation := map[*object]bool{}
	isConversation := func(parent *object, key string) bool {
		return inConversation[parent] || parent == request.root && (key == "messages" || key == "input")
	}
	for _, o := range request.objects {
		inConversation[o] = isConversation(o.parent, o.key)
	}
	var settings, conversation []*leaf
	for _, text := range request.leaves {
		if isConversation(text.parent, text.key) {
			conversation = append(conversation, text)
		} else {
			settings = append(settings, text)
		}
	}
	return append(settings, conversation...)
}
