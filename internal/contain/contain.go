// Package contain applies both rules of containment to one browser session. It
// follows what the agent does, and tells a hold.Filter which of the page's
// requests are for the gate to admit. It judges the request that would leave,
// never the agent's account of it.
package contain

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"picket/internal/govern"
	"picket/internal/hold"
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
	steps     int             // those that the agent has taken
	control   *usedControl    // the one that the agent last pressed
	counted   map[string]bool // the origins on which this step has been counted as a choice
	fetched   map[string]bool // addresses that the page has fetched by itself
	deletion  deletion

	logins
	writings
}

// Control is what a step acts on.
type Control struct {
	// Frames are the addresses of its frame and of those round it.
	Frames []string
	// Name is its seen label, and Link its address if it is a link.
	Name, Link string
	// Detail is a second label that tells what it does: the option chosen, or what is being confirmed.
	Detail string
	// Picture is a PNG of it, for the person who is asked.
	Picture []byte
}

func (c Control) says(v vocabulary) bool { return labelSays(c.Name, v) || labelSays(c.Detail, v) }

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
	r.freshSite, r.submitting = "", false
	r.steps++
	clear(r.counted)
}

// Use notes the control that a step is about to press.
func (r *Rules) Use(control Control) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if before := r.control; before != nil && !before.allowed.Load() && control.Detail == "" && agreeing.occursIn(splitWords(control.Name), true) {
		control.Detail = before.Name // "Yes" does what the button that opened its dialog says.
	}
	r.control = &usedControl{Control: control}
}

// WantsPicture reports whether pressing a control is likely enough to raise a question to be worth a screenshot.
func (r *Rules) WantsPicture(control Control) bool {
	return control.says(paying) || r.SignedInAt(control.Frames[0]) && (control.Link == "" || control.says(grave))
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
	return r.typedIn != "" || len(r.cards) > 0 || r.control != nil && r.control.Link == "" && r.control.says(paying)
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
