// Package contain applies both rules of containment to one browser session. It
// follows what the agent does, and tells a hold.Filter which of the page's
// requests are for the gate to admit. It judges the request that would leave,
// never the agent's account of it.
package contain

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"picket/internal/address"
	"picket/internal/govern"
	"picket/internal/hold"
	"picket/keeper"
)

// Rules implements hold.Rules for one session. It is safe for concurrent use.
type Rules struct {
	gate *govern.Gate

	mu sync.Mutex
	// ctx and tool are those of the session's latest call, in whose name questions are asked.
	ctx  context.Context
	tool string

	onlyReads bool            // it is for a plain read, in which nobody is asked
	admitted  map[string]bool // the checks of a step that have passed while a later one waits
	signIns   []*keeper.SignIn
	stepped   bool // the agent has taken a step since the session was opened or first signed in
	steps     int
	signingIn bool
	reloaded  bool
	control   *usedControl    // the one that the agent last pressed
	counted   map[string]bool // the origins on which this step has been counted as a choice
	fetched   map[string]bool // addresses that the page has fetched by itself
	deletion  deletion

	writings
}

// Control is what a step acts on.
type Control struct {
	// Frames are the addresses of its frame and of those round it.
	Frames []string
	// Name is its seen label, and Link its address if it is a link.
	Name, Link string
	// Picture is a PNG of it, for the person who is asked.
	Picture []byte
}

type usedControl struct {
	Control
	allowed atomic.Bool // what it says that it does has been allowed
}

// New returns the rules of a session whose first call is to the named tool.
func New(ctx context.Context, gate *govern.Gate, tool string) *Rules {
	r := &Rules{gate: gate, fetched: map[string]bool{}, counted: map[string]bool{}, admitted: map[string]bool{}}
	r.known = map[string]bool{}
	r.BeginCall(ctx, tool)
	return r
}

// BeginCall says in whose name questions are asked from now on.
func (r *Rules) BeginCall(ctx context.Context, tool string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ctx, r.tool = context.WithoutCancel(ctx), tool
}

// BeginStep ends the time in which a page may load itself with any request.
func (r *Rules) BeginStep() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stepped, r.signingIn = true, false
	r.steps++
	clear(r.counted)
}

// SignIn puts the secret's site under the second rule. With byForm, the requests
// that sign in are free until the next step, unless the session is signed in there
// already: then a form that takes the password is confirming something else.
func (r *Rules) SignIn(signIn *keeper.SignIn, byForm bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if byForm && r.signInFor(signIn.Upstreams[0]) == nil {
		r.stepped, r.signingIn, r.control = false, true, nil
	}
	r.signIns = append(slices.DeleteFunc(r.signIns, func(other *keeper.SignIn) bool { return other.Name == signIn.Name }), signIn)
}

// Submit notes the label of a sign-in form's button.
func (r *Rules) Submit(label string) { r.Use(Control{Name: label}) }

// Reload lets a page that has just been signed in to load itself as a first page does.
func (r *Rules) Reload() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.signIns) == 1 && !r.reloaded {
		r.stepped, r.signingIn, r.reloaded = false, false, true
	}
}

// SignedInAt reports whether the session has signed in to the site of an address.
func (r *Rules) SignedInAt(url string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.signInFor(url) != nil
}

func (r *Rules) signInFor(url string) *keeper.SignIn {
	site := address.SiteOf(url)
	for _, signIn := range slices.Backward(r.signIns) {
		if slices.ContainsFunc(signIn.Upstreams, func(upstream string) bool { return address.SiteOf(upstream) == site }) {
			return signIn
		}
	}
	return nil
}

// Use notes the control that a step is about to press.
func (r *Rules) Use(control Control) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.control = &usedControl{Control: control}
}

// WantsPicture reports whether pressing a control is likely enough to raise a question to be worth a screenshot.
func (r *Rules) WantsPicture(control Control) bool {
	return labelSays(control.Name, paying) || r.SignedInAt(control.Frames[0]) && (control.Link == "" || labelSays(control.Name, grave))
}

// Watches implements hold.Rules. It is what has a session that is not signed in looked into.
func (r *Rules) Watches(request *hold.Request) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onlyReads {
		return r.carries(request)
	}
	return len(r.written) > 0 || len(r.cards) > 0 || r.pays(request, request.OnlyReads()) ||
		request.Top && !r.gate.OpensFreely(r.ctx, request.URL.String())
}

// WatchesAll reports whether the step that is about to be taken calls for every request
// to be judged, also on the sockets and from the workers that announce none.
func (r *Rules) WatchesAll() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.typedIn != "" || len(r.cards) > 0 || r.control != nil && r.control.Link == "" && labelSays(r.control.Name, paying)
}

// Judge implements hold.Rules.
func (r *Rules) Judge(request *hold.Request) hold.Check {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onlyReads && request.Top {
		return nil // The read itself checks its redirects.
	}
	r.confineCookies(request)
	if next := redirectIn(request); next != "" && r.signInFor(request.URL.String()) != nil {
		return func() error { return hold.SeeOther(next) }
	}
	checks := slices.DeleteFunc([]check{r.judgeWriting(request), r.judgeEffect(request)}, func(c check) bool { return c == nil })
	if len(checks) == 0 {
		return nil
	}
	return func() error {
		for ; len(checks) > 0; checks = checks[1:] { // An answer for one use is not needed twice.
			if err := r.run(checks[0]); err != nil {
				return err
			}
		}
		return nil
	}
}

// check is a question to the gate.
type check func(context.Context) error

// run passes the gate anew if the call has ended meanwhile, so that the question is the one that a repeated call meets.
func (r *Rules) run(c check) error {
	r.mu.Lock()
	ctx, tool := r.ctx, r.tool
	r.mu.Unlock()
	err := r.gate.Within(ctx, tool, c)
	if _, waits := errors.AsType[*govern.Pending](err); waits {
		return &hold.Waiting{Question: err}
	}
	return err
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
