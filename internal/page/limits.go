package page

import (
	"fmt"
	"time"
)

// Limits on one page. Past any of them a read is refused with a LimitError.
const (
	MaxTextBytes     = 16 << 20 // HTML or text
	MaxFileBytes     = 32 << 20
	MaxTransferBytes = 64 << 20
	MaxNodes         = 500_000
	MaxRedirects     = 10
	// MaxStreamSeconds bounds how long HTML of no declared length may keep arriving.
	MaxStreamSeconds = 8
)

// LimitError refuses input that is past a stated limit.
type LimitError struct {
	Limit string // such as "16 MiB of HTML or text"
}

func (e *LimitError) Error() string { return "over the limit of " + e.Limit }

// The refusal for each limit.
var (
	ErrTextTooLarge     = &LimitError{fmt.Sprintf("%d MiB of HTML or text", MaxTextBytes>>20)}
	ErrFileTooLarge     = &LimitError{fmt.Sprintf("%d MiB of PDF, Office file or EPUB", MaxFileBytes>>20)}
	ErrTransferTooLarge = &LimitError{fmt.Sprintf("%d MiB of transfer per page", MaxTransferBytes>>20)}
	ErrTooManyNodes     = &LimitError{fmt.Sprintf("%d nodes", MaxNodes)}
	ErrEndless          = &LimitError{fmt.Sprintf("%d s of HTML that keeps arriving and declares no length", MaxStreamSeconds)}
	ErrTooManyRedirects = &LimitError{fmt.Sprintf("%d redirects", MaxRedirects)}
)

// Stream counts the seconds in which parts of a page arrive, so a server that is only slow to go on uses up none.
type Stream struct {
	seconds int
	latest  int64
}

// NotePart counts a part, and reports whether the stream is past MaxStreamSeconds.
func (s *Stream) NotePart(at time.Time) (endless bool) {
	if at.Unix() != s.latest {
		s.seconds, s.latest = s.seconds+1, at.Unix()
	}
	return s.seconds > MaxStreamSeconds
}
