package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/address"
	"picket/internal/devtools"
	"picket/internal/sitestate"
)

// restoreState gives a tab's context a stored state. The storage goes to the
// tab's pages of its origin, until the returned function is called.
func restoreState(ctx context.Context, tab *devtools.Tab, state sitestate.State) (restored func(), err error) {
	cookies := make([]map[string]any, len(state.Cookies))
	for i, cookie := range state.Cookies {
		cookies[i] = map[string]any{
			"name": cookie.Name, "value": cookie.Value, "domain": cookie.Domain, "path": cookie.Path, "secure": cookie.Secure, "httpOnly": cookie.HTTPOnly,
		}
		if cookie.Expires > 0 {
			cookies[i]["expires"] = cookie.Expires
		}
		if cookie.SameSite != "" {
			cookies[i]["sameSite"] = cookie.SameSite
		}
	}
	if err := tab.Session().Do(ctx, devtools.Raw{Method: "Network.setCookies", Params: map[string]any{"cookies": cookies}}, nil); err != nil {
		return nil, fmt.Errorf("the browser refused the stored cookies: %w", err)
	}
	storage, _ := json.Marshal(map[string]any{"localStorage": state.Local, "sessionStorage": state.Session}) // Strings can always be encoded.
	script := fmt.Sprintf(`if (origin === %s) for (const [name, items] of Object.entries(JSON.parse(%s)))
		for (const [key, value] of Object.entries(items ?? {})) if (self[name].getItem(key) === null) self[name].setItem(key, value)`,
		devtools.Quote(address.OriginOf(state.URL)), devtools.Quote(string(storage)))
	added, err := proto.PageAddScriptToEvaluateOnNewDocument{Source: script, WorldName: devtools.WorldName}.Call(tab.Session().With(ctx))
	if err != nil {
		return nil, err
	}
	return func() {
		tab.Session().Start(proto.PageRemoveScriptToEvaluateOnNewDocument{Identifier: added.Identifier})
	}, nil
}

// readState returns a state with the cookies that its site has now, and with its storage if the tab is there.
func readState(ctx context.Context, tab *devtools.Tab, state sitestate.State) (sitestate.State, error) {
	var now struct{ Cookies []sitestate.Cookie }
	if err := tab.Session().Do(ctx, devtools.Raw{Method: "Network.getAllCookies", Params: map[string]any{}}, &now); err != nil {
		return state, err
	}
	state.Cookies = slices.DeleteFunc(now.Cookies, func(cookie sitestate.Cookie) bool {
		host, _ := address.ParseHost(strings.TrimPrefix(cookie.Domain, "."))
		return host.Site() != address.SiteOf(state.URL)
	})
	const read = `({origin, local: Object.fromEntries(Object.entries(localStorage)), session: Object.fromEntries(Object.entries(sessionStorage))})`
	var storage struct {
		Origin         string
		Local, Session map[string]string
	}
	if tab.Main().Eval(ctx, read, &storage) == nil && storage.Origin == address.OriginOf(state.URL) {
		state.Local, state.Session = storage.Local, storage.Session
	}
	return state, nil
}

// State returns a stored state as the session's site has changed it.
func (s *Session) State(ctx context.Context, stored sitestate.State) (now sitestate.State, err error) {
	err = s.run(ctx, func(ctx context.Context) error {
		now, err = readState(ctx, s.current.cdp, stored)
		return err
	})
	return now, err
}

// Reload loads the current page again, with a stored state if one is given.
func (s *Session) Reload(ctx context.Context, state *sitestate.State) error {
	if state != nil {
		restored, err := restoreState(ctx, s.current.cdp, *state)
		if err != nil {
			return err
		}
		defer restored()
	}
	address, _, _ := strings.Cut(s.Frames()[0], "#")
	return s.Do(ctx, Step{Do: "goto", URL: address})
}
