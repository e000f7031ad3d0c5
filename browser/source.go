package browser

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/address"
	"picket/internal/devtools"
	"picket/internal/hold"
)

var passiveTypes = []proto.NetworkResourceType{
	proto.NetworkResourceTypeStylesheet, proto.NetworkResourceTypeImage, proto.NetworkResourceTypeMedia, proto.NetworkResourceTypeFont,
	proto.NetworkResourceTypeScript, proto.NetworkResourceTypeTextTrack, proto.NetworkResourceTypePrefetch, proto.NetworkResourceTypeManifest,
}

// announce tells the filter where a request comes from, and reports whether it stands in for a held one.
func (i *interceptor) announce(p *paused, target *url.URL, first bool) bool {
	source := hold.Source{
		Navigates: p.ResourceType == proto.NetworkResourceTypeDocument,
		Passive:   slices.Contains(passiveTypes, p.ResourceType),
		Beacon:    p.ResourceType == proto.NetworkResourceTypePing,
		Fragment:  p.Request.URLFragment,
		Frame:     requestFrame{i.tab, p},
	}
	source.Top = source.Navigates && p.FrameID == i.navigation.mainFrame
	source.Foreign = !allOfOrigin(i.cdp, p.FrameID, address.OriginOf(i.cdp.Main().URL))
	origin := address.Origin(target)
	switch {
	case source.Top && (first || i.Filter != nil && p.Request.Method == http.MethodGet):
		source.FirstParty = true // In a session, a link from anywhere leads in, as it does with a cookie.
	case p.RedirectedRequestID != "":
		source.FirstParty = i.firstParty.has(string(p.RedirectedRequestID) + origin)
	default:
		source.FirstParty = allOfOrigin(i.cdp, p.FrameID, origin)
	}
	if source.FirstParty {
		i.firstParty.add(string(p.RequestID) + origin)
	}
	return i.filter.Announce(p.Request.Method, target, source)
}

// allOfOrigin reports whether a frame and those round it are of one origin.
func allOfOrigin(tab *devtools.Tab, id proto.PageFrameID, origin string) bool {
	frames := tab.Frames()
	index := slices.IndexFunc(frames, func(frame *devtools.Frame) bool { return frame.ID == id })
	return index >= 0 && !slices.ContainsFunc(addressesRound(frames[index]), func(url string) bool { return address.OriginOf(url) != origin })
}

// addressesRound returns the addresses of a frame and of those round it. A blank frame is its parent's.
func addressesRound(frame *devtools.Frame) (addresses []string) {
	for ; frame != nil; frame = frame.Parent {
		if frame.Parent == nil || frame.URL != "" && !strings.HasPrefix(frame.URL, "about:") {
			addresses = append(addresses, frame.URL)
		}
	}
	return addresses
}

// recentSet forgets everything when it is full.
type recentSet struct {
	mu      sync.Mutex
	members map[string]bool
}

const maxRecent = 4096

func (s *recentSet) add(member string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.members == nil || len(s.members) >= maxRecent {
		s.members = map[string]bool{}
	}
	s.members[member] = true
}

func (s *recentSet) has(member string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members[member]
}

// requestFrame implements hold.Frame.
type requestFrame struct {
	tab     *tab
	request *paused
}

// stuckAfter is how long a page may fail to answer before it is taken to be in a synchronous request.
const stuckAfter = 1500 * time.Millisecond

func (f requestFrame) Suspend(ctx context.Context) bool {
	defer f.tab.page.Await(f.request.NetworkID, false)
	ctx, cancel := context.WithTimeout(ctx, stuckAfter)
	defer cancel()
	for _, frame := range f.tab.cdp.Frames() {
		if frame.ID == f.request.FrameID {
			return !errors.Is(frame.Session.Do(ctx, proto.RuntimeEvaluate{Expression: "0"}, nil), context.DeadlineExceeded)
		}
	}
	return true
}

func (f requestFrame) Resume() { f.tab.page.Await(f.request.NetworkID, true) }

func (f requestFrame) Navigate(ctx context.Context, address string) error {
	return f.tab.cdp.Session().Do(ctx, proto.PageNavigate{URL: address, FrameID: f.request.FrameID}, nil)
}
