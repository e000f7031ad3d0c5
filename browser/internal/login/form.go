// Package login finds a page's sign-in form.
package login

import (
	"context"
	_ "embed"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/internal/control"
	"picket/internal/devtools"
)

//go:embed form.js
var finder string

// Form is one stage of signing in. Any of its parts may be missing.
type Form struct {
	User, Password, Submit *control.Target
	// Code is the field for a one-time code, or one for each of its digits.
	Code []*control.Target
	// NeedsCode makes it a form for a code even beside a password, which some sites ask for again.
	NeedsCode bool
	// Label is what its button says.
	Label string
	// Link leads to a form, and is set only where there is none.
	Link *control.Target
}

// Find returns the form of a frame.
func Find(ctx context.Context, controls *control.Registry, tab *devtools.Tab, frame *devtools.Frame) (Form, error) {
	world, err := frame.World(ctx)
	if err != nil {
		return Form{}, err
	}
	found, err := frame.Session.Start(proto.RuntimeEvaluate{Expression: "(" + strings.TrimRight(finder, ";\n") + ")()", ContextID: world}).Object(ctx)
	if err != nil {
		return Form{}, err
	}
	var summary struct {
		Parts []string
		Label string
	}
	if err := frame.Run(ctx, devtools.MethodCall(found, "summary", true, nil), &summary); err != nil {
		return Form{}, err
	}
	form := Form{Label: summary.Label}
	named := map[string]**control.Target{"user": &form.User, "password": &form.Password, "submit": &form.Submit, "link": &form.Link}
	for _, name := range summary.Parts {
		element, err := frame.Session.Start(devtools.MethodCall(found, "part", false, []any{name})).Object(ctx)
		if err != nil {
			return Form{}, err
		}
		target, err := controls.Adopt(ctx, tab, frame, element)
		if err != nil {
			return Form{}, err
		}
		if part := named[name]; part != nil {
			*part = target
		} else {
			form.Code = append(form.Code, target)
		}
	}
	return form, nil
}

// Stage says what a form asks for.
type Stage int

// The stages, in the order in which a frame's form is preferred to another's.
const (
	None Stage = iota
	Link
	User
	Code
	Password
)

// Stage returns the last thing that the form asks for.
func (f Form) Stage() Stage {
	switch {
	case f.Password != nil && !f.NeedsCode:
		return Password
	case f.Code != nil:
		return Code
	case f.User != nil:
		return User
	case f.Link != nil:
		return Link
	}
	return None
}
