package contain

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"picket/internal/address"
	"picket/internal/govern"
	"picket/internal/hold"
)

// This file is the first rule: after private reading, what the agent writes for one
// origin does not reach another by way of the page. The page may encode what it is
// given, so while it is fresh from typing, all that it sends elsewhere is stopped.
// Finding the agent's words in a request only extends that to later pages.

// writing is something that the agent wrote for an origin after it had read something private.
type writing struct {
	origin string
	text   string // in lower case, without escapes
	words  []string
}

type writings struct {
	written []writing
	// typedIn is the origin that was typed into, and given the address that was
	// opened. Both end when the agent follows a link.
	typedIn, given string
	// known holds the origins that the page used before anything was typed into it.
	known map[string]bool
	// parameters are the words in the query and fragment of the address that the session was opened at.
	parameters []string
	// cards are the card numbers that were typed.
	cards []string
}

const (
	maxWritings = 64
	// shortestWord keeps a word from being found by chance.
	shortestWord = 3
	// anywhere is a destination that no request or policy names.
	anywhere = "https://unnamed.invalid/"
)

const noteElsewhere hold.Dropped = "Some requests of the page to other sites were stopped, because they could have carried what you wrote."

func plain(text string) string {
	for range 2 { // An address within an address is escaped twice.
		if unescaped, err := url.QueryUnescape(text); err == nil {
			text = unescaped
		}
	}
	return strings.ToLower(text)
}

func wordsIn(text string) []string {
	words := strings.FieldsFunc(plain(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < shortestWord })
}

func hasAnyWord(text string, words []string) bool {
	return len(words) > 0 && slices.ContainsFunc(wordsIn(text), func(word string) bool { return slices.Contains(words, word) })
}

// parametersOf returns the values of an address's query, and its fragment.
func parametersOf(target *url.URL) string {
	text := target.Fragment
	for pair := range strings.SplitSeq(target.RawQuery, "&") {
		text += " " + pair[strings.IndexByte(pair, '=')+1:]
	}
	return text
}

func (w *writings) add(origin, text string) {
	w.written = append(w.written[max(0, len(w.written)-maxWritings):], writing{origin, plain(text), wordsIn(text)})
}

// carries reports whether text for target holds words that were written for
// another origin, or whether the agent itself wrote target's host there.
func (w *writings) carries(target *url.URL, text string) bool {
	origin := address.Origin(target)
	return slices.ContainsFunc(w.written, func(written writing) bool {
		return written.origin != origin && (strings.Contains(written.text, target.Hostname()) || hasAnyWord(text, written.words))
	})
}

// Open notes an address that the agent gave, and that the gate has admitted.
func (r *Rules) Open(ctx context.Context, text string) {
	target, err := url.Parse(text)
	contained := err == nil && !r.gate.MayWrite(ctx, anywhere)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.control, r.typedIn, r.given = nil, "", ""
	if err == nil {
		r.parameters = wordsIn(parametersOf(target))
		r.counted[address.Origin(target)] = true
	}
	if contained {
		r.given = text
		if !r.gate.WasShown(ctx, text) {
			r.add(address.Origin(target), target.EscapedPath()+" "+parametersOf(target))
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
	if card := cardNumberIn(text); card != "" && len(r.cards) < maxWritings {
		r.cards = append(r.cards, card)
	}
	if contained {
		r.typedIn = cmp.Or(address.OriginOf(frames[0]), anywhere)
		r.counted[r.typedIn] = true
		r.add(r.typedIn, text)
	}
}

// Choose admits a click or another choice of a control.
func (r *Rules) Choose(ctx context.Context, control Control) error {
	var checks []stepCheck
	if link := control.Link; r.Echoes(link) {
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

// Echoes reports whether a page has made a link out of what the agent wrote. Words
// in its path do not count, since that is where a search's results have them.
func (r *Rules) Echoes(link string) bool {
	target, err := url.Parse(link)
	r.mu.Lock()
	defer r.mu.Unlock()
	return err == nil && address.Origin(target) != "" && r.carries(target, parametersOf(target))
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
	carries := r.carries(request.URL, request.URL.Hostname()+request.URL.RequestURI()+" "+string(request.Body))
	switch {
	case r.known[origin] && !request.Foreign && slices.ContainsFunc(r.written, func(w writing) bool { return isSiblingOf(w.origin, origin) }):
		return nil // the site's own API
	case !carries && r.typedIn == "":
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

// isSiblingOf reports whether two origins are different hosts of one site.
func isSiblingOf(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Hostname() != second.Hostname() && address.SiteOf(a) == address.SiteOf(b)
}

func (r *Rules) judgeNavigation(request *hold.Request, origin string) check {
	to, given := request.URL.String(), r.given
	followsLink := r.control != nil && request.OnlyReads() && isAddress(request.URL, r.control.Link)
	if followsLink && !slices.ContainsFunc(r.written, func(w writing) bool { return hasAnyWord(parametersOf(request.URL), w.words) }) {
		r.typedIn, r.given, given = "", "", ""
	}
	counted := r.counted[origin]
	r.counted[origin] = true
	switch {
	case request.OnlyReads() && isAddress(request.URL, given):
		return nil
	case followsLink: // Choose has seen it, fragment and all.
	case r.typedIn != "" && r.typedIn != origin, r.carries(request.URL, request.URL.RequestURI()+" "+string(request.Body)) && given == "":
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
	writing := govern.Writing{To: request.URL.String(), Kind: "a request with what the agent wrote", Text: request.Method + " " + textOf(request.Body)}
	return func(ctx context.Context) error { return r.gate.CheckWriting(ctx, writing) }
}
