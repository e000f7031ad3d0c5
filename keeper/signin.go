package keeper

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"picket/internal/sitestate"
)

// SendState is the Send of a secret that holds a browser's signed-in state.
const SendState = "state"

// maxStateLength is in bytes, as JSON.
const maxStateLength = 1 << 20

// LoginUser returns the user whose password the secret is, or "" if it is not for a sign-in form.
func (b Binding) LoginUser() string {
	if user, isLogin := strings.CutPrefix(b.Send, "login:"); isLogin {
		return user
	}
	return ""
}

// needsBrowser reports whether no header can carry the secret.
func (b Binding) needsBrowser() bool { return b.LoginUser() != "" || b.Send == SendState }

func (e entry) state() (state sitestate.State) {
	_ = json.Unmarshal([]byte(e.value.Reveal()), &state) // It was checked when it was added.
	return state
}

// StateValue returns a signed-in state as the value of an Addition.
func StateValue(state sitestate.State) Value {
	text, _ := json.Marshal(state) // It holds only strings and finite numbers.
	return NewValue(string(text))
}

// SignIn is the use of one secret by one browser session. It ends when the
// secret is removed or replaced.
type SignIn struct {
	Secret
	// Header names the header that carries Value. It is empty for a password or a stored state.
	Header string
	// Value is the header's content, or the password.
	Value Value

	keeper *Keeper
	salt   string
}

// SignIn spends one use of a secret on a browser session, and returns the first
// of the session's addresses that the binding covers.
func (k *Keeper) SignIn(ctx context.Context, name string, addresses ...string) (*SignIn, *url.URL, error) {
	secret, err := k.find(name)
	if err = cmp.Or(err, k.halt.Check()); err != nil {
		return nil, nil, k.record(ctx, "sign_in", secret.Name, err)
	}
	target := &url.URL{Scheme: "https", Host: "nowhere.invalid"}
	for _, address := range slices.Backward(addresses) {
		if parsed, err := url.Parse(address); err == nil && secret.reaches(parsed) == nil {
			target = parsed
		}
	}
	err = k.withLedger(func(l *ledger) (bool, error) {
		anyMethod := secret
		anyMethod.Methods = nil // A session asks about those that the binding does not name.
		return secret.PerMinute > 0, k.record(ctx, "sign_in", secret.Name, k.spend(l, anyMethod, http.MethodGet, target))
	})
	if err != nil {
		return nil, nil, err
	}
	k.noteUse(secret)
	use := &SignIn{Secret: secret.Secret, Value: secret.value, keeper: k, salt: secret.salt}
	if !secret.needsBrowser() {
		header, content := secret.header(secret.value.Reveal())
		use.Header, use.Value = header, NewValue(content)
	}
	return use, target, nil
}

func (s *SignIn) entry() (entry, error) {
	e, err := s.keeper.find(s.Name)
	if err == nil && e.salt != s.salt {
		err = refusal{"no-grant", s.Name + " has been replaced; open a new session"}
	}
	return e, err
}

// Covers reports whether the secret is still in the vault, and bound to an address.
func (s *SignIn) Covers(target *url.URL) bool {
	_, err := s.entry()
	return err == nil && s.reaches(target) == nil
}

// Code returns a one-time code. Sites take each code once and allow for a clock
// that is a step ahead, so a second sign-in within one step gets the next code.
func (s *SignIn) Code() (string, error) {
	e, err := s.entry()
	if err != nil {
		return "", err
	}
	generator, err := parseTOTP(e.totp.Reveal())
	if err != nil {
		return "", fmt.Errorf("the site asks for a one-time code, and %s has no TOTP seed; a person can add it again with --totp --replace, or run `%s`",
			s.Name, s.LoginCommand())
	}
	counter := generator.counter(time.Now())
	if last, used := s.keeper.lastCodes.Swap(s.salt, counter); used && last == counter {
		counter++
	}
	return generator.code(counter), nil
}

// State returns the stored state as it is now.
func (s *SignIn) State() (sitestate.State, error) {
	e, err := s.entry()
	return e.state(), err
}

// Renew saves what a site changed in the stored state between before and after.
func (s *SignIn) Renew(ctx context.Context, before, after sitestate.State) error {
	e, err := s.entry()
	if err != nil || StateValue(e.state().Renewed(before, after)).Reveal() == e.value.Reveal() {
		return err
	}
	return s.keeper.edit(ctx, "renew", s.Name, func(e *entry) error {
		if e.salt != s.salt {
			return errUnknownSecret
		}
		e.value = StateValue(e.state().Renewed(before, after))
		return Addition{Secret: e.Secret, Value: e.value}.checkValue()
	})
}

// LoginCommand returns the command with which a person signs in by hand.
func (s *SignIn) LoginCommand() string {
	if s.Send == SendState {
		return fmt.Sprintf("picket keeper login %s %s", s.Name, s.Upstreams[0])
	}
	return fmt.Sprintf("picket keeper login %s %s --replace", s.Name, s.Upstreams[0])
}
