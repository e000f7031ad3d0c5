// Package presence lets the processes of one home folder see what the others have
// open: a broker, a console or a session. The owner of an announcement holds a lock
// beside it, so that of a process that was killed is never listed.
package presence

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"picket/internal/homefile"
)

// Kind is a sort of thing that is announced, with the type that describes one.
type Kind[T any] string

// Session describes an open browser session.
type Session struct {
	ID     string `json:"id"`
	Caller string `json:"caller"`
	// Origin is that of the current page, and SignIn the name of the secret that it is signed in with.
	Origin string    `json:"origin"`
	SignIn string    `json:"signIn"`
	Opened time.Time `json:"opened"`
}

// The kinds.
const (
	BrokerURLs   Kind[string]  = "brokers"
	ConsolePorts Kind[uint16]  = "consoles"
	Sessions     Kind[Session] = "sessions"
)

const lockEnding = ".lock"

func (k Kind[T]) folder(home string) string { return filepath.Join(home, "running", string(k)) }

// Announcement is listed until it is withdrawn or its process ends.
type Announcement[T any] struct {
	path string
	lock *flock.Flock
}

// Announce lists value on a home folder.
func (k Kind[T]) Announce(home string, value T) (*Announcement[T], error) {
	if err := os.MkdirAll(k.folder(home), homefile.PrivateFolder); err != nil {
		return nil, err
	}
	path := filepath.Join(k.folder(home), fmt.Sprintf("%020d-%.8s", time.Now().UnixNano(), rand.Text()))
	a := &Announcement[T]{path: path, lock: flock.New(path + lockEnding)}
	// Nobody else knows the name yet, so this does not wait.
	if err := errors.Join(a.lock.Lock(), a.Update(value)); err != nil {
		a.Withdraw()
		return nil, err
	}
	return a, nil
}

// Update replaces what is listed. It does not wait for the disk, since a power cut ends the owner too.
func (a *Announcement[T]) Update(value T) error {
	content, err := json.Marshal(value)
	if err == nil {
		err = os.WriteFile(a.path+".new", content, homefile.Private)
	}
	if err != nil {
		return err
	}
	return os.Rename(a.path+".new", a.path)
}

// Withdraw ends the listing. Files that stay are cleared by the next List.
func (a *Announcement[T]) Withdraw() {
	_ = os.Remove(a.path)
	_ = a.lock.Close()
	_ = os.Remove(a.path + lockEnding)
}

// List returns what running processes have announced, oldest first.
func (k Kind[T]) List(home string) ([]T, error) {
	files, err := os.ReadDir(k.folder(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var values []T
	for _, file := range files {
		if strings.Contains(file.Name(), ".") {
			continue
		}
		path := filepath.Join(k.folder(home), file.Name())
		a := &Announcement[T]{path: path, lock: flock.New(path + lockEnding)}
		if abandoned, _ := a.lock.TryRLock(); abandoned {
			a.Withdraw()
			continue
		}
		var value T
		content, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err = errors.Join(err, json.Unmarshal(content, &value)); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
