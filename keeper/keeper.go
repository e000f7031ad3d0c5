// Package keeper lets an agent use a credential that it never holds. A person
// puts a secret in the vault and binds it to where it may go. An agent gets a
// lease on it, and a program a token, which only Picket can redeem.
package keeper

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"picket/internal/ascii"
	"picket/internal/audit"
	"picket/internal/halt"
)

// Limits on a secret's value, in bytes. A shorter one could not be told from ordinary text.
const (
	minValueLength = 8
	MaxValueLength = 16 << 10
)

// Config describes a Keeper.
type Config struct {
	// Home is Picket's home folder: the vault, the audit trail and the kill switch.
	Home string
	// Passphrase is called when the vault is behind one. Without it such a vault is an error.
	Passphrase func() (Value, error)
}

// Keeper is one process's access to a vault. It reads the vault at each call, so
// it sees what other processes change. It is safe for concurrent use.
//
// Every change and every use is written to the audit trail first, and all but
// listing and revoking is refused while the kill switch is on.
type Keeper struct {
	folder     string
	passphrase func() (Value, error)
	trail      *audit.Trail
	halt       *halt.Switch
	// instance ties leases to this process: every stdio client has the same caller name.
	instance string

	mu       sync.Mutex
	opened   *vault
	scrubber atomic.Pointer[scrubber]
	// lastCodes holds the time step of each secret's latest one-time code.
	lastCodes sync.Map
}

// Open returns the Keeper of a home folder. It reads nothing until it is used.
func Open(config Config) *Keeper {
	k := &Keeper{
		folder:     filepath.Join(config.Home, "keeper"),
		passphrase: config.Passphrase,
		trail:      audit.Open(config.Home),
		halt:       halt.New(config.Home),
		instance:   rand.Text(),
	}
	k.scrubber.Store(&scrubber{})
	return k
}

// Close flushes the audit trail.
func (k *Keeper) Close() error { return k.trail.Close() }

// Secret is an entry of the vault, without its value.
type Secret struct {
	Name string `json:"name"`
	Binding
}

// Addition is a secret to add.
type Addition struct {
	Secret
	Value Value
	// TOTP, for a password, is the seed of its one-time codes: base32, or an otpauth:// address.
	TOTP Value
	// Replace allows an existing name. That secret's leases and tokens end.
	Replace bool
	// Protection is for the vault's key, if this addition creates the vault.
	Protection Protection
}

// Check says what is wrong with a secret's name or binding.
func (s Secret) Check() error {
	isNameByte := func(c byte) bool { return ascii.IsAlnum(c) || ascii.OneOf(c, "._-") }
	if !ascii.IsAlnum(ascii.At(s.Name, 0)) || len(s.Name) > 64 || !ascii.All(s.Name, isNameByte) {
		return errors.New("a name takes up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit")
	}
	_, err := s.normalized()
	return err
}

func (a Addition) checkValue() error {
	value := a.Value.Reveal()
	_, header := a.header(value)
	switch {
	case a.TOTP.Reveal() != "" && a.LoginUser() == "":
		return errors.New("a TOTP seed goes with --send login:USER")
	case a.Send == SendState && len(value) > maxStateLength:
		return errors.New("the site's cookies and storage are over the limit of 1 MiB")
	case a.Send == SendState && (entry{value: a.Value}).state().URL == "":
		return errors.New("a stored state comes from `picket keeper login NAME URL`")
	case a.Send == SendState:
		return nil
	case len(value) < minValueLength || len(skeletonOf(value)) < minSkeleton:
		return fmt.Errorf("the value must have at least %d characters, %d of them letters or digits, or it could not be found and removed from replies", minValueLength, minSkeleton)
	case len(value) > MaxValueLength:
		return errors.New("the value is over the limit of 16 KiB")
	case !utf8.ValidString(value) || strings.Contains(value, "\x00"):
		return errors.New("the value is not UTF-8 text; encode a binary one as base64 first")
	case len(a.Upstreams) > 0 && !httpguts.ValidHeaderFieldValue(header):
		return errors.New("the value has a line break or a control character, so no header can carry it")
	case strings.Contains(a.Name+" "+a.Send, value):
		return errors.New("the name or the user holds the value, and those are shown to agents")
	case a.TOTP.Reveal() != "":
		_, err := parseTOTP(a.TOTP.Reveal())
		return err
	}
	return nil
}

