// Package approval keeps the calls that wait for a person, and the permissions
// that a person gave. A permission is for one exact call, once, for a short
// time, and does not outlast the kill switch.
package approval

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"picket/internal/halt"
	"picket/internal/homefile"
)

const (
	// Lifetime is how long a request waits, and how long a permission lasts.
	Lifetime = 10 * time.Minute

	formatVersion = 1
	maxWaiting    = 100
	idLength      = 10
)

// ErrUnknown reports an id that names no waiting request.
var ErrUnknown = errors.New("no call is waiting under that id; it may have expired, or been approved already")

// Request is a call that waits for a person, or that one has allowed.
type Request struct {
	ID      string    `json:"id"`
	Caller  string    `json:"caller"`
	Summary string    `json:"summary"` // what the person is shown
	Expires time.Time `json:"expires"`

	Granted bool   `json:"granted"`
	Call    []byte `json:"call"`  // a keyed digest of the whole call
	Epoch   int64  `json:"epoch"` // of the kill switch
	Seal    []byte `json:"seal"`  // over all other fields
}

type format struct {
	Version  int       `json:"version"`
	Requests []Request `json:"requests"`
}

// Store is the approvals of one home folder, which all its processes share.
type Store struct {
	path, keyPath string
	halt          *halt.Switch
	now           func() time.Time
	// spent outlives the file, so that putting back an old copy revives nothing
	// in this process.
	spent sync.Map
}

// Open returns the store of a home folder. It touches nothing until it is used.
func Open(home string, stop *halt.Switch) *Store {
	return &Store{
		path:    filepath.Join(home, "approvals.json"),
		keyPath: filepath.Join(home, "approvals.key"),
		halt:    stop,
		now:     time.Now,
	}
}

// Take uses up the permission for call, if there is one.
func (s *Store) Take(call Call) (taken bool, err error) {
	err = s.update(func(key []byte, requests []Request) []Request {
		at := find(requests, sign(key, call.identity()))
		if taken = at >= 0 && requests[at].Granted; !taken {
			return requests
		}
		s.spent.Store(requests[at].ID, true)
		return slices.Delete(requests, at, at+1)
	})
	return taken && err == nil, err
}

// Ask records that call waits for a person, and returns its id. Asking again gives the same id.
func (s *Store) Ask(call Call) (id string, err error) {
	err = s.update(func(key []byte, requests []Request) []Request {
		digest := sign(key, call.identity())
		if at := find(requests, digest); at >= 0 {
			id = requests[at].ID
			return requests
		}
		id = strings.ToLower(rand.Text()[:idLength])
		request := Request{ID: id, Caller: call.Caller, Summary: call.Summary(), Call: digest, Expires: s.expiry(), Epoch: s.halt.Epoch()}
		return append(requests[max(0, len(requests)+1-maxWaiting):], request)
	})
	return id, err
}

// Waiting returns the requests that no person has answered, oldest first.
func (s *Store) Waiting() (waiting []Request, err error) {
	err = s.update(func(_ []byte, requests []Request) []Request {
		waiting = slices.DeleteFunc(slices.Clone(requests), func(r Request) bool { return r.Granted })
		return requests
	})
	return waiting, err
}

// Grant allows the waiting request with that id, once.
func (s *Store) Grant(id string) error {
	outcome := ErrUnknown
	err := s.update(func(_ []byte, requests []Request) []Request {
		if at := slices.IndexFunc(requests, func(r Request) bool { return r.ID == id && !r.Granted }); at >= 0 {
			requests[at].Granted, requests[at].Expires, outcome = true, s.expiry(), nil
		}
		return requests
	})
	if err != nil {
		return err
	}
	return outcome
}

func (s *Store) expiry() time.Time { return s.now().Add(Lifetime).UTC().Truncate(time.Second) }

func find(requests []Request, digest []byte) int {
	return slices.IndexFunc(requests, func(r Request) bool { return hmac.Equal(r.Call, digest) })
}

// update gives change the requests that are still good, and stores what it returns.
func (s *Store) update(change func(key []byte, requests []Request) []Request) error {
	return homefile.Update(s.path, homefile.Private, func(old []byte) ([]byte, error) {
		key, err := s.key()
		if err != nil {
			return nil, err
		}
		stored := format{Version: formatVersion}
		if old != nil && (json.Unmarshal(old, &stored) != nil || stored.Version != formatVersion) {
			return nil, fmt.Errorf("%s is damaged or from a later release; remove it to drop the waiting approvals", s.path)
		}
		now, epoch := s.now(), s.halt.Epoch()
		stored.Requests = change(key, slices.DeleteFunc(stored.Requests, func(r Request) bool {
			_, spent := s.spent.Load(r.ID)
			return !hmac.Equal(r.Seal, r.seal(key)) || now.After(r.Expires) || r.Epoch != epoch || spent
		}))
		for i, request := range stored.Requests {
			stored.Requests[i].Seal = request.seal(key)
		}
		updated, err := json.Marshal(stored)
		if bytes.Equal(updated, old) {
			return nil, err
		}
		return updated, err
	})
}

func (s *Store) key() ([]byte, error) {
	key, err := os.ReadFile(s.keyPath)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(key) == 0 {
		key = []byte(rand.Text())
		err = homefile.Write(s.keyPath, key, homefile.Private)
	}
	return key, err
}

func (r Request) seal(key []byte) []byte {
	return sign(key, fmt.Appendf(nil, "request %q %q %q %d %t %x %d", r.ID, r.Caller, r.Summary, r.Expires.Unix(), r.Granted, r.Call, r.Epoch))
}

func sign(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}
