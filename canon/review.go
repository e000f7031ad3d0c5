package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// Standing is how an item compares with its pin. Only Pinned means that it may load.
type Standing int

// The standings.
const (
	Unpinned Standing = iota
	Changed
	Removed  // pinned, but its server no longer offers it
	Flagged  // as pinned, but with a flag that no person has accepted
	Unsigned // as pinned, but without a good signature by a trusted key
	Pinned
)

func (s Standing) String() string {
	return [...]string{"not pinned", "changed", "removed", "flagged", "not signed by a trusted key", "pinned"}[s]
}

// Review is one item beside its pin and its finding.
type Review struct {
	Item     Item
	Standing Standing
	Pin      Pin     // zero for an unpinned item
	Finding  Finding // zero for a clean one
}

// NeedsPerson reports whether pinning the item would accept a change or a flag.
func (r Review) NeedsPerson() bool {
	if r.Standing == Unpinned {
		return r.Finding.AttackKinds() != nil
	}
	return r.Standing != Pinned && r.Standing != Unsigned
}

// Review compares items with their pins. Findings are those of scanning items.
// The reviews are in the order of items. An empty trust list asks for no signature.
func (l *Lock) Review(items []Item, findings []Finding, trust TrustList) []Review {
	reviews := make([]Review, len(items))
	for _, finding := range findings {
		reviews[finding.Index].Finding = finding
	}
	current := map[ID][]string{}
	digests := make([]string, len(items))
	for i, item := range items {
		digests[i] = item.Digest()
		current[item.ID] = append(current[item.ID], digests[i])
	}
	for i, item := range items {
		r := &reviews[i]
		r.Item = item
		for _, pin := range l.pins[item.ID] {
			if pin.SHA256 == digests[i] {
				r.Pin, r.Standing = pin, standingOf(pin, r.Finding, trust)
				break
			}
			r.Standing = Changed
			// A pin that another item matches is not the one that this item left.
			if !slices.Contains(current[item.ID], pin.SHA256) {
				r.Pin = pin
			}
		}
	}
	return reviews
}

func standingOf(pin Pin, finding Finding, trust TrustList) Standing {
	for _, kind := range finding.AttackKinds() {
		if !slices.Contains(pin.Accepted, kind) {
			return Flagged
		}
	}
	if !trust.vouches(pin) {
		return Unsigned
	}
	return Pinned
}

// Missing returns a review for each pin of the listed servers that items lack.
func (l *Lock) Missing(items []Item, listed []string) []Review {
	present := map[ID]bool{}
	for _, item := range items {
		present[item.ID] = true
	}
	var reviews []Review
	for _, pin := range l.Pins() {
		isOffer := pin.Kind != KindServer && pin.Kind != KindSkill
		if isOffer && !present[pin.ID] && slices.Contains(listed, pin.Server) {
			reviews = append(reviews, Review{Item: Item{ID: pin.ID}, Standing: Removed, Pin: pin})
		}
	}
	return reviews
}

// Accept pins the reviewed item as it now is, flags and all. A pin that would
// stay the same keeps its signatures.
func (l *Lock) Accept(r Review, by Pinner) {
	if r.Pin.By == by && (r.Standing == Pinned || r.Standing == Unsigned) {
		return
	}
	l.remove(r.Pin)
	if r.Standing != Removed {
		l.add(Pin{ID: r.Item.ID, SHA256: r.Item.Digest(), By: by, Accepted: r.Finding.AttackKinds(), Definition: r.Item.Definition})
	}
}

// Receipt identifies all that a person would accept by pinning the reviews, so
// that what is pinned is what was shown. It is empty if no person is needed.
func Receipt(reviews []Review) string {
	const length = 16 // bytes: too many for a server to find two definitions with one receipt
	hash, needed := sha256.New(), false
	for _, r := range reviews {
		if r.NeedsPerson() {
			needed = true
			fmt.Fprintln(hash, encode(r.Item.ID), r.Pin.SHA256, r.Item.Digest(), r.Finding.AttackKinds())
		}
	}
	if !needed {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil)[:length])
}

// Held reads a lock of items that were set aside, not accepted. It returns them
// with their flags, which may depend on neighbours that are not among them.
func (l *Lock) Held() ([]Item, []Finding) {
	var items []Item
	var findings []Finding
	for i, pin := range l.Pins() {
		items = append(items, pin.Item())
		if len(pin.Accepted) > 0 {
			findings = append(findings, newFinding(pin.Item(), i, flagsAt(&place{name: "definition"}, pin.Accepted)))
		}
	}
	return items, findings
}
