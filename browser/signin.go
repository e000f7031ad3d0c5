package browser

import (
	"context"
	"errors"
	"net/url"

	"picket/browser/internal/control"
	"picket/browser/internal/login"
	"picket/internal/hold"
)

// Login is what fills a sign-in form.
type Login struct {
	User string
	// Password must be set in the session's Filter. Only frames that it covers are filled.
	Password *hold.Password
	Code     func() (string, error)
	// Submitting is told the label of each form before it is submitted.
	Submitting func(label string) error
}

// Why signing in by a form ended short.
var (
	ErrNoForm = errors.New("no frame of the secret's own site shows a sign-in form")
	// ErrPasswordKept is what a site causes that hashes a password in the page.
	ErrPasswordKept = errors.New("the form was filled, but the page did not send the password as it was typed")
	ErrFormAgain    = errors.New("the site still shows its sign-in form, so it may have refused the password or the code")
)

// SignIn finds the page's sign-in form, or follows a link to it, and fills and
// submits each of its stages once. It returns the address at which it gave the password.
func (s *Session) SignIn(ctx context.Context, with Login) (at string, err error) {
	defer func() { s.stepped = true }()
	err = s.run(ctx, func(ctx context.Context) error {
		done := map[login.Stage]bool{}
		for !s.request.Filter.Holds() {
			form, err := s.findForm(ctx, with.Password.Covers)
			form.NeedsCode = form.Code != nil && done[login.Password]
			stage := form.Stage()
			switch {
			case err != nil:
				return err
			case done[login.Password] && !with.Password.Sent():
				return ErrPasswordKept
			case done[stage] && stage != login.Link:
				return ErrFormAgain
			case done[login.Password] && stage != login.Code:
				return nil
			case stage == login.None || done[stage] || stage == login.Code && !done[login.Password] && !done[login.User]:
				return ErrNoForm
			case at == "" && stage != login.Link:
				at = s.current.cdp.Main().URL
			}
			done[stage], done[login.Code] = true, done[login.Code] || form.Code != nil
			if err := s.submit(ctx, form, with); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, errDialog) && with.Password.Sent() {
		err = nil
	}
	return at, err
}

// AsksForPassword reports whether the current page is a sign-in form.
func (s *Session) AsksForPassword(ctx context.Context) (asks bool) {
	_ = s.run(ctx, func(ctx context.Context) error {
		form, err := s.findForm(ctx, func(*url.URL) bool { return true })
		asks = form.Stage() == login.Password
		return err
	})
	return asks
}

func (s *Session) findForm(ctx context.Context, covers func(*url.URL) bool) (best login.Form, err error) {
	for _, frame := range s.current.cdp.Frames() {
		if address, err := url.Parse(addressesRound(frame)[0]); err != nil || !covers(address) {
			continue
		}
		form, err := login.Find(ctx, s.controls, s.current.cdp, frame)
		if err != nil && frame.Parent == nil {
			return best, err
		}
		if form.Stage() > best.Stage() {
			best = form
		}
	}
	return best, nil
}

func (s *Session) submit(ctx context.Context, form login.Form, with Login) error {
	a := s.newAction(ctx, Step{Do: "type"})
	if err := s.thaw(ctx); err != nil {
		return err
	}
	click := func(target *Target) error {
		return a.input(ctx, func() error { return a.devices.Click(ctx, target, control.Click{}) })
	}
	if form.Stage() == login.Link {
		return click(form.Link)
	}
	fields, texts, err := entriesFor(form, with)
	if err == nil {
		err = with.Submitting(form.Label)
	}
	if err != nil {
		return err
	}
	var last *Target
	for i, field := range fields {
		if field != nil {
			if a.Text, last = texts[i], field; err == nil {
				err = a.fill(ctx, field)
			}
		}
	}
	// A form for a code may submit itself, and one made of plain elements may ignore Enter.
	isOpen := func() bool {
		again, err := s.findForm(ctx, with.Password.Covers)
		return err == nil && again.Stage() == form.Stage() && !s.request.Filter.Holds() && (form.Password == nil || !with.Password.Sent())
	}
	if a.Key = "Enter"; err == nil && (form.Stage() != login.Code || form.Password != nil || isOpen()) {
		err = a.press(ctx, last)
	}
	if err == nil && form.Submit != nil && isOpen() {
		err = click(form.Submit)
	}
	if errors.Is(err, control.ErrStale) { // The page has moved on, and the next look says where to.
		return nil
	}
	return err
}

// entriesFor returns a form's fields, some of which may be nil, and the text for each.
func entriesFor(form login.Form, with Login) (fields []*Target, texts []string, err error) {
	fields, texts = []*Target{form.User, form.Password}, []string{with.User, with.Password.Placeholder()}
	if form.Code == nil {
		return fields, texts, nil
	}
	code, err := with.Code()
	switch {
	case err != nil && form.Stage() == login.Password: // Beside the password, it is only for those who have one.
		return fields, texts, nil
	case len(form.Code) != len(code):
		return append(fields, form.Code[0]), append(texts, code), err
	}
	for i, box := range form.Code {
		fields, texts = append(fields, box), append(texts, code[i:i+1])
	}
	return fields, texts, nil
}
