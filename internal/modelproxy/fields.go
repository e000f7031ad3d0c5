package modelproxy

import (
	"slices"
	"strings"
)

// This file holds what the proxy knows of the three APIs' fields. Any string
// that it does not name is redacted, so a field that a vendor adds cannot leak.

// channelKeys tell apart the texts that a stream delivers side by side.
var channelKeys = [...]string{"type", "index", "item_id", "output_index", "content_index", "summary_index"}

// isDescriptive reports whether the proxy reads a member to learn what its object is.
func isDescriptive(key string) bool {
	switch key {
	case "role", "signature", "id", "previous_response_id", "conversation", "background", "store":
		return true
	}
	return slices.Contains(channelKeys[:], key)
}

// opensFreeForm reports whether the object under key is the caller's own data.
func opensFreeForm(parent *object, key string) bool {
	switch key {
	case "input":
		// At the top, it is the Responses API's list of messages.
		return parent.key != ""
	case "arguments", "metadata", "default", "examples", "const", "enum", "input_examples":
		return true
	}
	return false
}

// isProtocol reports whether a text is the API's own, and would break a request if it were changed.
func (l *leaf) isProtocol() bool {
	if l.parent.freeForm {
		return false
	}
	switch l.key {
	case "signature", "encrypted_content", "encrypted_index":
		return true
	case "authorization", "authorization_token":
		// The vendor's connector signs in with these. The model does not see them.
		return l.parent.key == "tools" || l.parent.key == "mcp_servers"
	case "name":
		return l.parent.members["role"] == "" && isIdentifier(l.text)
	case "type", "role", "model", "id", "status", "media_type", "required", "$ref", "$schema":
		return isIdentifier(l.text)
	}
	return strings.HasSuffix(l.key, "_id") && isIdentifier(l.text)
}

func isIdentifier(text string) bool { return !strings.ContainsAny(text, " \t\r\n@") }

// isThinking reports whether an object is a model's reasoning. Anthropic signs
// it as written, so it keeps its placeholders in both directions.
func (o *object) isThinking() bool {
	kind := o.members["type"]
	return kind == "thinking" || kind == "thinking_delta" || kind == "redacted_thinking"
}

func (o *object) isSignedThinking() bool {
	return o.isThinking() && (o.members["signature"] != "" || o.members["type"] == "redacted_thinking")
}

// isMedia reports whether an object is an image, a sound or a file, or points to one.
func (o *object) isMedia() bool {
	switch o.members["type"] {
	case "image_url", "input_image", "input_audio", "input_file", "file", "computer_screenshot", "container_upload", "base64":
		return true
	case "url":
		return o.key == "source"
	}
	return false
}

// isMediaContent reports whether a text is the bytes or the address of a medium.
func (l *leaf) isMediaContent() bool {
	switch l.key {
	case "data", "url", "image_url", "file_data", "file_url":
		return l.parent.isMedia() || l.parent.parent != nil && l.parent.parent.isMedia()
	}
	return false
}

// asksForJSON reports whether an object of a request makes the model answer in JSON.
func (o *object) asksForJSON() bool {
	return (o.key == "response_format" || o.key == "format" || o.key == "output_format") && strings.HasPrefix(o.members["type"], "json")
}

// holdsJSON reports whether a text in a reply is JSON itself, or a piece of it.
func (l *leaf) holdsJSON(answerIsJSON bool) bool {
	event := l.parent.members["type"]
	switch {
	case l.parent.freeForm:
		return false
	case l.key == "arguments", l.key == "partial_json", l.key == "delta" && strings.HasSuffix(event, "_arguments.delta"):
		return true
	case l.key == "content", l.key == "text" && !strings.Contains(event, "reasoning") && event != "summary_text":
		return answerIsJSON
	}
	return answerIsJSON && l.key == "delta" && event == "response.output_text.delta"
}

// channel names the streamed text that l is a piece of, or is empty if l is whole.
func (l *leaf) channel() string {
	switch l.key {
	case "delta", "content", "refusal", "text", "partial_json", "arguments", "input", "reasoning", "reasoning_content", "transcript":
	default:
		return ""
	}
	isPiece := l.key == "delta"
	name := []string{l.key}
	for o := l.parent; o != nil; o = o.parent {
		isPiece = isPiece || o.key == "delta"
		for _, key := range channelKeys {
			// A tool call in a chat states its type in its first piece only.
			if key != "type" || o.parent == nil {
				name = append(name, o.members[key])
			}
		}
	}
	if !isPiece {
		return ""
	}
	return strings.Join(name, "/")
}
