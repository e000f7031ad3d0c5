package settle

import (
	"context"
	"crypto/rand"
	_ "embed"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

//go:embed consent.js
var consentSource string

var consent = Tool{Name: "consent", Source: consentSource}

const (
	noteConsent page.Note = "A consent dialog was dismissed without accepting, and is left out."
	// maxConsentPasses covers a dialog and its settings.
	maxConsentPasses = 2
)

// frameMark is put on the element of a frame that is a consent dialog.
var frameMark = "data-" + strings.ToLower(rand.Text())

// dismissConsent answers the consent dialogs of every frame, lets the page react,
// and hides what it leaves of them.
func (p *Page) dismissConsent(ctx context.Context) error {
	var answered []*devtools.Frame
	for again, passes := true, 0; again && passes < maxConsentPasses; passes++ {
		var frames []*devtools.Frame
		if frames, again = p.answerConsent(ctx); len(frames) == 0 {
			break
		}
		answered = append(answered, frames...)
		p.Note(noteConsent)
		if err := p.react(ctx); err != nil {
			return err
		}
	}
	for _, frame := range answered {
		p.Use(ctx, consent, frame, nil, "clear", frameMark)
	}
	return context.Cause(ctx)
}

// answerConsent returns the frames that hold a dialog, and whether one of those
// has only opened its settings.
func (p *Page) answerConsent(ctx context.Context) (frames []*devtools.Frame, again bool) {
	for _, v := range p.views {
		var answer struct{ Found, WholeFrame, OpenedSettings bool }
		if !v.MentionsConsent || !p.Use(ctx, consent, v.frame, &answer, "answer") || !answer.Found {
			continue
		}
		again = again || answer.OpenedSettings
		if answer.WholeFrame && v.frame.Parent != nil {
			markOwner(ctx, v.frame)
			frames = append(frames, v.frame.Parent)
		} else {
			frames = append(frames, v.frame)
		}
	}
	return frames, again
}

// markOwner does nothing if the page has already removed the frame.
func markOwner(ctx context.Context, frame *devtools.Frame) {
	if owner, err := frame.Owner(ctx); err == nil {
		mark := "function () { this.setAttribute('" + frameMark + "', '') }"
		_ = frame.Parent.Run(ctx, proto.RuntimeCallFunctionOn{ObjectID: owner, FunctionDeclaration: mark}, nil)
	}
}
