package canon

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Pinner says how an item came to be pinned.
type Pinner string

// An item is pinned by a person, or by the gateway when it first sees it.
const (
	ByPerson     Pinner = "person"
	OnFirstSight Pinner = "first-sight"
)

// Pin records the definition of an item that was found acceptable.
type Pin struct {
	ID
	SHA256 string `json:"sha256"`
	By     Pinner `json:"by"`
	// Accepted are the kinds of flag that the item had, and that a person accepted.
	Accepted   []string       `json:"accepted,omitempty"`
	Definition jsontext.Value `json:"definition"`
	Signatures []Signature    `json:"signatures,omitempty"`
}

// Item returns what was pinned.
func (p Pin) Item() Item { return Item{ID: p.ID, Definition: p.Definition} }

// Lock is a set of pins. One ID has several where, say, two configs start a
// server of the same name in different ways. The zero Lock is empty.
type Lock struct {
	pins map[ID][]Pin
}

type lockFormat struct {
	Version int   `json:"version"`
	Pins    []Pin `json:"pins"`
}

// parseLock reads the content of a lock file, and checks each pin's digest.
func parseLock(data []byte) (*Lock, error) {
	var stored lockFormat
	if err := decodeStored(data, &stored); err != nil {
		return nil, err
	}
	lock := &Lock{}
	for _, pin := range stored.Pins {
		if pin.Item().Digest() != pin.SHA256 {
			return nil, fmt.Errorf("the pin of %s does not match its own sha256, so the file was edited", pin.ID)
		}
		lock.add(pin)
	}
	return lock, nil
}

// Pins returns all pins, in a fixed order.
func (l *Lock) Pins() []Pin {
	pins := slices.Concat(slices.Collect(maps.Values(l.pins))...)
	slices.SortFunc(pins, func(a, b Pin) int { return cmp.Or(a.compare(b.ID), cmp.Compare(a.SHA256, b.SHA256)) })
	return pins
}

// encode returns the content of the lock file. Equal locks give equal bytes.
func (l *Lock) encode() ([]byte, error) {
	return encodeStored(lockFormat{Version: formatVersion, Pins: l.Pins()})
}

func (l *Lock) add(pin Pin) {
	if l.pins == nil {
		l.pins = map[ID][]Pin{}
	}
	l.remove(pin)
	l.pins[pin.ID] = append(l.pins[pin.ID], pin)
}

func (l *Lock) remove(pin Pin) {
	if pins, found := l.pins[pin.ID]; found {
		l.pins[pin.ID] = slices.DeleteFunc(pins, func(p Pin) bool { return p.SHA256 == pin.SHA256 })
	}
}

// Forget removes all pins of a server.
func (l *Lock) Forget(server string) {
	maps.DeleteFunc(l.pins, func(id ID, _ []Pin) bool { return id.Server == server })
}
