package picket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"picket/browser"
	"picket/internal/address"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/hold"
	"picket/internal/page"
	"picket/internal/sitestate"
	"picket/keeper"
)

// signIn is a secret that a session uses.
type signIn struct {
	*keeper.SignIn
	origin string
	// state is a stored state as this session last saw it, or nil for any other kind.
	state *sitestate.State
}

// useSecret spends a use of a secret at the first of some addresses that its
// binding covers, and readies a header or a stored state for the next load.
func (s *Session) useSecret(ctx context.Context, name string, addresses ...string) (*signIn, error) {
	vault := s.reader.gate.Keeper
	secret, at, err := vault.SignIn(ctx, name, addresses...)
	if keeper.IsRefusal(err) {
		err = &govern.Denial{Rule: "keeper", Message: err.Error()}
	}
	if err != nil {
		return nil, err
	}
	use := &signIn{SignIn: secret, origin: address.Origin(at)}
	switch {
	case secret.Header != "":
		s.guard.filter.AddCredential(&egress.Credential{
			Covers: func(_ string, target *url.URL) bool { return secret.Covers(target) }, // The rules ask about its method.
			Header: secret.Header, Value: secret.Value.Reveal(), Scrub: vault.ScrubbingWriter,
		})
	case secret.Send == keeper.SendState:
		state, err := secret.State()
		if err != nil {
			return nil, err
		}
		use.state = &state
	}
	s.guard.filter.InspectAll()
	if secret.LoginUser() == "" {
		return use, s.enter(ctx, use)
	}
	return use, nil
}

// enter puts the session under the rules for a signed-in tab.
func (s *Session) enter(ctx context.Context, use *signIn) error {
	s.guard.rules.SignIn(use.SignIn, use.LoginUser() != "")
	s.signIns = append(slices.DeleteFunc(s.signIns, func(other *signIn) bool { return other.Name == use.Name }), use)
	s.listing.SignIn, s.listing.Origin = use.Name, ""
	return s.reader.gate.NoteServed(ctx, govern.Served{URL: use.origin, SignedIn: true})
}

// signIn takes a sign_in step.
func (s *Session) signIn(ctx context.Context, name string) error {
	use, err := s.useSecret(ctx, name, s.tabs.Frames()...)
	switch {
	case err != nil:
		return err
	case use.LoginUser() != "":
		_, err = s.fillForm(ctx, use)
		return err
	}
	s.guard.rules.Reload()
	return s.tabs.Reload(ctx, use.state)
}

// signInAt ends the opening of a session whose first page has loaded.
func (s *Session) signInAt(ctx context.Context, use *signIn, wanted string) error {
	if use.LoginUser() == "" {
		if s.tabs.AsksForPassword(ctx) {
			s.guard.note(expiryNote(use))
		}
		return nil
	}
	form, err := s.fillForm(ctx, use)
	if err != nil || form == "" || isSamePage(form, wanted) || isSamePage(s.tabs.Frames()[0], wanted) {
		return err
	}
	s.guard.rules.Reload()
	return s.tabs.Do(ctx, Step{Do: "goto", URL: wanted})
}

func isSamePage(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && address.Origin(first) == address.Origin(second) && cmp.Or(first.Path, "/") == cmp.Or(second.Path, "/")
}

// fillForm returns the address of the form, or "" if the site did not take it.
func (s *Session) fillForm(ctx context.Context, use *signIn) (form string, err error) {
	password := &hold.Password{Value: use.Value.Reveal, Covers: use.Covers, Scrub: s.reader.gate.Keeper.ScrubbingWriter}
	s.guard.filter.SetPassword(password)
	defer s.guard.filter.SetPassword(nil)
	entered := false
	form, err = s.tabs.SignIn(ctx, browser.Login{User: use.LoginUser(), Password: password, Code: use.Code, Submitting: func(label string) (err error) {
		if !entered {
			entered, err = true, s.enter(ctx, use)
		}
		s.guard.rules.Submit(label)
		return err
	}})
	byHand := fmt.Sprintf("a person can sign in by hand with `%s`", use.LoginCommand())
	switch elsewhere := password.Misdirected(); {
	case elsewhere != nil && !password.Sent():
		return "", &govern.Denial{Rule: "secret.sent", Message: fmt.Sprintf(
			"the form sends its password to %s, which %s is not bound to, so it was not given the password", address.Origin(elsewhere), use.Name)}
	case errors.Is(err, browser.ErrFormAgain):
		s.guard.note(page.Note(fmt.Sprintf("The sign-in form is still shown, so the site may have refused %s. Do not try again: %s.", use.Name, byHand)))
		return "", nil
	case errors.Is(err, browser.ErrNoForm):
		return "", fmt.Errorf("%w; go to its sign-in page first, or %s", err, byHand)
	case errors.Is(err, browser.ErrPasswordKept):
		return "", fmt.Errorf("%w; %s", err, byHand)
	}
	return form, err
}

func expiryNote(use *signIn) page.Note {
	if use.state == nil {
		return page.Note(fmt.Sprintf("The site asks for a sign-in, so %s may have expired. Ask the person to add it again with `picket keeper add` and --replace, or to run `%s`.",
			use.Name, use.LoginCommand()))
	}
	return page.Note(fmt.Sprintf("The site asks for a sign-in, so the stored login has probably expired. Ask the person to run `%s`, then open a new session.", use.LoginCommand()))
}

var signInPath = regexp.MustCompile(`(?i)/(log|sign)[-_]?(in|on)(/|\.\w+$|$)`)

// followSignIns enters the signed-in sites that a view shows in the caller's record, and saves what they have renewed.
func (s *Session) followSignIns(ctx context.Context, view *browser.View) error {
	at, _ := url.Parse(view.URL)
	for _, use := range s.signIns {
		isThere := func(frame string) bool { return address.SiteOf(frame) == address.SiteOf(use.origin) }
		shown := slices.ContainsFunc(s.tabs.Frames(), isThere)
		if shown {
			if err := s.reader.gate.NoteServed(ctx, govern.Served{URL: use.origin, SignedIn: true}); err != nil {
				return err
			}
		}
		switch {
		case use.LoginUser() != "":
		case shown && (view.Status == http.StatusUnauthorized || at != nil && signInPath.MatchString(at.Path)):
			s.guard.note(expiryNote(use))
		case use.state != nil && view.Page != "":
			now, err := s.tabs.State(ctx, *use.state)
			if err == nil {
				err = use.Renew(ctx, *use.state, now)
			}
			if use.state = &now; err != nil {
				s.guard.note("What the site renewed of the stored login could not be saved.")
			}
		}
	}
	return nil
}
