package settle

import (
	"context"
	"slices"
	"time"
)

// timeouts says how long one wait may go on. Its horizons are on the page's
// clock, which is the real one plus whatever was skipped.
type timeouts struct {
	quiet       time.Duration // horizon for timers and polls, from the last progress
	late        time.Duration // the same for slow timers, and for a page with little text
	placeholder time.Duration // the same while something says that it is loading
	changing    time.Duration // horizon for a page that keeps making progress
	shell       time.Duration // real time for a sparse page that says it is loading
	connected   time.Duration // real time for a page that says it is loading and has a socket open
	worker      time.Duration // real time for a worker that the page needs to answer
	limit       time.Duration // real time in all, for a page that has text to show
}

var (
	loadTimeouts = timeouts{
		quiet: 2600 * time.Millisecond, late: 5200 * time.Millisecond, placeholder: 15 * time.Second, changing: 20 * time.Second,
		shell: 8 * time.Second, connected: 12 * time.Second, worker: 500 * time.Millisecond, limit: 12 * time.Second,
	}
	reactTimeouts = timeouts{
		quiet: 1100 * time.Millisecond, placeholder: 5 * time.Second, changing: 6 * time.Second,
		connected: 5 * time.Second, limit: 7 * time.Second,
	}
)

const (
	// pollInterval is how often a page is looked at while no event can be expected.
	pollInterval = 40 * time.Millisecond
	// stallInterval is how long a load may go on with no request in flight.
	stallInterval = 100 * time.Millisecond
	// timerSlice is how far a frame moves its own clock in one step, as in probe/timers.js.
	timerSlice = 100 * time.Millisecond
	// animationRound is what finishing animations counts for, so that an endless chain of them ends.
	animationRound = 300 * time.Millisecond
	// glimpse is how long timers are followed after a slow one, so that what it shows for an instant is gone again.
	glimpse = 900 * time.Millisecond
	// minGrowth is how many more characters count as progress, so that a ticking clock does not.
	minGrowth = 8
	// hiddenTabRequests is how many requests Chromium lets a hidden tab have in flight.
	hiddenTabRequests = 3
)

// waiter is the state of one wait.
type waiter struct {
	*Page
	timeouts
	awaited string // a selector that is waited for until the deadline

	started    time.Time
	skipBefore time.Duration // what the tab's clock had skipped when this wait began
	animated   time.Duration // what finished animations count for
	progressAt time.Duration // on the page's clock
	glimpseEnd time.Duration // on the page's clock
	longest    int           // the most characters that the page has had
	last       trafficState

	shownForRequests bool
}

// wait returns when the page is quiet, or its time has run out.
func (p *Page) wait(ctx context.Context, limits timeouts, awaited string) error {
	w := waiter{Page: p, timeouts: limits, awaited: awaited, started: time.Now(), skipBefore: p.clock.ahead(), longest: p.characters()}
	for {
		if err := w.awaitTraffic(ctx); err != nil {
			return err
		}
		ran, err := w.step(ctx)
		if err != nil || p.Expired() {
			return err
		}
		if ran || w.trafficMoved() {
			continue
		}
		if time.Since(w.started) >= w.idleTimeout() {
			w.noteCutShort()
			return nil
		}
		if err := w.pause(ctx, time.Now().Add(pollInterval)); err != nil {
			return err
		}
	}
}

// noteCutShort says so if the limit on real time has ended the wait for a page that was not yet quiet.
func (w *waiter) noteCutShort() {
	if time.Since(w.started) > w.limit && w.elapsed() < w.progressAt+w.quiet && w.views[0].Scripted {
		w.Note(noteChanging)
	}
}

// elapsed is how long the wait has taken on the page's clock.
func (w *waiter) elapsed() time.Duration {
	return time.Since(w.started) + w.clock.ahead() - w.skipBefore + w.animated
}

// horizon is how much longer, on the page's clock, timers and polls are followed.
func (w *waiter) horizon() time.Duration {
	if time.Since(w.started) > w.limit {
		return -1
	}
	span := w.quiet
	if w.expectsMore() {
		span = w.placeholder
	} else if len(w.views) > 0 && w.views[0].Sparse {
		span = max(span, w.late)
	}
	left := func(span time.Duration) time.Duration { return min(w.progressAt+span, w.changing) - w.elapsed() }
	horizon := max(left(span), w.glimpseEnd-w.elapsed())
	for _, v := range w.views {
		if v.NextSlowTimer.within(left(w.late)) {
			horizon = max(horizon, v.NextSlowTimer.duration()+timerSlice)
		}
	}
	return horizon
}

// expectsMore reports a sign that the page is not finished.
func (w *waiter) expectsMore() bool {
	for _, v := range w.views {
		if v.Busy || v.Placeholder {
			return true
		}
	}
	return len(w.views) > 0 && w.views[0].Blank || w.awaited != "" && w.presence() != shown
}

// idleTimeout is how long to keep looking at a page that has nothing left to run.
// Its text may still come from a worker, a frame or an animation.
func (w *waiter) idleTimeout() time.Duration {
	main := w.views[0]
	switch {
	case w.awaited != "" && w.presence() == absent:
		return endlessTimeout
	case !main.Scripted:
		return 0
	case w.last.sockets > 0 && (main.Busy || main.Placeholder):
		return w.connected
	case main.Sparse && (main.Busy || main.Placeholder):
		return w.shell
	case w.last.sockets > 0 && main.Sparse:
		return w.shell / 2
	case main.Busy, main.Blank, w.awaited != "" && w.presence() != shown:
		return w.shell / 4
	case main.AwaitsWorker:
		return w.worker
	}
	return 0
}

