package contain

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"picket/internal/address"
	"picket/internal/hold"
	"picket/keeper"
)

// This file follows where a session is signed in, and what signing in and loading may send unasked.

type logins struct {
	signIns []*keeper.SignIn
	// freshSite has been signed in to in this step, so its page loads itself as a first page does.
	freshSite string
	reloaded  bool
	// submitting lasts from the filling of a stage of freshSite's form until that stage has been sent.
	submitting   bool
	passwordSent bool
}

// SignIn puts the secret's site under the second rule. With byForm, the requests
// that sign in are free, unless the session is signed in there already: then a
// form that takes the password is confirming something else.
func (r *Rules) SignIn(signIn *keeper.SignIn, byForm bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if byForm && r.signInFor(signIn.Upstreams[0]) == nil {
		r.freshSite, r.passwordSent = address.SiteOf(signIn.Upstreams[0]), false
	}
	r.signIns = append(slices.DeleteFunc(r.signIns, func(other *keeper.SignIn) bool { return other.Name == signIn.Name }), signIn)
}

// Submit notes that a stage of a sign-in form, whose button has that label, is about to be sent.
func (r *Rules) Submit(label string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.control = &usedControl{Control: Control{Name: label}}
	r.submitting = r.freshSite != "" && !labelSays(label, destructive)
}

// Reload lets a page that has just been signed in to load itself as a first page does.
func (r *Rules) Reload() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.submitting = false; len(r.signIns) == 1 && !r.reloaded {
		r.freshSite, r.reloaded = address.SiteOf(r.signIns[0].Upstreams[0]), true
	}
}

// SignedInAt reports whether the session has signed in to the site of an address.
func (r *Rules) SignedInAt(url string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.signInFor(url) != nil
}

func (l *logins) signInFor(url string) *keeper.SignIn {
	site := address.SiteOf(url)
	for _, signIn := range slices.Backward(l.signIns) {
		if slices.ContainsFunc(signIn.Upstreams, func(upstream string) bool { return address.SiteOf(upstream) == site }) {
			return signIn
		}
	}
	return nil
}

// isFresh reports whether a request is to the site that has just been signed in to.
func (l *logins) isFresh(request *hold.Request) bool {
	return l.freshSite != "" && address.SiteOf(request.URL.String()) == l.freshSite
}

// isStage reports whether a request is part of the stage that is being submitted, and notes when that is over.
func (l *logins) isStage(request *hold.Request) bool {
	if !l.submitting || !l.isFresh(request) || movesMoney(request) {
		return false
	}
	sendsCode := l.passwordSent && !request.OnlyReads() && !request.Beacon && !isTelemetry(request)
	l.submitting = !request.Top && !request.HasPassword && !sendsCode
	l.passwordSent = l.passwordSent || request.HasPassword
	return true
}

// startsOAuth reports whether a request is the redirect with which a site asks its provider who has signed in.
func (l *logins) startsOAuth(request *hold.Request) bool {
	query := queryOf(request.URL)
	return l.isFresh(request) && request.OnlyReads() && query.Has("client_id") && query.Has("response_type") && !addressSays(request, destructive)
}

func movesMoney(request *hold.Request) bool {
	return slices.Contains(movingMoney, strings.ToLower(path.Base(request.URL.Path)))
}

// isLoading reports whether a request comes before any step of the agent's could have caused it.
func (r *Rules) isLoading(request *hold.Request) bool {
	return r.steps == 0 || r.isFresh(request) || r.freshSite != "" && len(r.signIns) == 1
}

// loadsItself reports whether a request is the page's own doing. One that acts on the address that the agent gave is not.
func (r *Rules) loadsItself(request *hold.Request) bool {
	return r.isLoading(request) && request.Method != http.MethodDelete && !request.Navigates && !movesMoney(request) &&
		(isTelemetry(request) || !hasAnyWord(request.URL.RequestURI()+" "+string(request.Body), r.parameters))
}

// confineCookies keeps a signed-in browser's cookies within the secret's binding.
// A browser would send them to every port and path of their host, and after the secret is removed.
func (r *Rules) confineCookies(request *hold.Request) {
	bound, covered := false, false
	for _, signIn := range r.signIns {
		covered = covered || signIn.Covers(request.URL)
		bound = bound || slices.ContainsFunc(signIn.Upstreams, func(upstream string) bool {
			own, err := url.Parse(upstream)
			return err != nil || own.Hostname() == request.URL.Hostname()
		})
	}
	if bound && !covered {
		request.Header.Del("Cookie")
	}
}
