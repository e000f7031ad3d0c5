package picket

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"picket/internal/caller"
	"picket/internal/presence"
)

// SessionConfig bounds sessions, and says where their files are. Its zero value is safe.
type SessionConfig struct {
	// Max is how many may be open at once; 32 if zero. One caller may have 8, or a quarter of Max if that is more.
	Max int
	// Idle is how long one lasts without a call; 15 minutes if zero.
	Idle time.Duration
	// Downloads is the folder that downloads are kept in; downloads in the home folder if empty.
	Downloads string
	// Uploads are the folders, beside that one, whose files may be uploaded.
	Uploads []string
}

const (
	defaultMaxSessions = 32
	sessionsPerCaller  = 8
	defaultIdle        = 15 * time.Minute
)

// ErrNoSession says that a caller has no open session with that id.
var ErrNoSession = errors.New("no such session: it was closed, left idle or stopped, or it crashed; start one with picket_open")

// sessions are a Reader's open sessions.
type sessions struct {
	config SessionConfig

	mu   sync.Mutex
	open map[string]*Session
}

// reserve returns a Session that has no browser yet, and whose turn the caller holds.
func (all *sessions) reserve(ctx context.Context, r *Reader, maxLength int) (*Session, error) {
	s := &Session{id: "s" + strings.ToLower(rand.Text()[:8]), caller: caller.From(ctx), reader: r, maxLength: maxLength, turn: make(chan struct{}, 1)}
	s.views.reader, s.files.config = r, all.config
	s.turn <- struct{}{}

	all.mu.Lock()
	defer all.mu.Unlock()
	var own []string
	for id, other := range all.open {
		if other.caller == s.caller {
			own = append(own, id)
		}
	}
	most := cmp.Or(all.config.Max, defaultMaxSessions)
	switch slices.Sort(own); {
	case len(own) >= min(most, max(sessionsPerCaller, most/4)):
		return nil, fmt.Errorf("you have %d sessions open, which is the limit; end one with a close step: %s", len(own), strings.Join(own, ", "))
	case len(all.open) >= most:
		return nil, fmt.Errorf("busy: all %d sessions of this server are in use; try again later", most)
	}
	if all.open == nil {
		all.open = map[string]*Session{}
	}
	all.open[s.id] = s
	s.idle = time.AfterFunc(cmp.Or(all.config.Idle, defaultIdle), s.Close)
	s.idle.Stop()
	return s, nil
}

// Session returns one of the caller's open sessions.
func (r *Reader) Session(ctx context.Context, id string) (*Session, error) {
	r.sessions.mu.Lock()
	defer r.sessions.mu.Unlock()
	if s := r.sessions.open[id]; s != nil && s.caller == caller.From(ctx) {
		return s, nil
	}
	return nil, ErrNoSession
}

func (all *sessions) closeAll() {
	all.mu.Lock()
	open := slices.Collect(maps.Values(all.open))
	all.mu.Unlock()
	for _, s := range open {
		s.Close()
	}
}

// acquire waits for the session's turn, to be given up with release.
func (s *Session) acquire(ctx context.Context) error {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	s.idle.Stop()
	if _, err := s.reader.Session(ctx, s.id); err != nil {
		s.release()
		return err
	}
	return nil
}

// release leaves the session frozen and waiting for its next call, or else ends it.
func (s *Session) release() {
	all := &s.reader.sessions
	ended := s.tabs == nil || s.tabs.Ended()
	if !ended {
		s.tabs.Rest()
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if ended {
		delete(all.open, s.id)
	}
	if all.open[s.id] != nil {
		s.idle.Reset(cmp.Or(all.config.Idle, defaultIdle))
	} else {
		s.end()
	}
	<-s.turn
}

// Close ends the session. A call that is in progress ends first.
func (s *Session) Close() {
	all := &s.reader.sessions
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.open, s.id)
	s.idle.Stop()
	select {
	case s.turn <- struct{}{}:
		s.end()
		<-s.turn
	default: // release closes it
	}
}

// end needs the session's turn.
func (s *Session) end() {
	if s.tabs != nil {
		s.tabs.Close()
	}
	if s.listing.announcement != nil {
		s.listing.announcement.Withdraw()
		s.listing.announcement = nil
	}
}

// listing is the session as the person's console shows it.
type listing struct {
	presence.Session
	announcement *presence.Announcement[presence.Session]
}

// list tells the console which site the session is on.
func (s *Session) list(address string) (err error) {
	l := &s.listing
	parsed, err := url.Parse(address)
	if err != nil {
		parsed = new(url.URL)
	}
	origin := (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host}).String()
	switch {
	case l.announcement == nil:
		l.ID, l.Caller, l.Origin, l.Opened = s.id, s.caller, origin, time.Now()
		l.announcement, err = presence.Sessions.Announce(s.reader.gate.Home, l.Session)
		return err
	case l.Origin != origin:
		l.Origin = origin
		return l.announcement.Update(l.Session)
	}
	return nil
}
