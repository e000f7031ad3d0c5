package keeper

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"picket/internal/caller"
)

// Limits on a lease. An agent that asks for more gets these.
const (
	MaxLeaseTime = 5 * time.Minute
	MaxLeaseUses = 100
	// maxLeases is how many a caller may have at once.
	maxLeases = 256
)

// TokenPrefix starts every token.
const TokenPrefix = "picket_token_"

// Terms are what is asked of a lease or a token. They can narrow a secret's binding and never widen it.
type Terms struct {
	Name string
	// Host, if set, keeps only the upstreams on that host.
	Host string
	// TTL and Uses, if zero, are five minutes and one use for a lease, and unlimited for a token.
	TTL  time.Duration
	Uses int
}

// Lease grants the caller named in ctx the use of a secret, through this Keeper alone.
func (k *Keeper) Lease(ctx context.Context, terms Terms) (Grant, error) {
	terms.TTL = min(cmp.Or(terms.TTL, MaxLeaseTime), MaxLeaseTime)
	terms.Uses = min(cmp.Or(terms.Uses, 1), MaxLeaseUses)
	return k.grant(ctx, "lease", newID(), k.leaseHolder(ctx), terms)
}

// Mint returns a token that any program may present to a broker on this home folder.
func (k *Keeper) Mint(ctx context.Context, terms Terms) (token Value, grant Grant, err error) {
	return k.mint(ctx, terms, "")
}

// MintForChild returns a token that only this Keeper accepts, so it ends with this process however that ends.
func (k *Keeper) MintForChild(ctx context.Context, terms Terms) (token Value, grant Grant, err error) {
	return k.mint(ctx, terms, k.instance)
}

func (k *Keeper) mint(ctx context.Context, terms Terms, instance string) (Value, Grant, error) {
	id := newID()
	token := TokenPrefix + id + "_" + rand.Text()
	grant, err := k.grant(ctx, "token", id, instance+token, terms)
	if err != nil {
		return Value{}, Grant{}, err
	}
	return NewValue(token), grant, nil
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func (k *Keeper) leaseHolder(ctx context.Context) string { return k.instance + " " + caller.From(ctx) }

func (k *Keeper) grant(ctx context.Context, kind, id, holder string, terms Terms) (Grant, error) {
	// The epoch is read before the switch, so that a stop in between revokes the grant.
	g := storedGrant{Epoch: k.halt.Epoch()}
	secret, err := k.find(terms.Name)
	if err == nil {
		g.Grant, err = secret.grantFor(terms)
	}
	if err = cmp.Or(err, k.halt.Check()); err != nil {
		return Grant{}, k.record(ctx, kind, secret.Name, err)
	}
	g.ID, g.Caller = kind+"_"+id, caller.From(ctx)
	g.Proof = g.proof(secret, holder)
	err = k.withLedger(func(l *ledger) (bool, error) {
		l.Grants = append(l.Grants, g)
		return true, k.record(ctx, kind, secret.Name, l.makeRoom(g.Caller))
	})
	if err != nil {
		return Grant{}, err
	}
	return g.Grant, nil
}

func (e entry) grantFor(terms Terms) (Grant, error) {
	g := Grant{Name: e.Name, Upstreams: e.narrowed(terms.Host), UsesLeft: cmp.Or(terms.Uses, Unlimited)}
	switch {
	case terms.TTL < 0 || terms.Uses < 0:
		return g, refusal{"terms", "the time and the number of uses cannot be negative"}
	case len(e.Upstreams) == 0:
		return g, refusal{"binding", e.Name + " has no upstream: it is only for a program's environment"}
	case e.needsBrowser():
		return g, refusal{"binding", fmt.Sprintf("%s signs a browser in, so it takes no lease; call picket_open with sign_in: %[1]q", e.Name)}
	case len(g.Upstreams) == 0:
		return g, refusal{"binding", fmt.Sprintf("%s is not bound to that host; it may only go to %s", e.Name, strings.Join(e.Upstreams, ", "))}
	}
	if terms.TTL > 0 {
		g.ExpiresAt = time.Now().Add(terms.TTL).UTC().Truncate(time.Millisecond)
	}
	return g, nil
}

// makeRoom keeps a caller within its number of leases, by forgetting one that is used up if need be.
func (l *ledger) makeRoom(name string) error {
	count, usedUp := 0, -1
	for i, g := range slices.Backward(l.Grants) {
		if g.Caller == name && strings.HasPrefix(g.ID, "lease_") {
			if count++; g.UsesLeft == 0 {
				usedUp = i
			}
		}
	}
	switch {
	case count <= maxLeases:
	case usedUp >= 0:
		l.Grants = slices.Delete(l.Grants, usedUp, usedUp+1)
	default:
		return refusal{"limit", fmt.Sprintf("this caller has %d unused leases, which is the limit; use them or let them expire", maxLeases)}
	}
	return nil
}

// Grants returns the leases and tokens, of all processes, that can still be used.
func (k *Keeper) Grants() ([]Grant, error) {
	grants := []Grant{}
	err := k.withLedger(func(l *ledger) (bool, error) {
		for _, g := range l.Grants {
			if g.UsesLeft != 0 {
				grants = append(grants, g.Grant)
			}
		}
		return false, nil
	})
	return grants, err
}

// Revoke ends the grant with the given id, or all those of the secret with that name. It returns how many.
func (k *Keeper) Revoke(ctx context.Context, idOrName string) (int, error) {
	if strings.HasPrefix(idOrName, TokenPrefix) {
		idOrName = tokenID(idOrName)
	}
	return k.revoke(ctx, func(g storedGrant) bool { return g.ID == idOrName || g.Name == idOrName })
}

// RevokeAll ends every lease and token, and returns how many.
func (k *Keeper) RevokeAll(ctx context.Context) (int, error) {
	return k.revoke(ctx, func(storedGrant) bool { return true })
}

// revoke records afterwards: like a stop, it takes rights away, so it must not wait on the trail.
func (k *Keeper) revoke(ctx context.Context, matches func(storedGrant) bool) (count int, err error) {
	err = k.withLedger(func(l *ledger) (bool, error) {
		count = l.revoke(matches)
		return count > 0, nil
	})
	if err != nil || count == 0 {
		return 0, err
	}
	return count, k.record(ctx, "revoke", "", nil)
}

func tokenID(token string) string {
	id, _, _ := strings.Cut(strings.TrimPrefix(token, TokenPrefix), "_")
	return "token_" + id
}
