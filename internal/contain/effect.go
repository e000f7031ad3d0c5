package contain

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"picket/internal/govern"
	"picket/internal/hold"
)

// This file is the second rule: what changes things in the user's name waits.

const (
	noteTelemetry hold.Dropped = "The page's telemetry was not sent."
	notePassive   hold.Dropped = "An image or script was not fetched, since the control that called for it says that it deletes, pays or grants."
	noteUnasked   hold.Dropped = "The page tried to fetch an address that deletes, pays or grants, and that was stopped."
)

// maxFetched bounds what a page can make its session remember.
const maxFetched = 4096

var timestamp = regexp.MustCompile(`\d{10,}`)

func withoutTimes(target *url.URL) string { return timestamp.ReplaceAllString(target.String(), "") }

func (r *Rules) judgeEffect(request *hold.Request) check {
	signIn := r.signInFor(request.URL.String())
	// A token that a signed-in page sends to an API on another site is the user's too.
	inUsersName := signIn != nil || len(r.signIns) > 0 && request.Header.Get("Authorization") != ""
	reads := request.OnlyReads() && !overridesMethod(request) || (isGraphQLQuery(request) || isKeepAlive(request)) && !r.mayBeTyped(request)
	isStage := r.isStage(request)
	effect := govern.Effect{Consequential: true}
	var labelled bool // only its control's label tells against it
	switch {
	case request.Method == http.MethodOptions && reads:
		return nil
	case !inUsersName:
		if !r.pays(request, reads) {
			r.noteFetched(request)
			return nil
		}
	case r.confirmsDeletion(request):
		return nil
	case addressIsGrave(request) && !r.startsOAuth(request) && (!isStage || addressSays(request, destructive)):
		if reads && (request.Passive && r.isLoading(request) || request.Header.Get("Sec-Purpose") != "") {
			return drop(noteUnasked)
		}
	case reads:
		if labelled = r.controlSays(request); !labelled {
			r.noteFetched(request)
			return nil
		}
		if request.Passive {
			return drop(notePassive)
		}
	case isStage, r.loadsItself(request):
		return nil
	case r.onlyReports(request):
		return drop(noteTelemetry)
	default:
		effect.Consequential = isConsequential(request) || r.pays(request, reads) || r.control != nil && mentions(r.control.Name+" "+r.control.Detail, consequential)
		effect.Bound = signIn != nil && slices.Contains(signIn.Methods, request.Method) && signIn.Covers(request.URL)
	}
	return r.checkEffect(request, effect, labelled)
}

// mayBeTyped reports whether what looks like a query or a keep-alive may be the agent's own text, as in a chat or a console.
func (r *Rules) mayBeTyped(request *hold.Request) bool {
	isEndpoint := mentions(request.URL.Path, graphQLPaths)
	return slices.ContainsFunc(r.typed, func(text string) bool {
		return strings.Contains(text, "{") && !isEndpoint || strings.EqualFold(strings.Trim(string(request.Body), `" `), strings.TrimSpace(text))
	})
}

// onlyReports reports whether a request can be dropped as telemetry. One that has typed text
// may be what the agent meant to send, unless its address can only be that of analytics.
func (r *Rules) onlyReports(request *hold.Request) bool {
	if isAnalytics(request) {
		return true
	}
	return (isTelemetry(request) || request.Beacon && !isConsequential(request)) &&
		!hasAnyWord(string(request.Body), wordsIn(strings.Join(r.typed, " ")))
}

func drop(note hold.Dropped) check { return func(context.Context) error { return note } }

func (r *Rules) checkEffect(request *hold.Request, effect govern.Effect, labelled bool) check {
	effect.Method, effect.URL, effect.Details = request.Method, request.URL.String(), fieldsOf(request)
	effect.Digest = fmt.Sprintf("%x", sha256.Sum256(request.Body))
	control := r.control
	if control != nil {
		effect.Picture = control.Picture
	}
	mayAskAgain := request.Top && request.Method == http.MethodGet && addressSays(request, deleting) && !addressSays(request, paying)
	if mayAskAgain {
		effect.Details = "none. If this only opens a page that asks to confirm, your answer covers its confirmation."
	}
	return func(ctx context.Context) error {
		// Once the person has allowed what a control does, the reading that follows it is free.
		if labelled && control.allowed.Load() {
			return nil
		}
		err := r.gate.CheckEffect(ctx, effect)
		if err == nil && effect.Consequential && control != nil {
			control.allowed.Store(true)
		}
		if err == nil && mayAskAgain {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.deletion = deletion{effect.URL, r.steps}
		}
		return err
	}
}

// deletion is a GET that a person has allowed to delete, and the step that made it.
type deletion struct {
	address string
	step    int
}

// confirmsDeletion reports, once, whether the very next step posts a form to the address of an allowed deletion.
func (r *Rules) confirmsDeletion(request *hold.Request) bool {
	confirms := request.Top && request.FirstParty && request.Method == http.MethodPost && r.deletion == deletion{request.URL.String(), r.steps - 1}
	if confirms {
		r.deletion = deletion{}
	}
	return confirms
}

// controlSays reports whether a read is for a control that says it deletes, pays or grants.
func (r *Rules) controlSays(request *hold.Request) bool {
	if r.control == nil || r.control.allowed.Load() || !request.OnlyReads() {
		return false
	}
	if request.Top && isItem(request.URL) { // The label was its title, and says nothing of what the new page fetches.
		r.control = nil
		return false
	}
	return (r.control.says(grave) || r.control.says(moving) && hasObject(request.URL)) &&
		!isAsset(request) && !isItem(request.URL) && (request.Navigates || !r.fetched[withoutTimes(request.URL)])
}

func (r *Rules) noteFetched(request *hold.Request) {
	if request.OnlyReads() && !request.Navigates && r.typedIn == "" && len(r.fetched) < maxFetched {
		r.fetched[withoutTimes(request.URL)] = true
	}
}

// pays reports whether a request pays, which waits on any site, signed in or not.
func (r *Rules) pays(request *hold.Request, reads bool) bool {
	if r.steps == 0 {
		return false
	}
	sent := strings.NewReplacer(" ", "", "-", "").Replace(plain(request.URL.RequestURI() + string(request.Body)))
	if slices.ContainsFunc(r.cards, func(card string) bool { return strings.Contains(sent, card) }) {
		return true
	}
	byLabel := r.control != nil && !r.control.allowed.Load() && r.control.says(paying)
	if reads { // A link that says "Buy" leads to a shop, but a form can pay by GET.
		return request.OnlyReads() && request.URL.RawQuery != "" && !request.Passive &&
			(addressSays(request, paying) || byLabel && r.control.Link == "" && request.Navigates)
	}
	return !isTelemetry(request) && (byLabel || addressSays(request, paying) || endsInPayment(request.URL))
}
