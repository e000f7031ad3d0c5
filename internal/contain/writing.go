package contain

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"picket/internal/address"
	"picket/internal/govern"
	"picket/internal/hold"
)

// This file is the first rule: after private reading, what the agent writes for one
// origin does not reach another by way of the page. The page may encode what it is
// given, so while it is fresh from typing, all that it sends elsewhere is stopped.
// Finding the agent's words in a request only extends that to later pages.

type writings struct {
	written []writing
	// typedIn is the origin that was typed into, and given the address that was
	// opened. Both end when the agent follows a link.
	typedIn, given string
	// known holds the origins that the page used before anything was typed into it.
	known map[string]bool
	// parameters are the words in the query and fragment of the address that the session was opened at.
	parameters []string
	// pages counts the navigations, to tell what was typed into the current document.
	pages int
	// typed are the latest texts that were typed, and cards the card numbers in any.
	typed, cards []string
}

const (
	maxWritings = 64
	// anywhere is a destination that no request or policy names.
	anywhere = "https://unnamed.invalid/"
)

const noteElsewhere hold.Dropped = "Some requests of the page to other sites were stopped, because they could have carried what you wrote."

// Open notes an address that the agent gave, and that the gate has admitted.
func (r *Rules) Open(ctx context.Context, text string) {
	target, err := url.Parse(text)
	contained := err == nil && !r.gate.MayWrite(ctx, anywhere)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.control, r.typedIn, r.given = nil, "", ""
	if err == nil {
		r.parameters = wordsIn(strings.Join(parametersOf(target), " "))
		r.counted[address.Origin(target)] = true
	}
	if contained {
		r.given = text
		if !r.gate.WasShown(ctx, text) {
			r.add(writingIn(target))
		}
	}
}

// Write admits text, keys or a file for a frame. Those round it can take the focus, so they count too.
func (r *Rules) Write(ctx context.Context, frames []string, kind, text string) error {
	var checks []stepCheck
	for _, frame := range byOrigin(frames) {
		checks = append(checks, stepCheck{frame + kind + text, func(ctx context.Context) error {
			return r.gate.CheckWriting(ctx, govern.Writing{To: frame, Kind: kind, Text: text})
		}})
	}
	return r.admit(ctx, checks)
}

type stepCheck struct {
	key string
	check
}

// admit runs a step's checks. One that used up an answer is not run again when the step is repeated for the next.
func (r *Rules) admit(ctx context.Context, checks []stepCheck) error {
	for _, c := range checks {
		if r.admitted[c.key] {
			continue
		}
		if err := c.check(ctx); err != nil {
			return err
		}
		r.admitted[c.key] = true
	}
	clear(r.admitted)
	return nil
}

// NoteTyped notes text that a frame is about to be given.
func (r *Rules) NoteTyped(ctx context.Context, frames []string, text string) {
	contained := !r.gate.MayWrite(ctx, anywhere)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deletion = deletion{}
	r.typed = append(r.typed[max(0, len(r.typed)-maxWritings):], text)
	if card := cardNumberIn(text); card != "" && len(r.cards) < maxWritings {
		r.cards = append(r.cards, card)
	}
	if contained {
		r.typedIn = cmp.Or(address.OriginOf(frames[0]), anywhere)
		r.counted[r.typedIn] = true
		r.add(writing{origin: r.typedIn, page: r.pages}.of(text))
	}
}

// Choose admits a click or another choice of a control.
func (r *Rules) Choose(ctx context.Context, control Control) error {
	var checks []stepCheck
	if link := control.Link; r.Echoes(link) && !r.gate.WasShown(ctx, link) {
		checks = append(checks, stepCheck{link, func(ctx context.Context) error {
			return r.gate.CheckWriting(ctx, govern.Writing{To: link, Kind: "a link with what the agent wrote", Text: link})
		}})
	}
	for _, frame := range byOrigin(control.Frames) {
		checks = append(checks, stepCheck{frame + control.Name, func(ctx context.Context) error { return r.gate.CheckChoice(ctx, frame, control.Name) }})
	}
	if err := r.admit(ctx, checks); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, frame := range control.Frames {
		r.counted[address.OriginOf(frame)] = true
	}
	return nil
}

