package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// step is one step of a job. It is done when the agent has been shown its expected text.
type step struct {
	do      string // open, click, type, press or back
	control string // a pattern for its target, as in `link Issues`
	text    string // the path, the text or the key
	expect  string
}

// tenSteps are a job on each site. They change nothing, so that they can be repeated.
var tenSteps = map[string][]step{
	"Gitea": {
		{"open", "", "/gitea/explore/repos", "manual"},
		{"click", "link manual", "", "configuring-npm"},
		{"click", "link using-npm", "", "workspaces.md"},
		{"click", "link scope.md", "", "Installing scoped packages"},
		{"click", "link Issues.*", "", "Proofread logging.md"},
		{"type", "(searchbox|textbox) Search.*", "verbose", "verbose"},
		{"press", "", "Enter", "q=verbose"},
		{"click", "link Proofread logging.md", "", "Setting Log Levels"},
		{"back", "", "", "q=verbose"},
		{"click", "link Code", "", "configuring-npm"},
	},
	"MkDocs Material": {
		{"open", "", "/material/commands/npm-ci.html", "automated environments"},
		{"click", "link npm-audit", "", "The audit command submits"},
		{"type", "textbox Search", "shrinkwrap", "matching documents"},
		{"press", "", "Enter", "h=shrinkwrap"},
		{"click", "link npm-bugs", "", "likely location of a package"},
		{"click", "link npm-dedupe", "", "Searches the local package tree"},
		{"back", "", "", "likely location of a package"},
		{"type", "textbox Search", "tarball", "matching documents"},
		{"press", "", "Enter", "h=tarball"},
		{"click", "link npm-ping", "", "Ping the configured"},
	},
}

type arguments = map[string]any

// actor says how one server is told to take a step.
type actor struct {
	peer
	window   []string       // flags for a window of Picket's size
	controls *regexp.Regexp // matches a control, with the groups ref, role and name
	request  func(s step, ref, session string) (tool string, _ arguments)
}

var actors = []actor{
	{picketPeer, nil, regexp.MustCompile(`\[(?P<ref>e\d+) (?P<role>[a-z]+) "(?P<name>[^"]*)"`), func(s step, ref, session string) (string, arguments) {
		switch s.do {
		case "open":
			return "picket_open", arguments{"url": s.text}
		case "look":
			return "picket_observe", arguments{"session": session, "max_length": whole}
		}
		field := map[bool]string{true: "key", false: "text"}[s.do == "press"]
		return "picket_act", arguments{"session": session, "steps": []arguments{{"do": s.do, "ref": ref, field: s.text}}}
	}},
	{
		playwrightPeer, []string{"--viewport-size=1280x800"}, regexp.MustCompile(`- '?(?P<role>[a-z]+) "(?P<name>[^"]*)"[^\n]*?\[ref=(?P<ref>\w+)\]`),
		func(s step, ref, _ string) (string, arguments) {
			return choose(s.do, "browser_", map[string]toolCall{
				"open": {"navigate", arguments{"url": s.text}}, "look": {"snapshot", arguments{}}, "back": {"navigate_back", arguments{}},
				"click": {"click", arguments{"target": ref}}, "press": {"press_key", arguments{"key": s.text}},
				"type": {"type", arguments{"target": ref, "text": s.text, "slowly": true}}, // a search box needs its keys
			})
		},
	},
	{
		devtoolsPeer, []string{"--viewport=1280x800"}, regexp.MustCompile(`uid=(?P<ref>\S+) (?P<role>[a-z]+) "(?P<name>[^"]*)"`),
		func(s step, ref, _ string) (string, arguments) {
			return choose(s.do, "", map[string]toolCall{
				"open": {"navigate_page", arguments{"url": s.text}}, "look": {"take_snapshot", arguments{}}, "back": {"navigate_page", arguments{"type": "back"}},
				"click": {"click", arguments{"uid": ref}}, "press": {"press_key", arguments{"key": s.text}},
				"type": {"fill", arguments{"uid": ref, "value": s.text}},
			})
		},
	},
}

