package modelproxy

import (
	"crypto/sha256"
	"errors"
	"sync"

	"picket/cordon"
)

// maxHistoryBytes bounds the mappings that are kept for previous_response_id.
const maxHistoryBytes = 64 << 20

var errUnknownResponse = errors.New("the proxy holds no mapping for that previous_response_id; send the whole input instead")

// history keeps the mappings of stored responses, which a later request may
// continue. They live in memory only, and the oldest go first.
type history struct {
	mu       sync.Mutex
	mappings map[historyKey]*cordon.Mapping
	order    []historyKey
	size     int
}

// historyKey ties a response to the API key that asked for it.
type historyKey [sha256.Size]byte

func keyOf(credential, id string) historyKey { return sha256.Sum256([]byte(credential + "\n" + id)) }

// resume returns a mapping that goes on from a response, or an empty one if id is empty.
func (h *history) resume(credential, id string) (*cordon.Mapping, error) {
	if id == "" {
		return new(cordon.Mapping), nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if mapping := h.mappings[keyOf(credential, id)]; mapping != nil {
		return mapping.Clone(), nil
	}
	return nil, errUnknownResponse
}

// keep stores a mapping that will not change again.
func (h *history) keep(credential, id string, mapping *cordon.Mapping) {
	key := keyOf(credential, id)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.mappings[key] != nil {
		return
	}
	if h.mappings == nil {
		h.mappings = map[historyKey]*cordon.Mapping{}
	}
	h.mappings[key], h.order, h.size = mapping, append(h.order, key), h.size+mapping.Size()
	for h.size > maxHistoryBytes {
		h.size -= h.mappings[h.order[0]].Size()
		delete(h.mappings, h.order[0])
		h.order = h.order[1:]
	}
}