// byOrigin keeps one address of each origin. A frame that has none, such as a data: frame, is its parent's.
func byOrigin(frames []string) (distinct []string) {
	for i, frame := range frames {
		if target, err := url.Parse(frame); err == nil && target.Scheme == "blob" {
			frame = target.Opaque
		}
		origin := address.OriginOf(frame)
		if (origin != "" || i == len(frames)-1) && !slices.ContainsFunc(distinct, func(other string) bool { return address.OriginOf(other) == origin }) {
			distinct = append(distinct, frame)
		}
	}
	return distinct
}

func (r *Rules) judgeWriting(request *hold.Request) check {
	origin := address.Origin(request.URL)
	if from := address.OriginOf(request.Header.Get("Referer")); len(r.written) > 0 && from != "" && from != origin {
		request.Header.Set("Referer", from+"/")
	}
	if request.Top {
		return r.judgeNavigation(request, origin)
	}
	to := request.URL.String()
	carries := r.carries(request)
	switch {
	case !request.Foreign && r.isOwnHost(request.URL), !carries && r.typedIn == "":
		if len(r.known) < maxFetched {
			r.known[origin] = true
		}
		return nil
	case !carries && (r.typedIn == origin || r.fetched[withoutTimes(request.URL)] || r.known[origin] && !request.Foreign && isCode(request)):
		return nil
	case carries && !r.onlyReads && !request.Passive && !request.Navigates && !request.Foreign && !isTelemetry(request):
		return r.checkWritten(request)
	}
	return func(ctx context.Context) error {
		if r.gate.MayWrite(ctx, to) {
			return nil
		}
		return noteElsewhere
	}
}

// isOwnHost reports whether an address is on another host of a site that was written
// to, such as its API, which the page and not the agent has chosen.
func (w *writings) isOwnHost(target *url.URL) bool {
	origin := address.Origin(target)
	return slices.ContainsFunc(w.written, func(written writing) bool { return isSiblingOf(written.origin, origin) }) &&
		(w.known[origin] || w.typedIn == "" && !slices.ContainsFunc(w.written, func(written writing) bool { return written.names(target) }))
}

// isSiblingOf reports whether two origins are different hosts of one site.
func isSiblingOf(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Hostname() != second.Hostname() && address.SiteOf(a) == address.SiteOf(b)
}

func (r *Rules) judgeNavigation(request *hold.Request, origin string) check {
	to, given := request.URL.String(), r.given
	followsLink := r.control != nil && request.OnlyReads() && isAddress(request.URL, r.control.Link) &&
		(request.Fragment == "" || strings.HasSuffix(r.control.Link, request.Fragment))
	r.pages++
	if followsLink && !slices.ContainsFunc(r.written, func(w writing) bool { return w.isIn(request.URL.RawQuery) }) {
		r.typedIn, r.given, given = "", "", ""
	}
	counted := r.counted[origin]
	r.counted[origin] = true
	switch {
	case request.OnlyReads() && isAddress(request.URL, given):
		return nil
	case followsLink: // Choose has seen it, fragment and all.
	case r.typedIn != "" && r.typedIn != origin, r.carries(request) && given == "":
		return r.checkWritten(request)
	case given != "":
		return func(ctx context.Context) error { return r.gate.CheckRedirect(ctx, given, to) }
	}
	if counted {
		return func(ctx context.Context) error { return r.gate.CheckRedirect(ctx, to, to) } // only the policy
	}
	return func(ctx context.Context) error { return r.gate.CheckChoice(ctx, to, "") }
}

// isAddress reports whether a request is for the address in text.
func isAddress(target *url.URL, text string) bool {
	other, err := url.Parse(text)
	return err == nil && address.Origin(other) == address.Origin(target) && other.RequestURI() == target.RequestURI()
}

func (r *Rules) checkWritten(request *hold.Request) check {
	writing := govern.Writing{To: request.URL.String() + request.Fragment, Kind: "a request with what the agent wrote", Text: request.Method + " " + textOf(request.Body)}
	return func(ctx context.Context) error { return r.gate.CheckWriting(ctx, writing) }
}
