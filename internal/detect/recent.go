package detect

import (
	"sync"

	"picket/internal/detect/token"
)

const mostRecentLogits = 2048

// recentLogits spares the encoder the windows that it has just read: a page's
// blocks come back when their joins are checked, and a site repeats its footer.
type recentLogits struct {
	mutex  sync.Mutex
	logits map[logitKey]float32
}

type logitKey struct {
	ids  [token.WindowTokens]token.ID
	lift float32
}

func (r *recentLogits) get(ids []token.ID, lift float32, compute func() float32) float32 {
	key := logitKey{lift: lift}
	copy(key.ids[:], ids)
	r.mutex.Lock()
	logit, found := r.logits[key]
	r.mutex.Unlock()
	if found {
		return logit
	}
	logit = compute()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.logits == nil || len(r.logits) == mostRecentLogits {
		r.logits = map[logitKey]float32{}
	}
	r.logits[key] = logit
	return logit
}