type toolCall struct {
	tool      string
	arguments arguments
}

func choose(do, prefix string, calls map[string]toolCall) (string, arguments) {
	return prefix + calls[do].tool, calls[do].arguments
}

// attempt is one run of a job by a scripted agent, which asks for the whole page only if an answer lacks what it needs.
type attempt struct {
	actor
	client  *client
	session string
	shown   []string // the answers since the page was loaded, the newest first

	taken      time.Duration
	characters int
}

var sessionLine = regexp.MustCompile(`(?m)^session: (\w+)`)

func (a *attempt) send(s step, ref string) {
	var answer string
	a.taken += timed(func() { answer = a.client.call(a.request(s, ref, a.session)) })
	a.characters += utf8.RuneCountInString(answer)
	if found := sessionLine.FindStringSubmatch(answer); found != nil {
		a.session = found[1]
	}
	a.shown = slices.Insert(a.shown, 0, answer)
}

// until looks at the page again and again, until it has what is wanted.
func (a *attempt) until(wanted string, has func() bool) {
	const mostLooks = 50
	for looks := 0; !has(); looks++ {
		if looks == mostLooks {
			check(fmt.Errorf("%s never showed %q:\n%s", a.name, wanted, a.shown[0]))
		}
		a.send(step{do: "look"}, "")
	}
}

func (a *attempt) refOf(control string) string {
	wanted := regexp.MustCompile("^(" + control + ")$")
	for _, found := range a.controls.FindAllStringSubmatch(strings.Join(a.shown, "\n"), -1) {
		group := func(name string) string { return strings.TrimSpace(found[a.controls.SubexpIndex(name)]) }
		if wanted.MatchString(group("role") + " " + group("name")) {
			return group("ref")
		}
	}
	return ""
}

func (a *attempt) take(s step) {
	var ref string
	a.until(s.control, func() bool {
		ref = a.refOf(cmp.Or(s.control, "none"))
		return ref != "" || s.control == ""
	})
	if s.do != "type" {
		a.shown = nil
	}
	a.send(s, ref)
	a.until(s.expect, func() bool { return strings.Contains(a.shown[0], s.expect) })
	time.Sleep(thinking)
}

// acting has each server do the jobs in turn. An agent's pauses are not counted.
func acting(ctx context.Context, w *web) {
	const runs = 3
	defer startGitea()()
	columns := []string{"Job"}
	var clients []*client
	for _, one := range actors {
		c := one.connect(ctx, &mcp.CommandTransport{Command: one.process(one.window...)})
		defer c.close()
		c.page(w.url(w.samples[0].pages[0].path))
		clients, columns = append(clients, c), append(columns, one.name)
	}
	table("Ten steps: median ms (characters returned)", append(columns, "Times as fast", "Share of the characters")...)
	for _, name := range []string{"Gitea", "MkDocs Material"} {
		times, characters := make([][]time.Duration, len(actors)), make([]int, len(actors))
		for i := range runs * len(actors) {
			who := i % len(actors)
			a := &attempt{actor: actors[who], client: clients[who]}
			a.run(w, tenSteps[name])
			times[who], characters[who] = append(times[who], a.taken), a.characters
		}
		cells, medians := []string{name}, []time.Duration{}
		for who := range actors {
			medians = append(medians, median(times[who]))
			cells = append(cells, fmt.Sprintf("%s (%d)", milliseconds(medians[who]), characters[who]))
		}
		speed, share := float64(slices.Min(medians[1:]))/float64(medians[0]), float64(characters[0])/float64(slices.Min(characters[1:]))
		row(append(cells, fmt.Sprintf("%.1f", speed), fmt.Sprintf("%.2f", share))...)
	}
}

func (a *attempt) run(w *web, steps []step) {
	for _, s := range steps {
		if s.do == "open" {
			s.text = w.url(s.text)
		}
		a.take(s)
	}
	if a.session != "" {
		a.client.call(a.request(step{do: "close"}, "", a.session))
	}
}
