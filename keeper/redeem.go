package keeper

import (
	"cmp"
	"context"
	"crypto/hmac"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// Errors of a handle that cannot be used. None says whether it is someone else's.
var (
	errNoLease error = refusal{"no-grant", "no such lease for this caller: it may have expired or been revoked; get one with keeper_lease"}
	ErrNoToken error = refusal{"no-grant", "no such token: it may have expired or been revoked; a person can mint one with `picket keeper token`"}
	ErrUsedUp  error = refusal{"used-up", "this lease or token has no uses left"}
	// ErrOverRate is returned when a secret has been used as often as its binding allows in a minute.
	ErrOverRate    error = refusal{"rate", "the secret is at its ceiling of uses a minute; wait and try again"}
	errSecretInURL error = refusal{"secret-in-url", "the URL carries a secret from the vault, which would reach its host and its logs"}
)

// Handle is a lease or a token as its holder presents it.
type Handle struct {
	id string
	// holders are those that the presenter can prove to be. A token is among them, and a function is never printed.
	holders func() []string
	unknown error
}

// LeaseHandle returns the handle of a lease for the caller named in ctx.
func (k *Keeper) LeaseHandle(ctx context.Context, id string) Handle {
	holder := k.leaseHolder(ctx)
	return Handle{id, func() []string { return []string{holder} }, errNoLease}
}

// TokenHandle returns the handle of a token.
func (k *Keeper) TokenHandle(token string) Handle {
	return Handle{tokenID(token), func() []string { return []string{token, k.instance + token} }, ErrNoToken}
}

// Scope returns the secret behind a handle, bound as narrowly as the grant is. It
// spends no use, and succeeds for a grant that is used up but not yet expired.
func (k *Keeper) Scope(ctx context.Context, handle Handle) (scope Secret, err error) {
	err = k.withGrant(handle, func(_ *ledger, _ *storedGrant, secret entry) (bool, error) {
		scope = secret.Secret
		return false, nil
	})
	if err != nil {
		return Secret{}, k.record(ctx, "use", "", err)
	}
	return scope, nil
}

// Credential is one use of a secret: a header, and the requests that may carry it.
type Credential struct {
	Header string
	Value  Value

	secret Secret
}

// Covers reports whether a request may carry the credential.
func (c Credential) Covers(method string, target *url.URL) bool {
	return c.secret.covers(method, target) == nil
}

// Redeem spends one use of a grant on a request, and returns the header to add to
// it. A request that the binding does not cover spends nothing.
func (k *Keeper) Redeem(ctx context.Context, handle Handle, method string, target *url.URL) (Credential, error) {
	var credential Credential
	recorded := false
	err := k.withGrant(handle, func(l *ledger, g *storedGrant, secret entry) (bool, error) {
		recorded = true
		err := ErrUsedUp
		if g.UsesLeft != 0 {
			err = k.spend(l, secret, method, target)
		}
		if err := k.record(ctx, "use", secret.Name, err); err != nil {
			return false, err
		}
		header, content := secret.header(secret.value.Reveal())
		credential = Credential{Header: header, Value: NewValue(content), secret: secret.Secret}
		k.noteUse(secret)
		if g.UsesLeft == Unlimited {
			return secret.PerMinute > 0, nil
		}
		g.UsesLeft--
		return true, nil
	})
	switch {
	case err == nil:
		return credential, nil
	case recorded:
		return Credential{}, err
	}
	return Credential{}, k.record(ctx, "use", "", err)
}

// spend counts one use against the secret's rate, if its binding covers the request.
func (k *Keeper) spend(l *ledger, secret entry, method string, target *url.URL) error {
	switch uncovered := secret.covers(method, target); {
	case uncovered != nil:
		return refusal{"binding", uncovered.Error()}
	case k.Carries(target.String()):
		return errSecretInURL
	case secret.PerMinute > 0 && len(l.Recent[secret.Name]) >= secret.PerMinute:
		return fmt.Errorf("%w (%d)", ErrOverRate, secret.PerMinute)
	case secret.PerMinute > 0:
		l.Recent[secret.Name] = append(l.Recent[secret.Name], time.Now())
	}
	return nil
}

// withGrant passes the live grant that a handle proves, and its secret with the grant's upstreams.
func (k *Keeper) withGrant(handle Handle, use func(*ledger, *storedGrant, entry) (changed bool, err error)) error {
	v, err := k.current()
	if err = cmp.Or(k.halt.Check(), err); err != nil {
		return err
	}
	if handle.holders == nil {
		return errors.New("the handle is empty")
	}
	return k.withLedger(func(l *ledger) (bool, error) {
		at := slices.IndexFunc(l.Grants, func(g storedGrant) bool { return g.ID == handle.id })
		for _, secret := range v.entries {
			proves := func(holder string) bool { return hmac.Equal(l.Grants[at].Proof, l.Grants[at].proof(secret, holder)) }
			if at >= 0 && secret.Name == l.Grants[at].Name && slices.ContainsFunc(handle.holders(), proves) {
				secret.Upstreams = l.Grants[at].Upstreams
				return use(l, &l.Grants[at], secret)
			}
		}
		return false, handle.unknown
	})
}
