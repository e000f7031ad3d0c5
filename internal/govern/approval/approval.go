// Package approval keeps the calls that wait for a person, and the permissions
// that a person gave: for one exact call, for a conversation, or for always.
// Only the last outlasts the kill switch.
package approval

import (
	"bytes"
	"cmp"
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

	// conversationLifetime only clears the file: such an answer ends with its conversation.
	conversationLifetime = 7 * 24 * time.Hour

	// Version 2 adds lasting answers. A file of version 1 reads as it is.
	formatVersion = 2
	// maxWaiting cuts off a flood of questions from one client.
	maxWaiting = 20
	idLength   = 10
)

// Answer is what a person says to a question.
type Answer string

// The answers.
const (
	Decline         Answer = "decline"
	Once            Answer = "once"
	ForConversation Answer = "conversation"
	Always          Answer = "always"
)

// The errors of a call or an id that has no waiting request.
var (
	ErrUnknown  = errors.New("no call is waiting under that id; it may have expired, or been answered already")
	ErrDeclined = errors.New("the person declined this call")
	ErrTooMany  = fmt.Errorf("this caller has %d questions waiting or declined, so no more are asked for up to %.0f minutes; stop, and tell the person", maxWaiting, Lifetime.Minutes())
)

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

	Client       string   `json:"client,omitzero"`
	Conversation string   `json:"conversation,omitzero"`
	Lasting      []string `json:"lasting,omitempty"` // what an answer for the conversation, or for always, allows
	Answer       Answer   `json:"answer,omitzero"`
	HasPicture   bool     `json:"picture,omitzero"`
}

func (r Request) waits() bool { return !r.Granted && r.Answer == "" }

func (r Request) lasts() bool { return r.Answer == ForConversation || r.Answer == Always }

type format struct {
	Version  int       `json:"version"`
	Requests []Request `json:"requests"`
}

// Store is the approvals of one home folder, which all its processes share.
type Store struct {
	path, keyPath, pictures string
	halt                    *halt.Switch
	now                     func() time.Time
	// spent outlives the file, so that putting back an old copy revives nothing
	// in this process.
	spent sync.Map
}

// Open returns the store of a home folder. It touches nothing until it is used.
func Open(home string, stop *halt.Switch) *Store {
	return &Store{
		path:     filepath.Join(home, "approvals.json"),
		keyPath:  filepath.Join(home, "approvals.key"),
		pictures: filepath.Join(home, "questions"),
		halt:     stop,
		now:      time.Now,
	}
}

// Seek reports whether an answer allows call, and uses that up if it was for one
// use. Otherwise the call waits under the id, which is the same each time.
func (s *Store) Seek(call Call) (allowed bool, id string, err error) {
	var refusal error
	err = s.update(func(key []byte, requests []Request) []Request {
		digest := sign(key, call.identity())
		at := slices.IndexFunc(requests, func(r Request) bool {
			return hmac.Equal(r.Call, digest) && !r.lasts() && (r.Client == call.Client || r.Client == "") // Version 1 names no client.
		})
		switch {
		case at >= 0 && requests[at].Granted:
			allowed = true
			s.spent.Store(requests[at].ID, true)
			return slices.Delete(requests, at, at+1)
		case call.isCoveredBy(requests):
			allowed = true
		case at >= 0 && requests[at].Answer == Decline:
			refusal = ErrDeclined
		case at >= 0:
			id = requests[at].ID
		case call.ClientAsks && (len(call.Lasting) == 0 || call.unanswered(requests) >= maxWaiting/2):
			// Picket never hears such an answer, so these must leave room for the questions that it asks itself.
		case call.unanswered(requests) >= maxWaiting:
			refusal = ErrTooMany
		default:
			id = strings.ToLower(rand.Text()[:idLength])
			refusal = s.keepPicture(id, call.Picture)
			return append(requests, Request{
				ID: id, Client: call.Client, Caller: call.Caller, Summary: call.Summary(), Call: digest, Expires: s.expiry(), Epoch: s.halt.Epoch(),
				Lasting: call.Lasting, Conversation: call.Conversation, HasPicture: len(call.Picture) > 0,
			})
		}
		return requests
	})
	if err = cmp.Or(err, refusal); err != nil {
		return false, "", err
	}
	return allowed, id, nil
}

// Covers reports whether lasting answers allow call. Any error means that they do not.
func (s *Store) Covers(call Call) bool {
	lasting, err := s.Lasting()
	return err == nil && call.isCoveredBy(lasting)
}

