package browser

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
	"picket/internal/page"
)

const (
	// MaxFileBytes bounds a download or an upload.
	MaxFileBytes = 50 << 20
	// maxDownloads bounds what one session's pages can put on the disk.
	maxDownloads = 20
	// beginTimeout is how long a download may take to begin after a load that was merely called off.
	beginTimeout = 300 * time.Millisecond
	// answerTimeout is how long a server has to answer a link that asks for a download or a new tab.
	answerTimeout = 5 * time.Second
)

const noteDownloading page.Note = "A download has not finished. A later call will report it."

// download is a file that the browser is saving.
type download struct {
	guid, name string
	state      proto.BrowserDownloadProgressState
	tooLarge   bool
}

// downloads are those that have not been handed on yet.
type downloads struct {
	changed  chan struct{}
	expected atomic.Int64 // how long to wait for one to begin, after a sign that it will

	mu      sync.Mutex
	pending []*download
	begun   int
}

func (s *Session) noticeDownload(event devtools.Event) {
	var e struct {
		FrameID                   proto.PageFrameID
		GUID, SuggestedFilename   string
		State                     proto.BrowserDownloadProgressState
		TotalBytes, ReceivedBytes float64
	}
	if !event.Decode(&e) {
		return
	}
	isOurs := slices.ContainsFunc(s.allTabs(), func(t *tab) bool {
		return e.FrameID != "" && slices.ContainsFunc(t.cdp.Frames(), func(frame *devtools.Frame) bool { return frame.ID == e.FrameID })
	})
	d := &s.downloads
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.pending, func(one *download) bool { return one.guid == e.GUID })
	switch {
	case i >= 0:
		d.pending[i].state = e.State
		if max(e.TotalBytes, e.ReceivedBytes) > MaxFileBytes {
			d.pending[i].tooLarge = true
			s.context.CancelDownload(e.GUID)
		}
	case isOurs && d.begun < maxDownloads:
		d.begun++
		d.pending = append(d.pending, &download{guid: e.GUID, name: e.SuggestedFilename, state: proto.BrowserDownloadProgressStateInProgress})
	case isOurs:
		d.begun++
		fallthrough
	default:
		s.context.CancelDownload(e.GUID) // The browser ignores this for another context's.
	}
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

// noticeFailure expects a download after a load that has ended without a page.
func (d *downloads) noticeFailure(t *tab, event devtools.Event) {
	var failed proto.NetworkLoadingFailed
	if event.Decode(&failed) && failed.Type == proto.NetworkResourceTypeDocument && failed.ErrorText == "net::ERR_ABORTED" {
		d.expected.CompareAndSwap(0, int64(t.downloadTimeout()))
	}
}

// downloadTimeout is how long to wait for a download after a load has ended without a page.
// One that the server answered with content is sure to become one.
func (t *tab) downloadTimeout() time.Duration {
	if latest, shown := t.navigation.current(); latest.request != shown.request && latest.status == http.StatusOK {
		return answerTimeout
	}
	return beginTimeout
}

func (d *downloads) haveBegun() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.begun > 0
}

// await waits until done, which is called with the lock held, and reports whether that came in time.
func (d *downloads) await(ctx context.Context, until time.Time, done func() bool) bool {
	ctx, cancel := context.WithDeadline(ctx, until)
	defer cancel()
	for {
		d.mu.Lock()
		isDone := done()
		d.mu.Unlock()
		if isDone || ctx.Err() != nil {
			return isDone
		}
		select {
		case <-d.changed:
		case <-ctx.Done():
		}
	}
}

// orDownload turns the error of a load that brought no page into nil, if it began a download.
func (s *Session) orDownload(ctx context.Context, err error) error {
	_, noPage := errors.AsType[*NotHTMLError](err)
	latest, _ := s.current.navigation.current()
	if noPage && latest.status != http.StatusNoContent && s.request.KeepDownload != nil && s.awaitBeginning(ctx, answerTimeout) {
		return nil
	}
	return err
}

