package halt

import (
	"sync"
	"time"
)

// pollInterval leaves most of the promised second for the stopping itself.
const pollInterval = 50 * time.Millisecond

// watchers are the functions to call at a stop. One goroutine polls for all of
// them, and ends when none is left.
type watchers struct {
	mu      sync.Mutex
	all     map[*watcher]struct{}
	polling bool
}

type watcher struct {
	epoch  int64
	onStop func()
}

// OnStop calls onStop, in a goroutine of its own, at every later stop until
// remove is called. One stop may call it twice.
func (s *Switch) OnStop(onStop func()) (remove func()) {
	w := &watcher{epoch: s.Epoch(), onStop: onStop}
	s.watchers.mu.Lock()
	defer s.watchers.mu.Unlock()
	if !s.watchers.polling {
		s.watchers.all = map[*watcher]struct{}{}
		s.watchers.polling = true
		go s.poll()
	}
	s.watchers.all[w] = struct{}{}
	return func() {
		s.watchers.mu.Lock()
		defer s.watchers.mu.Unlock()
		delete(s.watchers.all, w)
	}
}

func (s *Switch) poll() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for range ticker.C {
		if !s.notify() {
			return
		}
	}
}

// notify calls the watchers that have missed a stop, and reports whether any watcher is left.
func (s *Switch) notify() bool {
	s.watchers.mu.Lock()
	defer s.watchers.mu.Unlock()
	epoch := s.Epoch()
	for w := range s.watchers.all {
		if w.epoch != epoch {
			w.epoch = epoch
			go w.onStop()
		}
	}
	s.watchers.polling = len(s.watchers.all) > 0
	return s.watchers.polling
}