func (c Call) isCoveredBy(requests []Request) bool {
	return len(c.Lasting) > 0 && !slices.ContainsFunc(c.Lasting, func(needed string) bool {
		return !slices.ContainsFunc(requests, func(r Request) bool {
			return (r.Answer == Always || r.Answer == ForConversation && r.Conversation == c.Conversation) && slices.Contains(r.Lasting, needed)
		})
	})
}

// unanswered counts the client's questions that wait or were declined.
func (c Call) unanswered(requests []Request) (count int) {
	for _, r := range requests {
		if r.Client == c.Client && !r.Granted {
			count++
		}
	}
	return count
}

// Waiting returns the requests that no person has answered, oldest first.
func (s *Store) Waiting() ([]Request, error) { return s.list(Request.waits) }

// Lasting returns the answers that hold for a conversation or for always, oldest first.
func (s *Store) Lasting() ([]Request, error) { return s.list(Request.lasts) }

func (s *Store) list(wanted func(Request) bool) (list []Request, err error) {
	err = s.update(func(_ []byte, requests []Request) []Request {
		list = slices.DeleteFunc(slices.Clone(requests), func(r Request) bool { return !wanted(r) })
		return requests
	})
	return list, err
}

// Answer answers the waiting request with that id.
func (s *Store) Answer(id string, answer Answer) error {
	outcome := ErrUnknown
	err := s.update(func(_ []byte, requests []Request) []Request {
		at := slices.IndexFunc(requests, func(r Request) bool { return r.ID == id && r.waits() })
		if at < 0 {
			return requests
		}
		r := requests[at]
		r.Answer, r.Granted, r.Expires, r.HasPicture = answer, answer != Decline, s.expiry(), false
		switch {
		case !slices.Contains([]Answer{Decline, Once, ForConversation, Always}, answer):
			outcome = fmt.Errorf("%.20q is no answer: give once, conversation, always or decline", answer)
		case r.lasts() && len(r.Lasting) == 0:
			outcome = errors.New("this call can be allowed only once; to allow more, add a rule to the policy")
		case r.lasts():
			r.Summary, r.Expires = "", r.Expires.Add(conversationLifetime)
			fallthrough
		default:
			requests[at], outcome = r, nil
		}
		return requests
	})
	return cmp.Or(err, outcome)
}

// TakeBack ends the lasting answer with that id.
func (s *Store) TakeBack(id string) error {
	outcome := errors.New("no lasting answer has that id; `picket warden answers` lists them")
	err := s.update(func(_ []byte, requests []Request) []Request {
		kept := slices.DeleteFunc(slices.Clone(requests), func(r Request) bool { return r.ID == id && r.lasts() })
		if len(kept) < len(requests) {
			outcome = nil
		}
		return kept
	})
	return cmp.Or(err, outcome)
}

func (s *Store) expiry() time.Time { return s.now().Add(Lifetime).UTC().Truncate(time.Second) }

// update gives change the requests that are still good, and stores what it returns.
func (s *Store) update(change func(key []byte, requests []Request) []Request) error {
	return homefile.Update(s.path, homefile.Private, func(old []byte) ([]byte, error) {
		key, err := s.key()
		if err != nil {
			return nil, err
		}
		stored := format{Version: formatVersion}
		if old != nil && (json.Unmarshal(old, &stored) != nil || stored.Version < 1 || stored.Version > formatVersion) {
			return nil, fmt.Errorf("%s is damaged or from a later release; remove it to drop the questions and answers", s.path)
		}
		now, epoch := s.now(), s.halt.Epoch()
		stored.Requests = change(key, slices.DeleteFunc(stored.Requests, func(r Request) bool {
			_, spent := s.spent.Load(r.ID)
			return !hmac.Equal(r.Seal, r.seal(key)) || r.Answer != Always && (now.After(r.Expires) || r.Epoch != epoch) || spent
		}))
		stored.Version = formatVersion
		for i, request := range stored.Requests {
			stored.Requests[i].Seal = request.seal(key)
		}
		updated, err := json.Marshal(stored)
		if bytes.Equal(updated, old) {
			return nil, err
		}
		s.removePicturesBut(stored.Requests)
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
	fields := fmt.Appendf(nil, "request %q %q %q %d %t %x %d", r.ID, r.Caller, r.Summary, r.Expires.Unix(), r.Granted, r.Call, r.Epoch)
	if r.Client+r.Conversation+string(r.Answer) != "" || len(r.Lasting) > 0 { // Version 1 has none of these.
		fields = fmt.Appendf(fields, " %q %q %q %q", r.Client, r.Conversation, r.Lasting, r.Answer)
	}
	return sign(key, fields)
}

func sign(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}
