package settle

import (
	"context"
	_ "embed"

	"github.com/go-rod/rod/lib/proto"

	"picket/browser/devtools"
	"picket/page"
)

//go:embed consent.js
var consentSource string

var consent = Tool{Name: "consent", Source: consentSource}

const (
	noteConsent page.Note = "A consent dialog was dismissed without accepting, and is left out."
	// frameMark is put on the element of a frame that is a consent dialog.
	frameMark = "data-picket-consent"
)

// dismissConsent answers the consent dialogs of every frame, lets the page react,
// and hides what it leaves of them.
func (p *Page) dismissConsent(ctx context.Context) error {
	var answered []*devtools.Frame
	for _, v := range p.views {
		var found string
		if !v.MentionsConsent || consent.Call(ctx, v.frame, &found, "answer") != nil || found == "" {
			continue
		}
		if found == "frame" && v.frame.Parent != nil {
			markOwner(ctx, v.frame)
			answered = append(answered, v.frame.Parent)
		} else {
			answered = append(answered, v.frame)
		}
	}
	if len(answered) == 0 {
		return context.Cause(ctx)
	}
	p.Note(noteConsent)
	if err := p.react(ctx); err != nil {
		return err
	}
	for _, frame := range answered {
		_ = consent.Call(ctx, frame, nil, "clear", frameMark) // the frame may have gone with its dialog
	}
	return context.Cause(ctx)
}

// markOwner does nothing if the page has already removed the frame.
func markOwner(ctx context.Context, frame *devtools.Frame) {
	if owner, err := frame.Owner(ctx); err == nil {
		mark := "function () { this.setAttribute('" + frameMark + "', '') }"
		_ = frame.Parent.Run(ctx, proto.RuntimeCallFunctionOn{ObjectID: owner, FunctionDeclaration: mark}, nil)
	}
}
