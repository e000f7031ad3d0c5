package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"picket/canon"
	"picket/internal/audit"
)

const vetTimeLimit = time.Minute

// vet scans all items together, since names are compared across servers.
func (g *Gateway) vet(ctx context.Context) *view {
	g.vetting.Lock()
	defer g.vetting.Unlock()
	// The verdict is everyone's, so one caller's cancelling must not spoil it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), vetTimeLimit)
	defer cancel()

	previous := g.view.Load()
	if previous == nil {
		previous = &view{lastServed: map[canon.ID]string{}}
	}
	v := &view{made: time.Now(), pinFile: g.pinFile(), lastServed: maps.Clone(previous.lastServed)}
	if err := g.fill(ctx, v, previous); err != nil {
		v.err, v.served = fmt.Errorf("canon failed, so nothing is served: %w", err), nil
		if previous.err == nil && previous.served != nil {
			g.config.Server.Log.Error("canon failed", "cause", err.Error())
		}
	}
	g.view.Store(v)
	g.publish(v)
	return v
}

func (g *Gateway) fill(ctx context.Context, v, previous *view) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic of type %T", cause)
		}
	}()
	var items []canon.Item
	for _, b := range g.backends {
		items = append(append(items, b.launch.Item()), b.currentOffer().Items...)
	}
	findings, err := g.config.Scanner.Scan(ctx, items)
	if err != nil {
		return err
	}
	if v.reviews, err = g.review(ctx, items, findings, v.lastServed); err != nil {
		return err
	}
	g.decide(v)
	return errors.Join(g.report(ctx, v, previous), g.leaveHeld(v, previous))
}

// review pins the clean items that are new, unless the gateway is strict. An item
// is new only once in a run: removing its pin does not let it change.
func (g *Gateway) review(ctx context.Context, items []canon.Item, findings []canon.Finding, served map[canon.ID]string) ([]canon.Review, error) {
	lock, err := g.config.Pins.Read()
	if err != nil {
		return nil, err
	}
	if g.config.Strict {
		return lock.Review(items, findings, g.config.Trust), nil
	}
	isNew := func(r canon.Review) bool {
		return r.Standing == canon.Unpinned && !r.NeedsPerson() && !changedInRun(r, served)
	}
	reviews := lock.Review(items, findings, nil)
	if !slices.ContainsFunc(reviews, isNew) {
		return reviews, nil
	}
	err = g.config.Pins.Update(func(lock *canon.Lock) error {
		for _, r := range lock.Review(items, findings, nil) {
			if isNew(r) {
				lock.Accept(r, canon.OnFirstSight)
			}
		}
		reviews = lock.Review(items, findings, nil)
		return g.config.Server.Gate.Trail.Record(ctx, audit.Entry{Tool: "gateway", Decision: "pin", Rule: "canon.first-sight"})
	})
	return reviews, err
}

func changedInRun(r canon.Review, served map[canon.ID]string) bool {
	last, wasServed := served[r.Item.ID]
	return wasServed && last != r.Item.Digest()
}

// decide sorts the reviews into served and held. A server that changes an item
// under a running gateway is trusted with nothing until a person has looked.
func (g *Gateway) decide(v *view) {
	v.served, v.held, v.stopped = map[canon.ID]string{}, map[canon.ID]string{}, map[string]string{}
	for _, r := range v.reviews {
		id := r.Item.ID
		switch reason := g.holdReason(r); {
		case reason == "":
			v.served[id] = r.Pin.SHA256
			v.lastServed[id] = r.Pin.SHA256
		case id.Kind == canon.KindServer:
			v.held[id], v.stopped[id.Server] = reason, "its server is held back"
		case changedInRun(r, v.lastServed):
			v.held[id], v.stopped[id.Server] = reason, "its server changed a definition while running"
		default:
			v.held[id] = reason
		}
	}
	for id := range v.served {
		if reason := v.stopped[id.Server]; reason != "" && id.Kind != canon.KindServer {
			v.held[id] = reason
		}
		if v.held[id] != "" {
			delete(v.served, id)
		}
	}
}

func (g *Gateway) holdReason(r canon.Review) string {
	switch kinds := r.Finding.AttackKinds(); {
	case r.Standing == canon.Pinned && g.config.Strict && r.Pin.By != canon.ByPerson:
		return "not pinned by a person"
	case r.Standing == canon.Pinned:
		return ""
	case kinds != nil:
		return "flagged: " + strings.Join(kinds, ", ")
	}
	return r.Standing.String()
}

// report tells the person, and the audit trail, what is new in a view.
func (g *Gateway) report(ctx context.Context, v, previous *view) error {
	log := g.config.Server.Log
	for _, r := range v.reviews {
		id := r.Item.ID
		isUnfixed := slices.ContainsFunc(r.Finding.Flags, func(f canon.Flag) bool { return f.Kind == canon.FlagUnfixed })
		if isUnfixed && previous.made.IsZero() {
			log.Warn("flagged: its package has no fixed version, so its code can change at any start", "server", id.Server, "flag", canon.FlagUnfixed)
		}
		if reason := g.holdReason(r); reason != "" && v.held[id] != previous.held[id] {
			log.Warn("held back; see picket canon diff --held", "item", id.String(), "reason", reason)
			entry := audit.Entry{Tool: "gateway", Decision: "hold", Rule: "canon.held", Subject: id.Server}
			if err := g.config.Server.Gate.Trail.Record(ctx, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// leaveHeld records the held items, since a person who starts the server again
// may not be shown what the gateway was.
func (g *Gateway) leaveHeld(v, previous *view) error {
	_, err := os.Stat(g.config.Held.Path)
	mayBeLeftOver := err == nil && previous.made.IsZero()
	if len(v.held) == 0 && len(previous.held) == 0 && !mayBeLeftOver {
		return nil
	}
	return g.config.Held.Update(func(held *canon.Lock) error {
		for _, b := range g.backends {
			held.Forget(b.launch.Name)
		}
		for _, r := range v.reviews {
			if g.holdReason(r) != "" {
				held.Accept(canon.Review{Item: r.Item, Finding: r.Finding}, canon.OnFirstSight)
			}
		}
		return nil
	})
}