// busyUntil is how long the requests in flight are worth waiting for.
func (w *waiter) busyUntil(f trafficState) time.Time {
	until := f.fresh
	if pollsEnd := time.Now().Add(w.horizon()); f.polling.Before(pollsEnd) {
		until = later(until, f.polling)
	} else {
		until = later(until, pollsEnd)
	}
	end := w.started.Add(w.limit)
	if f.essential || end.After(w.deadline) {
		end = w.deadline
	}
	// A shell is no use without its data, however slow that is.
	if f.overdue && w.shell > 0 && len(w.views) > 0 && w.views[0].Sparse && w.expectsMore() {
		return w.deadline
	}
	if until.After(end) {
		return end
	}
	return until
}

func (w *waiter) awaitTraffic(ctx context.Context) error {
	for {
		now := w.traffic.snapshot()
		if now.arrivals != w.last.arrivals {
			w.progressAt = w.elapsed()
		}
		if now.documents != w.last.documents && w.last.documents > 0 {
			w.views, w.longest, w.skipBefore, w.animated, w.progressAt = nil, 0, w.clock.ahead(), 0, time.Since(w.started)
		}
		w.last = now
		if err := w.liftRequestLimit(ctx, now.requests); err != nil {
			return err
		}
		until := w.busyUntil(now)
		if !until.After(time.Now()) {
			return nil
		}
		if err := w.pauseForLoad(ctx, now, until); err != nil {
			return err
		}
	}
}

// liftRequestLimit shows a hidden tab for as long as being hidden would hold back its requests.
func (w *waiter) liftRequestLimit(ctx context.Context, requests int) (err error) {
	switch crowded := requests > hiddenTabRequests; {
	case crowded && w.tab.Hidden():
		w.shownForRequests, err = w.tab.Unhide(ctx)
	case !crowded && w.shownForRequests:
		w.shownForRequests = false
		w.tab.Hide(ctx)
	}
	return err
}

// pauseForLoad is pause, except that it shows a tab whose load is held up by no
// request. A hidden tab puts off its videos, and the load event waits for them.
func (w *waiter) pauseForLoad(ctx context.Context, f trafficState, until time.Time) error {
	stalled := time.Now().Add(stallInterval)
	if f.requests > 0 || f.essential || until.Before(stalled) {
		return w.pause(ctx, until)
	}
	if err := w.pause(ctx, stalled); err != nil || time.Now().Before(stalled) {
		return err
	}
	_, err := w.paint(ctx)
	return err
}

// trafficMoved reports whether the last look is already out of date.
func (w *waiter) trafficMoved() bool {
	now := w.traffic.snapshot()
	if now.documents != w.last.documents || w.busyUntil(now).After(time.Now()) {
		return true
	}
	return now.arrivals != w.last.arrivals && w.horizon() > 0
}

// pause waits until a time, or until the traffic changes.
func (w *waiter) pause(ctx context.Context, until time.Time) error {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	select {
	case <-w.traffic.changed:
	case <-timer.C:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// step runs the next timers in every frame, and reports whether to go on.
func (w *waiter) step(ctx context.Context) (bool, error) {
	horizon := w.horizon()
	if w.last.reloads {
		horizon = -1 // its timer would only load it again
	}
	if err := w.stepFrames(ctx, horizon, w.awaited); err != nil {
		return false, err
	}
	ran, next := false, due(0)
	for _, v := range w.views {
		if ran = ran || v.Ran; next == 0 || v.NextTimer.within(next.duration()) {
			next = v.NextTimer
		}
	}
	if slices.ContainsFunc(w.views, func(v view) bool { return v.Animated }) {
		w.animated += animationRound
	}
	w.noteGrowth()
	w.noteSlowTimers()

	if focused, err := w.focus(ctx); focused || err != nil {
		w.traffic.markUnhandled()
		return true, err
	}
	// Animation frames that are not run early come only to a tab that is painted.
	if w.needsPainting() || next > 0 && horizon < 0 {
		w.shownForRequests = false
		if wasHidden, err := w.paint(ctx); wasHidden || err != nil {
			w.traffic.markUnhandled()
			return true, err
		}
	}
	if ran || w.last.reloads || !next.within(max(horizon, w.horizon())) {
		return ran && time.Since(w.started) <= w.limit, nil
	}
	if !w.trafficMoved() {
		w.clock.skipTo(ctx, w.clock.ahead()+next.duration()-time.Millisecond)
	}
	return true, nil
}

// noteSlowTimers allows a glimpse after one that is about to run.
func (w *waiter) noteSlowTimers() {
	for _, v := range w.views {
		isNext := v.NextSlowTimer.within(v.NextTimer.duration() + timerSlice)
		if isNext && v.NextSlowTimer.within(min(w.progressAt+w.late, w.changing)-w.elapsed()) {
			w.glimpseEnd = max(w.glimpseEnd, w.elapsed()+v.NextSlowTimer.duration()+glimpse)
		}
	}
}

func (w *waiter) noteGrowth() {
	characters := w.characters()
	if characters < w.longest+minGrowth {
		return
	}
	w.longest, w.progressAt = characters, w.elapsed()
	if w.progressAt+w.quiet > w.changing {
		w.Note(noteChanging)
	}
}
