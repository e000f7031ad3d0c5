package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

// errDialog ends an operation, since a page does nothing else while it has a dialog open.
var errDialog = errors.New("a dialog is open; answer it with a dialog step first")

const noteLeft page.Note = "The page asked whether to leave it, and was left."

// dialog is an alert, a confirm or a prompt that waits for its answer.
type dialog struct {
	proto.PageJavascriptDialogOpening
	tab     *tab
	session *devtools.Session
	shown   bool // the agent has been told of it
}

func (s *Session) noticeDialog(t *tab, event devtools.Event) {
	opened := &dialog{tab: t, session: event.Session}
	if event.Method != "Page.javascriptDialogOpening" || !event.Decode(&opened.PageJavascriptDialogOpening) {
		opened = nil
	} else if opened.Type == proto.PageDialogTypeBeforeunload {
		t.page.Note(noteLeft)
		t.notice(event)
		return
	}
	s.mu.Lock()
	s.dialog = opened
	s.mu.Unlock()
	if opened != nil {
		t.abort(errDialog)
	}
}

func (s *Session) openDialog() *dialog {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dialog
}

// answer answers the open dialog, and waits for what the page then does.
func (s *Session) answer(ctx context.Context, step Step) error {
	open := s.openDialog()
	if open == nil {
		return errors.New("no dialog is open")
	}
	if err := s.admit(ctx, step, nil); err != nil {
		return err
	}
	s.mu.Lock()
	s.dialog = nil
	s.mu.Unlock()
	text := step.Text
	if text == "" {
		text = open.DefaultPrompt
	}
	return s.run(ctx, func(ctx context.Context) error {
		if err := open.session.Do(ctx, proto.PageHandleJavaScriptDialog{Accept: step.Accept, PromptText: text}, nil); err != nil {
			return err
		}
		if err := s.thaw(ctx); err != nil {
			return err
		}
		return s.awaitStep(ctx, false)
	})
}

// document is the dialog as a page, so that its words are screened like one.
func (d *dialog) document() *page.Document {
	root := &page.Node{Tag: "body", Style: page.Style{Display: page.Block}}
	for _, text := range []string{d.Message, d.DefaultPrompt} {
		root.Children = append(root.Children, &page.Node{
			Tag: "p", Style: page.Style{Display: page.Block, KeepsLines: true},
			Children: []*page.Node{{Kind: page.Text, Sight: page.Seen, Text: strings.TrimSpace(text)}},
		})
	}
	note := map[proto.PageDialogType]page.Note{
		proto.PageDialogTypeAlert:   "An alert is open, and this is its message. The next step closes it.",
		proto.PageDialogTypeConfirm: "A confirm dialog is open, and this is its question. Answer with a dialog step and accept.",
		proto.PageDialogTypePrompt:  "A prompt is open, and this is its question. Answer with a dialog step, accept and text.",
	}[d.Type]
	return &page.Document{URL: withoutUser(d.tab.cdp.Main().URL), Engine: page.EngineBrowser, Root: root, Notes: []page.Note{note}}
}