// Add puts a secret in the vault, which it creates if there is none.
func (k *Keeper) Add(ctx context.Context, addition Addition) error {
	if err := errors.Join(addition.Check(), addition.checkValue()); err != nil {
		return err
	}
	binding, _ := addition.normalized() // Check has seen it.
	added := entry{Secret: Secret{addition.Name, binding}, value: addition.Value, totp: addition.TOTP, salt: rand.Text()}
	err := k.change(addition.Protection, false, func(entries []entry) ([]entry, error) {
		others := without(entries, addition.Name)
		if len(others) < len(entries) && !addition.Replace {
			return nil, fmt.Errorf("a secret named %s exists; add --replace to replace it", addition.Name)
		}
		return append(others, added), k.permit(ctx, "add", addition.Name)
	})
	if err == nil && addition.Replace {
		_, err = k.Revoke(ctx, addition.Name)
	}
	return err
}

// Remove takes a secret out of the vault, and so ends its leases and tokens.
func (k *Keeper) Remove(ctx context.Context, name string) error {
	err := k.change(Protection{}, false, func(entries []entry) ([]entry, error) {
		others := without(entries, name)
		if len(others) == len(entries) {
			return nil, errUnknownSecret
		}
		return others, k.record(ctx, "rm", name, nil)
	})
	if err == nil {
		_, err = k.Revoke(ctx, name)
	}
	return err
}

// Allow adds methods to those that a secret's binding names. A binding that
// named none could read, and still can.
func (k *Keeper) Allow(ctx context.Context, name string, methods ...string) error {
	return k.edit(ctx, "allow", name, func(e *entry) (err error) {
		if len(e.Methods) == 0 {
			methods = append([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, methods...)
		}
		e.Methods = slices.Concat(e.Methods, methods)
		e.Binding, err = e.normalized()
		return err
	})
}

// AdviceFor says how a person lets an agent use a method with the secret.
func (s Secret) AdviceFor(method string) string {
	if !slices.Contains(methods, method) {
		return "no secret is sent with that method"
	}
	return fmt.Sprintf("a person can allow it with `picket keeper allow %s %s`", s.Name, method)
}

// edit changes one secret, whose leases, tokens and sessions go on.
func (k *Keeper) edit(ctx context.Context, action, name string, apply func(*entry) error) error {
	return k.change(Protection{}, false, func(entries []entry) ([]entry, error) {
		at := slices.IndexFunc(entries, func(e entry) bool { return e.Name == name })
		if at < 0 {
			return nil, errUnknownSecret
		}
		entries = slices.Clone(entries)
		if err := apply(&entries[at]); err != nil {
			return nil, err
		}
		return entries, k.permit(ctx, action, name)
	})
}

// Rekey encrypts the vault with a new key, and destroys the old one. The zero
// Protection keeps the key where it is, behind the same passphrase if it has one.
func (k *Keeper) Rekey(ctx context.Context, protection Protection) error {
	return k.change(protection, true, func(entries []entry) ([]entry, error) {
		return entries, k.permit(ctx, "rekey", "")
	})
}

func without(entries []entry, name string) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.Name == name })
}

// List returns the vault's secrets, by name.
func (k *Keeper) List() ([]Secret, error) {
	v, err := k.current()
	if err != nil {
		return nil, err
	}
	secrets := make([]Secret, len(v.entries))
	for i, e := range v.entries {
		secrets[i] = e.Secret
	}
	slices.SortFunc(secrets, func(a, b Secret) int { return strings.Compare(a.Name, b.Name) })
	return secrets, nil
}

// errUnknownSecret does not repeat the name, which may be a value given by mistake.
var errUnknownSecret = refusal{"unknown-secret", "there is no secret of that name; keeper_list or `picket keeper ls` shows the names, and a person adds one with `picket keeper add`"}

func (k *Keeper) find(name string) (entry, error) {
	v, err := k.current()
	if err != nil {
		return entry{}, err
	}
	for _, e := range v.entries {
		if e.Name == name {
			return e, nil
		}
	}
	return entry{}, errUnknownSecret
}

// ForChild returns a value for a child process's environment, if the secret was added with that permission.
func (k *Keeper) ForChild(ctx context.Context, name string) (Value, error) {
	e, err := k.find(name)
	if err == nil && !e.AllowEnv {
		err = refusal{"no-env", fmt.Sprintf("%s may not be put in a program's environment; add it with --allow-env for that", e.Name)}
	}
	if err == nil {
		err = k.halt.Check()
	}
	if err := k.record(ctx, "env", e.Name, err); err != nil {
		return Value{}, err
	}
	k.noteUse(e)
	return e.value, nil
}
