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
	// The address has been asked for again, and a new reply replaces the text
	// that the browser keeps, but not the rules that it made of the old.
	superseded bool
}

// sheetLog is what events have told about a tab's sheets. The tab's lock guards it.
type sheetLog struct {
	byRequest map[proto.NetworkRequestID]*Sheet
	latest    map[string]*Sheet // by address
}

func newSheetLog() sheetLog {
	return sheetLog{byRequest: map[proto.NetworkRequestID]*Sheet{}, latest: map[string]*Sheet{}}
}

// Sheets returns the sheets that the frame's document has asked for, imports too.
func (f *Frame) Sheets() []Sheet {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	var sheets []Sheet
	for _, sheet := range f.tab.sheets.byRequest {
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
		if sheet.superseded {
			return nil, false
		}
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

func (l sheetLog) noteRequest(event Event) {
	var sent struct {
		RequestID proto.NetworkRequestID
		FrameID   proto.PageFrameID
		LoaderID  proto.NetworkLoaderID
		Type      proto.NetworkResourceType
		Request   struct{ URL string }
	}
	if !event.Decode(&sent) || l.byRequest[sent.RequestID] != nil {
		return
	}
	if earlier := l.latest[sent.Request.URL]; earlier != nil {
		earlier.superseded = true
	}
	if sent.Type == proto.NetworkResourceTypeStylesheet {
		sheet := &Sheet{URL: sent.Request.URL, request: sent.RequestID, frame: sent.FrameID, loader: sent.LoaderID}
		l.byRequest[sheet.request], l.latest[sheet.URL] = sheet, sheet
	}
}

func (l sheetLog) noteFailure(event Event) {
	var failed struct{ RequestID proto.NetworkRequestID }
	if event.Decode(&failed) && l.byRequest[failed.RequestID] != nil {
		l.byRequest[failed.RequestID].failed = true
	}
}

// forget drops the sheets of a frame's earlier documents.
func (l sheetLog) forget(frame proto.PageFrameID, current proto.NetworkLoaderID) {
	maps.DeleteFunc(l.byRequest, func(_ proto.NetworkRequestID, sheet *Sheet) bool {
		return sheet.frame == frame && sheet.loader != current
	})
}