func (s *Session) awaitBeginning(ctx context.Context, timeout time.Duration) bool {
	return s.downloads.await(ctx, time.Now().Add(timeout), func() bool { return len(s.downloads.pending) > 0 })
}

// collectDownloads waits for the downloads that have begun, and hands them on.
func (s *Session) collectDownloads(ctx context.Context) error {
	d := &s.downloads
	if s.request.KeepDownload == nil {
		return nil
	}
	if timeout := time.Duration(d.expected.Swap(0)); timeout > 0 && !s.awaitBeginning(ctx, timeout) && timeout == answerTimeout {
		s.note(noteDownloading)
	}
	running := func(one *download) bool { return one.state == proto.BrowserDownloadProgressStateInProgress }
	if !d.await(ctx, waitingDeadline(ctx), func() bool { return !slices.ContainsFunc(d.pending, running) }) {
		s.note(noteDownloading)
	}
	d.mu.Lock()
	ended := slices.DeleteFunc(slices.Clone(d.pending), running)
	d.pending = slices.DeleteFunc(d.pending, func(one *download) bool { return !running(one) })
	if d.begun > maxDownloads {
		s.note(page.Note(fmt.Sprintf("A session may download %d files; later ones are refused.", maxDownloads)))
	}
	d.mu.Unlock()
	var failures []error
	for _, one := range ended {
		failures = append(failures, s.keep(ctx, one))
	}
	return errors.Join(failures...)
}

func (s *Session) keep(ctx context.Context, one *download) error {
	switch {
	case one.tooLarge:
		return fmt.Errorf("a download is over the limit of %d MiB, and was dropped", MaxFileBytes>>20)
	case one.state != proto.BrowserDownloadProgressStateCompleted:
		return errors.New("a download broke off")
	}
	data, err := readBrowserFile(ctx, s.current.cdp.Main(), s.context.DownloadPath(one.guid))
	if err != nil {
		return fmt.Errorf("a download could not be fetched from the browser: %w", err)
	}
	return s.request.KeepDownload(one.name, data)
}

// readBrowserFile reads a file of the browser's, which may be on another machine,
// by way of a file input that no page can reach.
func readBrowserFile(ctx context.Context, frame *devtools.Frame, name string) ([]byte, error) {
	world, err := frame.World(ctx)
	if err != nil {
		return nil, err
	}
	const newInput = `Object.assign(new DOMParser().parseFromString("", "text/html").createElement("input"), {type: "file"})`
	session := frame.Session
	input, err := session.Start(proto.RuntimeEvaluate{Expression: newInput, ContextID: world}).Object(ctx)
	if err != nil {
		return nil, err
	}
	if err := session.Do(ctx, proto.DOMSetFileInputFiles{ObjectID: input, Files: []string{name}}, nil); err != nil {
		return nil, err
	}
	file, err := session.Start(proto.RuntimeCallFunctionOn{ObjectID: input, FunctionDeclaration: "function () { return this.files[0] }"}).Object(ctx)
	if err != nil {
		return nil, err
	}
	blob, err := proto.IOResolveBlob{ObjectID: file}.Call(session.With(ctx))
	if err != nil {
		return nil, err
	}
	stream := proto.IOStreamHandle("blob:" + blob.UUID)
	defer session.Start(proto.IOClose{Handle: stream})
	var data []byte
	for part := (&proto.IOReadResult{}); !part.EOF && len(data) <= MaxFileBytes; {
		if part, err = (proto.IORead{Handle: stream, Size: new(4 << 20)}).Call(session.With(ctx)); err != nil {
			return nil, err
		}
		if !part.Base64Encoded {
			data = append(data, part.Data...)
		} else if data, err = base64.StdEncoding.AppendDecode(data, []byte(part.Data)); err != nil {
			return nil, err
		}
	}
	return data, nil
}
