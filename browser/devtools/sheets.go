package devtools

import (
	"context"
	"maps"

	"github.com/go-rod/rod/lib/proto"
)

// Sheet is a style sheet that a document asked for.
type Sheet struct {
	URL string // as it was asked for, before any redirect

	request proto.NetworkRequestID
	frame   proto.PageFrameID
	loader  proto.NetworkLoaderID
	failed  bool
}

// Sheets returns the sheets that the frame's document has asked for, imports too.
func (f *Frame) Sheets() []Sheet {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	var sheets []Sheet
	for _, sheet := range f.tab.sheets {
		if sheet.frame == f.ID {
			sheets = append(sheets, *sheet)
		}
	}
	return sheets
}

// SheetTexts returns the very text that the browser parsed for each sheet that
// arrived. It reports false if the browser no longer has one of them.
func (f *Frame) SheetTexts(ctx context.Context, sheets []Sheet) (texts []string, complete bool) {
	var calls []*Call
	for _, sheet := range sheets {
		if !sheet.failed {
			calls = append(calls, f.Session.Start(proto.NetworkGetResponseBody{RequestID: sheet.request}))
		}
	}
	for _, call := range calls {
		var reply proto.NetworkGetResponseBodyResult
		if call.Wait(ctx, &reply) != nil || reply.Base64Encoded {
			return nil, false
		}
		texts = append(texts, reply.Body)
	}
	return texts, true
}

func (t *Tab) noteSheet(event Event) {
	var sent struct {
		RequestID proto.NetworkRequestID
		FrameID   proto.PageFrameID
		LoaderID  proto.NetworkLoaderID
		Type      proto.NetworkResourceType
		Request   struct{ URL string }
	}
	if event.Decode(&sent) && sent.Type == proto.NetworkResourceTypeStylesheet && t.sheets[sent.RequestID] == nil {
		t.sheets[sent.RequestID] = &Sheet{URL: sent.Request.URL, request: sent.RequestID, frame: sent.FrameID, loader: sent.LoaderID}
	}
}

func (t *Tab) noteFailedSheet(event Event) {
	var failed struct{ RequestID proto.NetworkRequestID }
	if event.Decode(&failed) && t.sheets[failed.RequestID] != nil {
		t.sheets[failed.RequestID].failed = true
	}
}

// forgetSheets drops those of a frame's earlier documents.
func (t *Tab) forgetSheets(frame proto.PageFrameID, current proto.NetworkLoaderID) {
	maps.DeleteFunc(t.sheets, func(_ proto.NetworkRequestID, sheet *Sheet) bool {
		return sheet.frame == frame && sheet.loader != current
	})
}
