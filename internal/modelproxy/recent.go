package modelproxy

import (
	"container/list"
	"crypto/sha256"
	"encoding/binary"
	"sync"
)

// digest is a key that does not keep the texts that it is made of.
type digest [sha256.Size]byte

func digestOf(parts ...string) digest {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write([]byte(part))
	}
	return digest(hash.Sum(nil))
}

// maxRecentBytes bounds each of the proxy's two memories.
const maxRecentBytes = 64 << 20

// recent keeps the values that were used last. The zero value is empty and ready.
type recent[V any] struct {
	mu      sync.Mutex
	entries map[digest]*list.Element
	order   list.List // of entry[V], the least recently used first
	size    int
}

type entry[V any] struct {
	key   digest
	value V
	size  int
}

func (r *recent[V]) get(key digest) (value V, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	element := r.entries[key]
	if element == nil {
		return value, false
	}
	r.order.MoveToBack(element)
	return element.Value.(entry[V]).value, true
}

// add keeps the first value that a key is given.
func (r *recent[V]) add(key digest, value V, size int) {
	const overhead = 192 // bytes of the list's and the map's own
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entries[key] != nil {
		return
	}
	if r.entries == nil {
		r.entries = map[digest]*list.Element{}
	}
	r.entries[key] = r.order.PushBack(entry[V]{key, value, size + overhead})
	for r.size += size + overhead; r.size > maxRecentBytes; {
		oldest := r.order.Remove(r.order.Front()).(entry[V])
		delete(r.entries, oldest.key)
		r.size -= oldest.size
	}
}
