package keeper

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"picket/internal/homefile"
)

const grantsVersion = 1

// Unlimited is the UsesLeft of a token that may be used any number of times.
const Unlimited = -1

// Grant is a lease or a token: the right to use a secret, for a time.
type Grant struct {
	// ID starts with "lease_" or "token_". It is no secret: it is not enough to use the grant.
	ID     string `json:"id"`
	Name   string `json:"name"`
	Caller string `json:"caller"`
	// Upstreams are those of the secret's that the grant reaches.
	Upstreams []string `json:"upstreams"`
	// ExpiresAt is zero for a token that lasts until it is revoked.
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	UsesLeft  int       `json:"usesLeft"`
}

// Host returns the hosts of the grant's upstreams, separated by commas.
func (g Grant) Host() string {
	var hosts []string
	for _, upstream := range g.Upstreams {
		if parsed, err := url.Parse(upstream); err == nil && !slices.Contains(hosts, parsed.Host) {
			hosts = append(hosts, parsed.Host)
		}
	}
	return strings.Join(hosts, ",")
}

type storedGrant struct {
	Grant
	// Epoch is the kill switch's when the grant was made. Any stop since has revoked it.
	Epoch int64 `json:"epoch"`
	// Proof signs the grant's terms and its holder.
	Proof []byte `json:"proof"`
}

func (g storedGrant) proof(secret entry, holder string) []byte {
	mac := hmac.New(sha256.New, []byte(secret.salt))
	fmt.Fprintf(mac, "%q %q %q %d %d", g.ID, holder, g.Upstreams, g.ExpiresAt.Unix(), g.Epoch)
	return mac.Sum(nil)
}

// ledger is the file of grants, which all processes share so that a person can list and revoke them.
type ledger struct {
	Version int           `json:"version"`
	Grants  []storedGrant `json:"grants"`
	// Recent holds the times of the last minute's uses of each secret that has a rate.
	Recent map[string][]time.Time `json:"recent"`
}

func (k *Keeper) ledgerPath() string { return filepath.Join(k.folder, "grants.json") }

// withLedger passes the live grants to use, under the lock, and stores them if it reports a change.
func (k *Keeper) withLedger(use func(*ledger) (changed bool, err error)) error {
	return homefile.Update(k.ledgerPath(), homefile.Private, func(stored []byte) ([]byte, error) {
		l := ledger{Version: grantsVersion}
		if stored != nil && (json.Unmarshal(stored, &l) != nil || l.Version != grantsVersion) {
			return nil, fmt.Errorf("%s is damaged or from a newer release; remove it, which revokes every lease and token", k.ledgerPath())
		}
		l.prune(time.Now(), k.halt.Epoch())
		if changed, err := use(&l); err != nil || !changed {
			return nil, err
		}
		return json.Marshal(l)
	})
}

func (l *ledger) prune(now time.Time, epoch int64) {
	l.Grants = slices.DeleteFunc(l.Grants, func(g storedGrant) bool {
		return g.Epoch != epoch || !g.ExpiresAt.IsZero() && !now.Before(g.ExpiresAt)
	})
	recent := map[string][]time.Time{}
	for name, uses := range l.Recent {
		if uses = slices.DeleteFunc(uses, func(use time.Time) bool { return now.Sub(use) >= time.Minute }); len(uses) > 0 {
			recent[name] = uses
		}
	}
	l.Recent = recent
}

// revoke drops the grants that match, and returns how many there were.
func (l *ledger) revoke(matches func(storedGrant) bool) int {
	before := len(l.Grants)
	l.Grants = slices.DeleteFunc(l.Grants, matches)
	return before - len(l.Grants)
}
