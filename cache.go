package picket

import (
	"slices"
	"sync"
	"time"
)

// The cache only lets a caller page through what it has just read.
const (
	cacheLifetime       = 5 * time.Minute
	cacheBytesPerCaller = 32 << 20
)

// cacheKey is a digest of all that decides a page's content.
type cacheKey [32]byte

// cache keeps each caller's latest readings.
type cache struct {
	mu       sync.Mutex
	byCaller map[string][]*cacheEntry // oldest first
}

type cacheEntry struct {
	key     cacheKey
	reading *reading
	size    int
	expiry  *time.Timer
}

func (c *cache) get(caller string, key cacheKey) *reading {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.byCaller[caller] {
		if entry.key == key {
			return entry.reading
		}
	}
	return nil
}

// put keeps a reading, at the cost of the caller's oldest ones. The newest always stays.
func (c *cache) put(caller string, key cacheKey, r *reading) {
	added := &cacheEntry{key: key, reading: r, size: r.content.Size()}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byCaller == nil {
		c.byCaller = map[string][]*cacheEntry{}
	}
	c.drop(caller, func(entry *cacheEntry) bool { return entry.key == key })

	size := added.size
	for _, entry := range c.byCaller[caller] {
		size += entry.size
	}
	c.drop(caller, func(entry *cacheEntry) bool {
		over := size > cacheBytesPerCaller
		size -= entry.size
		return over
	})

	added.expiry = time.AfterFunc(cacheLifetime, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.drop(caller, func(entry *cacheEntry) bool { return entry == added })
	})
	c.byCaller[caller] = append(c.byCaller[caller], added)
}

func (c *cache) drop(caller string, unwanted func(*cacheEntry) bool) {
	c.byCaller[caller] = slices.DeleteFunc(c.byCaller[caller], func(entry *cacheEntry) bool {
		if !unwanted(entry) {
			return false
		}
		entry.expiry.Stop()
		return true
	})
}
