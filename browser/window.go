package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/chromium"
	"picket/internal/devtools"
	"picket/internal/sitestate"
)

// lookEvery is how often a window's state is read, since it cannot be once the window has closed.
const lookEvery = 250 * time.Millisecond

var errNothingStored = errors.New("the site has stored no cookie and nothing else, so nobody is signed in")

// SignInByHand opens a real window at an address for a person, in a profile that
// is thrown away. It returns that site's state once they close the window or done is closed.
func SignInByHand(ctx context.Context, config Config, address string, done <-chan struct{}) (sitestate.State, error) {
	state := sitestate.State{URL: address}
	process, err := chromium.Start(ctx, chromium.Options{Executable: config.Executable, NoSandbox: config.NoSandbox, Flags: config.Flags, Window: true})
	if err != nil {
		return state, err
	}
	conn := devtools.NewConn(process)
	defer process.Close()
	defer conn.Close()
	tab, err := devtools.OpenTab(ctx, conn, "")
	if err != nil {
		return state, err
	}
	err = devtools.WaitAll(ctx, tab.Session().Start(proto.EmulationClearDeviceMetricsOverride{}), tab.Session().Start(proto.RuntimeDisable{}))
	if err != nil {
		return state, err
	}
	tab.Session().Start(proto.PageNavigate{URL: address})
	for finished := false; !finished; {
		select {
		case <-ctx.Done():
			return state, context.Cause(ctx)
		case <-done:
			finished = true
		case <-tab.Crashed():
			finished = true
		case <-conn.Done():
			finished = true
		case <-time.After(lookEvery):
		}
		looking, cancel := context.WithTimeout(ctx, 5*time.Second)
		state, _ = readState(looking, tab, state) // It stays as it was if the window has closed.
		cancel()
	}
	if len(state.Cookies)+len(state.Local)+len(state.Session) == 0 {
		return state, errNothingStored
	}
	return state, nil
}
