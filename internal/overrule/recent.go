package overrule

import (
	"slices"
	"time"
)

// The recent passages may be private, and a page chooses their size, so few are kept and not for long.
const (
	mostRecent     = 100
	mostPerRead    = 20
	longestRecent  = 16 << 10 // bytes
	recentLifetime = 7 * 24 * time.Hour
)

// Withheld is a passage that was kept from an agent. Its Text is a stranger's, without the vault's secrets.
type Withheld struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
	// Source is a page's origin, "server NAME" or "supplied content".
	Source string    `json:"source"`
	Time   time.Time `json:"time"`
}

// ID names the passage for Release. It comes from the text, so it can release no other.
func (w Withheld) ID() string { return digest(w.Text)[:idLength] }

func (w Withheld) expired() bool { return time.Since(w.Time) > recentLifetime }

// Recent returns the passages withheld lately, newest first.
func (s *Store) Recent() ([]Withheld, error) {
	recent, err := s.recent.read()
	return slices.DeleteFunc(recent, Withheld.expired), err
}

// Find returns the recent passage with that ID.
func (s *Store) Find(id string) (Withheld, error) {
	recent, err := s.Recent()
	if err != nil {
		return Withheld{}, err
	}
	at := slices.IndexFunc(recent, func(w Withheld) bool { return w.ID() == id })
	if at < 0 {
		return Withheld{}, ErrUnknown
	}
	return recent[at], nil
}

// remember lists the passages that are not listed yet. Reading a page again writes nothing.
func (s *Store) remember(passages []Withheld) error {
	listed, err := s.Recent()
	if passages = unlisted(passages, listed); err != nil || len(passages) == 0 {
		return err
	}
	return s.recent.update(func(recent []Withheld) ([]Withheld, error) {
		recent = slices.DeleteFunc(recent, Withheld.expired)
		recent = append(unlisted(passages, recent), recent...)
		return recent[:min(len(recent), mostRecent)], nil
	})
}

func unlisted(passages, listed []Withheld) (fresh []Withheld) {
	known := map[string]bool{}
	for _, w := range listed {
		known[w.ID()] = true
	}
	for _, w := range passages {
		if len(fresh) < mostPerRead && len(w.Text) <= longestRecent && !known[w.ID()] {
			fresh, known[w.ID()] = append(fresh, w), true
		}
	}
	return fresh
}
