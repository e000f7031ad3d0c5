package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"picket/browser"
	"picket/internal/egress"
	"picket/internal/testbrowser"
)

// signs reports each plain sign of automation that it finds, in a page or a worker.
const signs = `function signs() {
	const page = !!self.document, source = (f) => Function.prototype.toString.call(f);
	const apart = (a, b) => !(Math.abs(a - b) < 1500);
	const found = {
		webdriver: navigator.webdriver,
		name: /headless|picket/i.test(navigator.userAgent + navigator.appVersion + JSON.stringify(navigator.userAgentData)),
		brands: !navigator.userAgentData.brands.length,
		languages: navigator.language != 'en-US',
		globals: Reflect.ownKeys(self).some((key) => /picket|^_|collector/i.test(String(key))),
		wrapped: [setTimeout, Date.now, Date, fetch, performance.now, Function.prototype.toString].some((f) => source(f) != 'function ' + f.name + '() { [native code] }'),
		date: apart(new Date(), Date.now()) || apart(Date.parse(Date()), Date.now()) || new Date().constructor != Date,
		monotonic: apart(performance.timeOrigin + performance.now(), Date.now()),
		event: apart(new Event('a').timeStamp, performance.now()),
		mark: apart(performance.mark('a').startTime, performance.now()),
		temporal: self.Temporal && apart(Temporal.Now.instant().epochMilliseconds, Date.now()),
		timeline: page && apart(document.timeline.currentTime, performance.now()),
		modified: page && !(Math.abs(Date.parse(document.lastModified) - Date.now()) < 2000),
		device: page && top == self && !matchMedia('(device-width:' + screen.width + 'px) and (device-height:' + screen.height + 'px)').matches,
		shared: page && !(new SharedWorker('signs.js') instanceof SharedWorker),
		prefetch: page && self.refused,
		plugins: page && !(navigator.plugins.length && navigator.mimeTypes.length && [...navigator.plugins][0] instanceof Plugin),
		missing: page && !(self.chrome && self.SharedWorker && self.WebTransport && self.webkitRTCPeerConnection),
		screen: page && (screen.width < innerWidth || screen.height <= innerHeight || outerHeight <= innerHeight),
		notices: page && Notification.permission != 'default' && top == self,
		getter: page && !source(Object.getOwnPropertyDescriptor(Document.prototype, 'hidden').get).includes('native'),
	};
	return Object.keys(found).filter((name) => found[name]).join();
}`

func TestAPageGetsNoPlainSignOfAutomation(t *testing.T) {
	t.Parallel()
	s := serve(t, files{
		"/signs.js":  signs,
		"/worker.js": `importScripts('signs.js'); postMessage(['worker', signs(), Date.now()])`,
		"/frame":     `<script src=signs.js></script><script>onmessage = () => parent.postMessage(['frame', signs(), Date.now()], '*')</script>`,
		"/late":      `<script src=signs.js></script><script>parent.postMessage(['late frame', signs(), Date.now()], '*')</script>`,
		"/": `{FILL}<p id=out></p><link rel=prefetch href=/late onerror="self.refused = true"><iframe src={OTHER}/frame></iframe><script src=signs.js></script><script>
			// Whatever another context reports happened after it was asked, by this one's clock.
			let asked;
			const show = ({data: [who, found, time]}) => out.append(who + ':' + (found || (time < asked - 200 ? 'behind' : 'none')) + '. ');
			onmessage = show;
			onload = () => { const start = Date.now(); setTimeout(function () {
				asked = Date.now();
				const early = asked - start < 2400 && 'early', stack = /anonymous/.test(new Error().stack) && 'stack';
				show({data: ['page', signs() || early || stack, asked]});
				new Worker('worker.js').onmessage = show;
				frames[0].postMessage(0, '*');
				document.body.append(Object.assign(document.createElement('iframe'), {src: '{OTHER}/late'}));
			}, 2500) }</script>`,
	})
	doc := read(t, browser.Request{URL: s.URL})
	for _, who := range []string{"page", "worker", "late frame"} {
		wants(who+":none.").check(t, doc)
	}
	if text := doc.Root.SeenText(); strings.Count(text, ":none.") != 4 {
		t.Errorf("not all four contexts found nothing: %s", text)
	}
	telling := s.log(func(r *http.Request) bool {
		names := r.UserAgent() + r.Header.Get("Sec-Ch-Ua")
		return strings.Contains(names, "Headless") || !strings.Contains(names, "Chrome/") || r.Header.Get("Accept-Language") == ""
	})
	if len(telling) > 0 {
		t.Errorf("the server could tell from %v", telling)
	}
}

func TestTheClockNeverGoesBackOnTheNextPage(t *testing.T) {
	runCases(t, map[string]pageCase{"after a timer": {
		files: files{
			"/":     `<script>setTimeout(() => { location = '{OTHER}/next?' + Date.now() }, 4000)</script>`,
			"/next": `<script>document.write(Date.now() > location.search.slice(1) - 200 ? 'later' : 'earlier')</script>`,
		},
		expectation: wants("later"),
	}})
}

func TestAnOperatorNamesTheBrowserAndHasItObeyRobots(t *testing.T) {
	t.Parallel()
	const name = "FerryBot/1.0 (+https://ferries.test/bot)"
	s := serve(t, files{
		"/robots.txt":  "User-agent: *\nDisallow: /\n\nUser-agent: ferrybot\nDisallow: /closed",
		"/":            `<script src=/closed/a.js></script><iframe src={OTHER}/frame></iframe>`,
		"/closed/a.js": `document.write('I am ' + navigator.userAgent)`,
		"/frame":       `<script>fetch('/robots.txt?for=frame')</script>`,
		"/leave":       `<script>location = '/closed/never'</script>`,
	})
	b := start(t, browser.Config{}, egress.Config{AllowPrivate: []string{testbrowser.Loopback}, UserAgent: name, ObeyRobots: true})
	doc, err := b.Read(t.Context(), browser.Request{URL: s.URL})
	if err != nil {
		t.Fatal(err)
	}
	wants("I am "+name).check(t, doc)
	for _, path := range []string{"/closed/never", "/?to=/closed/never", "/leave"} {
		if _, err := b.Read(t.Context(), browser.Request{URL: s.URL + path}); !strings.Contains(fmt.Sprint(err), "PICKET_OBEY_ROBOTS=false") {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if wrong := s.log(func(r *http.Request) bool { return r.UserAgent() != name || r.URL.Path == "/closed/never" }); len(wrong) > 0 {
		t.Errorf("these went under another name, or should not have gone: %v", wrong)
	}
	if asked := s.log(func(r *http.Request) bool { return r.RequestURI == "/robots.txt" }); len(asked) != 1 {
		t.Errorf("robots.txt was read %d times", len(asked))
	}
}
