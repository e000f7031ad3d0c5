package modelproxy

import (
	"cmp"
	"slices"
	"strings"

	"picket/internal/ascii"
)

// This file holds what the proxy knows of the three APIs' fields. Any string
// that it does not name is redacted, so a field that a vendor adds cannot leak.

// channelKeys tell apart the texts that a stream delivers side by side.
var channelKeys = [...]string{"type", "index", "item_id", "output_index", "content_index", "summary_index"}

// isDescriptive reports whether the proxy reads a member to learn what its object is.
func isDescriptive(key string) bool {
	switch key {
	case "role", "signature", "id", "content", "encrypted_content", "previous_response_id", "previous_message_id", "conversation", "background", "store":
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
	if l.parent.within((*object).isMetadata) && startsWithUUID(l.text) {
		return true // a client's name for its session, by which the vendor finds the prompt cache
	}
	if l.parent.freeForm {
		return false
	}
	isConnector := func(o *object) bool { return o.key == "tools" && o.members["type"] == "mcp" || o.key == "mcp_servers" }
	if l.parent.key == "headers" && isConnector(l.parent.parent) {
		return true
	}
	switch l.key {
	case "signature", "fingerprint", "fallback_credit_token":
		return true
	case "token":
		return l.parent.key == "resumption" || l.parent.key == "fallback_credit_token"
	case "authorization", "authorization_token", "server_url", "url":
		// The vendor's connector signs in with these. The model does not see them.
		return isConnector(l.parent)
	case "name":
		return l.parent.members["role"] == "" && isIdentifier(l.text)
	}
	isWord := protocolWords[l.key] || strings.HasSuffix(l.key, "_id") || strings.HasSuffix(l.key, "_ids") || l.key == "summary" && l.parent.key == "reasoning"
	return strings.HasPrefix(l.key, "encrypted_") || isWord && isIdentifier(l.text)
}

// protocolWords are the keys whose value is one of the API's own words, or names something at the vendor.
var protocolWords = func() map[string]bool {
	keys := map[string]bool{}
	for key := range strings.FieldsSeq(`type role model id status object phase media_type required format $ref $schema
		service_tier speed inference_geo container betas include modalities truncation verbosity effort reasoning_effort display
		prompt_cache_key prompt_cache_retention ttl scope mode keep detail syntax prefix_mismatch_behavior
		tool_choice tool_name tool_names namespace server_label server_name mcp_server_name allowed_tools exclude_tools allowed_callers
		require_approval search_context_size stop_reason error_code`) {
		keys[key] = true
	}
	return keys
}()

func isIdentifier(text string) bool { return !strings.ContainsAny(text, " \t\r\n@") }

// isMetadata reports whether an object is the request's own metadata, which the model does not read.
func (o *object) isMetadata() bool {
	return (o.key == "metadata" || o.key == "client_metadata") && o.parent != nil && o.parent.key == "" && o.parent.parent == nil
}

func startsWithUUID(text string) bool {
	id, counter, _ := strings.Cut(text, ":")
	return len(id) == 36 && strings.Count(id, "-") == 4 && ascii.Count(id, ascii.IsHex) == 32 && len(counter) <= 4
}

// isCompaction reports whether an object is the vendor's summary of earlier turns.
func (o *object) isCompaction() bool { return strings.HasPrefix(o.members["type"], "compaction") }

// summary tells one compaction from another, in a stream and in the request that returns it.
func (o *object) summary() string {
	return cmp.Or(o.members["encrypted_content"], o.members["content"])
}

// keepsPlaceholders reports whether the vendor checks an object when it comes back, so that it is not restored.
func (o *object) keepsPlaceholders() bool {
	kind := o.members["type"]
	return kind == "thinking" || kind == "thinking_delta" || kind == "redacted_thinking" || o.isCompaction()
}

// isSealed reports whether such an object is the vendor's own, and so must not be redacted either.
func (o *object) isSealed() bool {
	isSigned := o.members["signature"] != "" || o.members["encrypted_content"] != "" || o.members["type"] == "redacted_thinking"
	return o.isVendors || isSigned && o.keepsPlaceholders()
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
	if !isPiece || l.parent.isCompaction() {
		return ""
	}
	return strings.Join(name, "/")
}
