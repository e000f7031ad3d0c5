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
func redactRequest(request *document, a account, mapping *cordon.Mapping, sets cordon.Sets) (int, error) {
	texts, calls := callersTexts(inStableOrder(request))
	fields := make([]cordon.Field, len(texts))
	for i, text := range texts {
		fields[i] = a.recall(text)
	}
	results, err := mapping.RedactFields(fields, sets)
	if err != nil {
		return 0, err
	}
	count := 0
	for i, text := range texts {
		a.remember(fields[i])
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

// callersTexts returns the leaves that are not the API's own. A tool call's
// arguments, and some metadata, are JSON inside a string, so their leaves come from one of calls.
func callersTexts(leaves []*leaf) (texts []*leaf, calls map[*leaf]*document) {
	calls = map[*leaf]*document{}
	for _, text := range leaves {
		if !text.isCallersText() {
			continue
		}
		if (text.key == "arguments" || text.key == "partial_json" || text.parent.isMetadata()) && len(texts) < maxValues {
			if call, err := parseDocument([]byte(text.text), true); err == nil {
				calls[text], call.root.parent = call, text.parent
				texts = append(texts, slices.DeleteFunc(slices.Clone(call.leaves), func(l *leaf) bool { return !l.isCallersText() })...)
				continue
			}
		}
		texts = append(texts, text)
	}
	return texts, calls
}

func (l *leaf) isCallersText() bool {
	isText := l.kind == '"' || l.kind == '0' && l.parent.freeForm
	return isText && !l.isProtocol() && !l.parent.within((*object).isSealed) && !l.isMediaContent()
}

// field names a text by its key where the caller chose that.
func (l *leaf) field() cordon.Field {
	if l.parent.freeForm || l.key == "name" {
		return cordon.Field{Name: l.key, Text: l.text}
	}
	return cordon.Field{Text: l.text}
}

// inStableOrder puts the conversation, which grows, after the settings that the
// model reads and before those that it does not. Each turn then numbers the earlier values as before.
func inStableOrder(request *document) []*leaf {
	section := map[*object]string{}
	sectionOf := func(parent *object, key string) string {
		if parent == request.root {
			return key
		}
		return section[parent]
	}
	for _, o := range request.objects {
		section[o] = sectionOf(o.parent, o.key)
	}
	var prompt, conversation, rest []*leaf
	for _, text := range request.leaves {
		switch sectionOf(text.parent, text.key) {
		case "system", "instructions", "tools", "functions":
			prompt = append(prompt, text)
		case "messages", "input":
			conversation = append(conversation, text)
		default:
			rest = append(rest, text)
		}
	}
	return slices.Concat(prompt, conversation, rest)
}
