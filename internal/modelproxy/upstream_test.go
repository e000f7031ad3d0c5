package modelproxy_test

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

type object = map[string]any

// echoModel plays all three APIs. It answers with the text that a request has
// between « and », once as prose and once as the argument of a tool call, and
// streams both three characters at a time.
type echoModel struct {
	mu       sync.Mutex
	requests []string
}

func (m *echoModel) received() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// record keeps a request's body, and returns its number.
func (m *echoModel) record(r *http.Request) int {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, string(body))
	return len(m.requests)
}

func (m *echoModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	number := m.record(r)
	id, body := fmt.Sprint("resp_", number), []byte(m.received()[number-1])

	var text string
	if quoted := regexp.MustCompile("«(.*?)»").FindAllSubmatch(body, -1); quoted != nil {
		_ = json.Unmarshal([]byte(`"`+string(quoted[len(quoted)-1][1])+`"`), &text)
	}
	api := map[string]func(id, text string) (object, []object){
		"/v1/chat/completions": chatReply, "/v1/responses": responsesReply, "/v1/messages": messagesReply,
	}[r.URL.Path]
	whole, events := api(id, text)
	if !strings.Contains(string(body), `"stream":true`) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(whole))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	for i, event := range events {
		if kind, named := event["type"]; named {
			event["sequence_number"] = i
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
		w.(http.Flusher).Flush()
	}
	if r.URL.Path == "/v1/chat/completions" {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func encode(value any) string {
	data, _ := json.Marshal(value, json.Deterministic(true))
	return string(data)
}

// pieces makes one event for each three characters of text.
func pieces(text string, event func(piece string) object) []object {
	var events []object
	for piece := range slices.Chunk([]rune(text), 3) {
		events = append(events, event(string(piece)))
	}
	return events
}

func chatReply(id, text string) (object, []object) {
	arguments := encode(object{"body": text})
	call := func(arguments string) []object {
		return []object{{"index": 0, "id": "call_1", "type": "function", "function": object{"name": "send", "arguments": arguments}}}
	}
	chunk := func(delta object, finish any) object {
		return object{"id": id, "object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}}
	}
	message := object{"role": "assistant", "content": text, "tool_calls": call(arguments)}
	whole := object{"id": id, "object": "chat.completion", "choices": []object{{"index": 0, "message": message, "finish_reason": "tool_calls"}}}
	return whole, slices.Concat(
		[]object{chunk(object{"role": "assistant"}, nil)},
		pieces(text, func(piece string) object { return chunk(object{"content": piece}, nil) }),
		[]object{chunk(object{"tool_calls": call("")}, nil)},
		pieces(arguments, func(piece string) object {
			return chunk(object{"tool_calls": []object{{"index": 0, "function": object{"arguments": piece}}}}, nil)
		}),
		[]object{chunk(object{}, "tool_calls")},
	)
}

func responsesReply(id, text string) (object, []object) {
	arguments := encode(object{"body": text})
	part := func(text string) object {
		return object{"type": "output_text", "text": text, "annotations": []object{}}
	}
	message := func(parts ...object) object {
		return object{"type": "message", "id": "msg_1", "role": "assistant", "content": parts}
	}
	call := func(arguments string) object {
		return object{"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "send", "arguments": arguments}
	}
	whole := object{"id": id, "object": "response", "status": "completed", "output": []object{message(part(text)), call(arguments)}}
	return whole, slices.Concat(
		[]object{
			{"type": "response.created", "response": object{"id": id, "object": "response", "output": []object{}}},
			{"type": "response.output_item.added", "output_index": 0, "item": message()},
			{"type": "response.content_part.added", "item_id": "msg_1", "output_index": 0, "content_index": 0, "part": part("")},
		},
		pieces(text, func(piece string) object {
			return object{"type": "response.output_text.delta", "item_id": "msg_1", "output_index": 0, "content_index": 0, "delta": piece}
		}),
		[]object{{"type": "response.output_item.added", "output_index": 1, "item": call("")}},
		pieces(arguments, func(piece string) object {
			return object{"type": "response.function_call_arguments.delta", "item_id": "fc_1", "output_index": 1, "delta": piece}
		}),
		[]object{{"type": "response.completed", "response": whole}},
	)
}

func messagesReply(id, text string) (object, []object) {
	input := object{"body": text}
	call := func(input object) object {
		return object{"type": "tool_use", "id": "toolu_1", "name": "send", "input": input}
	}
	message := func(blocks ...object) object {
		return object{"id": id, "type": "message", "role": "assistant", "content": blocks, "usage": object{"output_tokens": 1}}
	}
	block := func(index int, start object, deltas []object) []object {
		events := []object{{"type": "content_block_start", "index": index, "content_block": start}}
		for _, delta := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta}, object{"type": "ping"})
		}
		return append(events, object{"type": "content_block_stop", "index": index})
	}
	return message(object{"type": "text", "text": text}, call(input)), slices.Concat(
		[]object{{"type": "message_start", "message": message()}},
		block(0, object{"type": "text", "text": ""}, pieces(text, func(piece string) object {
			return object{"type": "text_delta", "text": piece}
		})),
		block(1, call(object{}), pieces(encode(input), func(piece string) object {
			return object{"type": "input_json_delta", "partial_json": piece}
		})),
		[]object{
			{"type": "message_delta", "delta": object{"stop_reason": "tool_use"}, "usage": object{"output_tokens": 1}},
			{"type": "message_stop"},
		},
	)
}
