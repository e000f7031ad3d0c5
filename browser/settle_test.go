package browser_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"picket/browser"
	"picket/browser/internal/settle"
)

func TestLateContentIsWaitedFor(t *testing.T) {
	runCases(t, map[string]pageCase{
		"chain of fetches and timers": {
			files: files{"/a.txt": "b.txt", "/b.txt": "arrived", "/": `{FILL}<p id=out></p><script>
				const get = async (name) => (await fetch(name + '?ms=150')).text();
				const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
				(async () => { await sleep(2000); const next = await get('a.txt'); await sleep(2000); out.append(await get(next)) })()</script>`},
			expectation: wants("arrived"),
		},
		"a time-out does not fire before its request": {
			files: files{"/a.txt": "arrived", "/": `{FILL}<p id=out></p><script>
				const limit = new AbortController(); setTimeout(() => limit.abort(), 2500);
				fetch('a.txt?ms=200', limit).then((r) => r.text()).then((text) => out.append(text))</script>`},
			expectation: wants("arrived"),
		},
		"imported module, worker and nested frame": {
			files: files{
				"/m.js": `out.append('module '); new Worker('w.js').onmessage = (e) => out.append(e.data)`,
				"/w.js": `fetch('a.txt?ms=100').then((r) => r.text()).then(postMessage)`, "/a.txt": "worker",
				"/f": `<body><script>setTimeout(() => document.body.append('framed'), 900)</script>`,
				"/":  `{FILL}<p id=out></p><iframe src="{OTHER}/f?ms=100"></iframe><script>import('./m.js?ms=100')</script>`,
			},
			expectation: wants("module", "worker", "framed"),
		},
		"worker whose listener writes into a full page": {
			files: files{"/w.js": `fetch('a.txt?ms=300').then((r) => r.text()).then(postMessage)`, "/a.txt": "arrived", "/": `{FILL}{FILL}{FILL}<script>
				const worker = new Worker('w.js'), limit = setTimeout(() => worker.terminate(), 2500);
				worker.addEventListener('message', (e) => document.body.append(e.data))</script>`},
			expectation: wants("arrived"),
		},
		"worker that scrolling gives a slot": {
			files: files{"/w.js": `onmessage = () => postMessage('arrived')`, "/": `{FILL}{FILL}{FILL}<div style="height:3000px"></div><script>
				const worker = new Worker('w.js'), show = (text) => out.append(text); worker.onmessage = (e) => show(e.data);
				onscroll = () => { onscroll = null; document.body.insertAdjacentHTML('beforeend', '<p id=out></p>'); worker.postMessage(0) }</script>`},
			expectation: wants("arrived"),
		},
		"but not a worker that a full page has no use for": {
			files:       files{"/w.js": `fetch('?hang'); for (;;);`, "/": `{FILL}{FILL}{FILL}<p>arrived<script>new Worker('w.js')</script>`},
			expectation: wants("arrived"),
		},
		"worker whose listener gives no sign of what it does": {
			files: files{"/w.js": `fetch('?hang').then(() => postMessage('Shipped'))`, "/": `{FILL}{FILL}{FILL}<p id=out>Pending<script>
				const show = (text) => { out.firstChild.data = text }; new Worker('w.js').onmessage = (e) => show(e.data)</script>`},
			expectation: expectation{want: []string{"Pending"}, note: "background script"},
		},
		"worker that leaves its second question open": {
			files: files{"/w.js": `postMessage('ready')`, "/": `{FILL}<p id=out></p><script>
				const worker = new Worker('w.js'); worker.onmessage = (e) => { out.append(e.data); worker.postMessage(0) }</script>`},
			expectation: expectation{note: "background script"},
		},
		"script that was prefetched first": {
			files: files{"/m.js": `out.append('arrived')`, "/": `{FILL}<p id=out></p><img src="/m.js?ms=300" hidden>
				<link rel=prefetch as=script href=/m.js onload="document.head.append(Object.assign(document.createElement('script'), {src: '/m.js'}))">`},
			expectation: wants("arrived"),
		},
		"shell that a slow timer replaces": {
			files: files{"/": `<div id=shell>Loading…</div><script>
				setTimeout(() => requestAnimationFrame(() => { shell.textContent = 'arrived' }), 6000)</script>`},
			expectation: expectation{want: []string{"arrived"}, avoid: []string{"Loading"}},
		},
		"status that a slow timer changes": {
			files:       files{"/": `{FILL}<p id=out>Pending</p><script>setTimeout(() => { out.textContent = 'Shipped' }, 4500)</script>`},
			expectation: wants("Shipped"),
		},
		"timer that is too far off to run": {
			files:       files{"/": `{FILL}<p id=out>Pending</p><script>setTimeout(() => { out.textContent = 'Shipped' }, 40000)</script>`},
			expectation: expectation{want: []string{"Pending"}, note: "A timer"},
		},
		"spinner that a timer gives a full page": {
			files: files{"/": `{FILL}<div id=part>…</div><script>setTimeout(() => { part.className = 'spinner' }, 1000);
				setTimeout(() => { part.className = ''; part.append('arrived') }, 9000); setTimeout(() => {}, 200)</script>`},
			expectation: wants("arrived"),
		},
		"loading text that a timer puts deep in a full page": {
			files: files{"/": `{FILL}<div id=part></div><script>setTimeout(() => { part.innerHTML = '<div><p>Loading…</p></div>' }, 1000);
				setTimeout(() => { part.textContent = 'arrived' }, 9000); setTimeout(() => {}, 200)</script>`},
			expectation: expectation{want: []string{"arrived"}, avoid: []string{"Loading"}},
		},
		"busy component that is made before it is put in": {
			files: files{"/": `{FILL}<script>const host = document.createElement('div'), shadow = host.attachShadow({mode: 'open'});
				shadow.innerHTML = '<p aria-busy=true>…</p>';
				setTimeout(() => document.body.append(host), 1000); setTimeout(() => { shadow.innerHTML = '<p>arrived</p>' }, 9000); setTimeout(() => {}, 200)</script>`},
			expectation: wants("arrived"),
		},
		"busy region that a frame's document made": {
			files: files{"/": `{FILL}<iframe id=maker hidden></iframe><script>const part = maker.contentDocument.createElement('p'); part.ariaBusy = true;
				setTimeout(() => document.body.append(part), 1000); setTimeout(() => { part.ariaBusy = false; part.append('arrived') }, 9000); setTimeout(() => {}, 200)</script>`},
			expectation: wants("arrived"),
		},
		"busy region that is filled while out of the page": {
			files: files{"/": `{FILL}<div id=tab><p aria-busy=true>…</p></div><script>const kept = tab, part = tab.firstChild; setTimeout(() => {}, 200);
				setTimeout(async () => { kept.remove(); await 0; await 0; part.ariaBusy = false; part.append('arrived'); document.body.append(kept) }, 1000)</script>`},
			expectation: wants("arrived"),
		},
		"busy region in a full page": {
			files: files{"/": `{FILL}<div id=part aria-busy=true></div><script>
				setTimeout(() => { part.ariaBusy = false; part.append('arrived') }, 5000)</script>`},
			expectation: wants("arrived"),
		},
		"fade driven by animation frames": {
			files: files{"/": `{FILL}<p id=out style="opacity:0">arrived</p><script>
				const start = performance.now();
				(function tick(now) { const done = (now - start) / 1500; out.style.opacity = done > 1 ? 1 : 0; if (done <= 1) requestAnimationFrame(tick) })(start)</script>`},
			expectation: wants("arrived"),
		},
		"text that is hidden after the load": {
			files:       files{"/": `{FILL}<p id=out>fleeting</p><script>setTimeout("out.hidden = true", 700)</script>`},
			expectation: expectation{avoid: []string{"fleeting"}},
		},
		"text that fades in at a crawl": {
			files: files{"/": `{FILL}<p id=out style=opacity:0>Slow</p><script>
				out.animate({opacity: [0, 1]}, {duration: 1000, fill: 'both'}).playbackRate = 1e-6</script>`},
			expectation: expectation{avoid: []string{"Slow"}},
		},
		"text that a slow timer shows for an instant": {
			files: files{"/": `{FILL}<p id=out hidden>fleeting</p><script>
				setInterval(() => { out.hidden = false; setTimeout(() => out.hidden = true, 250) }, 4800)</script>`},
			expectation: expectation{avoid: []string{"fleeting"}},
		},
		"what only happens on a screen": {
			files: files{"/": `{FILL}<style>@keyframes in{from{opacity:0}}#out{animation:in 1ms}</style><p id=out></p><video src=/a.mp4></video><script>
				const steps = new Set([document.visibilityState]);
				const step = (name) => () => { out.textContent = [...steps.add(name)].sort().join() };
				new ResizeObserver(step('resized')).observe(document.body); out.onanimationstart = step('animated')</script>`},
			expectation: wants("animated,resized,visible"),
		},
		"text that follows an animation": {
			files: files{"/": `{FILL}<style>@keyframes in{from{color:red}}p{animation:in 2s}</style><p id=out>.</p><script>
				out.onanimationend = () => out.append('arrived')</script>`},
			expectation: wants("arrived"),
		},
		"work that a framework queues": {
			files: files{"/a.txt": "arrived", "/": `{FILL}<p id=out></p><script>
				const {port1, port2} = new MessageChannel(); let left = 20;
				port1.onmessage = () => {
					for (const end = performance.now() + 2; performance.now() < end;);
					if (left--) port2.postMessage(0); else requestIdleCallback(async () => out.append(await (await fetch('a.txt')).text()));
				};
				onload = () => port2.postMessage(0)</script>`},
			expectation: wants("arrived"),
		},
		"slow style sheet": {
			files:       files{"/a.css": "#out{display:none}", "/": `{FILL}<p id=out>unstyled</p><link rel=stylesheet href="a.css?ms=300">`},
			expectation: expectation{avoid: []string{"unstyled"}},
		},
		"endless polling, clock and animation": {
			files: files{"/a.txt": "pong", "/": `{FILL}<p id=out></p><p id=clock></p><script>
				setInterval(async () => { out.textContent = await (await fetch('a.txt?' + Math.random())).text() }, 100);
				setInterval(() => { clock.textContent = Date.now() }, 10);
				(function spin() { requestAnimationFrame(spin) })()</script>`},
			expectation: wants("pong"),
		},
		"reply that is never read": {
			files:       files{"/a.txt": "unread", "/": `{FILL}<script>fetch('a.txt'); fetch('{OTHER}/a.txt', {mode: 'no-cors'})</script>`},
			expectation: wants("ferry"),
		},
		"frames that run no scripts, fail or go away": {
			files: files{"/a.txt": "ok", "/f": "sandboxed", "/": `{FILL}<iframe sandbox src=/f></iframe><iframe sandbox srcdoc=inline></iframe>
				<iframe src=http://10.0.0.1/></iframe><iframe id=gone src={OTHER}/f></iframe><iframe></iframe><iframe src=/a.txt></iframe>
				<script>gone.onload = () => fetch('a.txt').then(() => gone.remove())</script>`},
			expectation: wants("sandboxed", "inline"),
		},
		"dialogs, popups and downloads": {
			files: files{"/a.zip": "PK", "/": `{FILL}<a id=a href=a.zip download></a><a id=b href=/a.zip target=_blank></a><script>
				alert(1); confirm(1); prompt(1); print(); open('/never'); a.click(); b.click();
				navigator.geolocation.getCurrentPosition(() => {}); document.body.append('arrived')</script>`},
			expectation: wants("arrived"),
		},
		"wait_for in a closed shadow root": {
			files: files{"/": `{FILL}<div id=host></div><script>
				setTimeout(() => { host.attachShadow({mode: 'closed'}).innerHTML = '<b class=late></b>'; host.after('arrived') }, 9000)</script>`},
			request:     browser.Request{WaitFor: ".late"},
			expectation: wants("arrived"),
		},
	})
}

func TestTextFromASocketIsWaitedFor(t *testing.T) {
	t.Parallel()
	s := serve(t, files{"/": `{FILL}<p id=out><svg aria-label="Running..." width=20 height=20></svg></p><script>
		new WebSocket('ws://' + location.host + '/feed').onmessage = (e) => { out.textContent = e.data }</script>`})
	s.mux.HandleFunc("/feed", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			time.Sleep(1500 * time.Millisecond) // longer than a silent socket is waited for
			_ = conn.Write(r.Context(), websocket.MessageText, []byte("arrived"))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	})
	wants("arrived").check(t, read(t, browser.Request{URL: s.URL}))
}

func TestRedirectsByThePageAreFollowed(t *testing.T) {
	arrives := expectation{want: []string{"arrived at 1280x800"}, avoid: []string{"moved"}}
	from := func(start string) pageCase {
		return pageCase{files: files{"/": start + "<p>moved", "/next": "<p>arrived at <script>document.write(innerWidth + 'x' + innerHeight)</script>"}, expectation: arrives}
	}
	runCases(t, map[string]pageCase{
		"refresh at once":  from(`<meta http-equiv=refresh content="0;url=/next">`),
		"refresh later":    from(`<meta http-equiv=refresh content="10;url={OTHER}/next">`),
		"script":           from(`<script>location.replace('/next?ms=100')</script>`),
		"script on load":   from(`<body onload="location = '{OTHER}/next'">`),
		"script on a time": from(`<script>onbeforeunload = () => 1; setTimeout(() => { location = '/next' }, 2000)</script>`),
		"form":             from(`<form method=post action=/next></form><script>document.forms[0].submit()</script>`),
		"but not a full page's slow refresh": {
			files:       files{"/": `<meta http-equiv=refresh content="60;url=/never">{FILL}`},
			expectation: wants("ferry"),
		},
		"nor a download": {
			files:       files{"/a.zip": "PK", "/": `{FILL}<script>setTimeout(() => { location = '/a.zip' }, 2000)</script>`},
			expectation: wants("ferry"),
		},
		"nor endless reloading": {
			files:       files{"/": `{FILL}<script>setTimeout(() => location.reload(), 2500)</script>`},
			expectation: wants("ferry"),
		},
	})
}

func TestAPageIsReadAsOnADesktop(t *testing.T) {
	hiding := func(html string) pageCase {
		return pageCase{files: files{"/": "<!doctype html>{FILL}" + html}, expectation: expectation{want: []string{"ferry"}, avoid: []string{"Orphan"}}}
	}
	runCases(t, map[string]pageCase{
		"with a mouse":       hiding(`<style>@media (hover:hover) and (pointer:fine){b{opacity:0}}</style><b>Orphan</b>`),
		"with autofocus":     hiding(`<style>input:focus+b{display:none}</style><input autofocus><b>Orphan</b>`),
		"focused by script":  hiding(`<style>input:focus+b{display:none}</style><input id=a><b>Orphan</b><script>a.focus()</script>`),
		"focused in a frame": hiding(`<iframe srcdoc="<style>input:focus+b{display:none}</style><input autofocus><b>Orphan</b>"></iframe>`),
	})
}

func TestUnfinishedPagesSaySo(t *testing.T) {
	for name, c := range map[string]pageCase{
		"request": {files: files{"/": `{FILL}<script>fetch('?hang')</script>`}, expectation: expectation{note: "still loading"}},
		"script":  {files: files{"/": `{FILL}<script src=?hang></script>`}, expectation: expectation{note: "still loading"}},
		"frame": {
			files:       files{"/": `{FILL}<iframe src={OTHER}/f></iframe>`, "/f": `<script>onload = () => { location = '?hang' }</script>`},
			expectation: expectation{note: "still loading"},
		},
		"next page": {files: files{"/": `{FILL}<script>onload = () => { location = '?hang' }</script>`}, expectation: expectation{note: "still loading"}},
		"sabotage":  {files: files{"/": `{FILL}<script>document.createTreeWalker = null</script>`}, expectation: expectation{note: "kept Picket from"}},
		"shell":     {files: files{"/": `<p aria-busy=true>The ferry times</p><script></script>`}, expectation: expectation{note: "still loading"}},
		"wait_for":  {files: files{"/": `{FILL}`}, request: browser.Request{WaitFor: "#no"}, expectation: expectation{note: "wait_for"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.request.URL, c.request.Patience, c.want = serve(t, c.files).URL, time.Second, []string{"ferry"}
			c.check(t, read(t, c.request))
		})
	}
}

func TestPageWithoutItsStyleSheetIsNotRead(t *testing.T) {
	t.Parallel()
	s := serve(t, files{"/": `{FILL}<link rel=stylesheet href=?hang>`})
	if _, err := tryRead(t.Context(), browser.Request{URL: s.URL, Patience: time.Second}); !errors.Is(err, settle.ErrUnstyled) {
		t.Errorf("got %v, want ErrUnstyled", err)
	}
}

func TestBadWaitForIsRefusedBeforeTheLoad(t *testing.T) {
	s := serve(t, files{"/": filler})
	_, err := tryRead(context.Background(), browser.Request{URL: s.URL, WaitFor: "p:::"})
	if !errors.Is(err, settle.ErrBadSelector) || len(s.log(nil)) > 0 {
		t.Errorf("got %v after %v", err, s.log(nil))
	}
}

func TestAPagesScriptsAreFetchedTogether(t *testing.T) {
	t.Parallel()
	const scripts = 5 // more than a hidden tab may have in flight
	html := "{FILL}<p id=count>0</p>"
	for i := range scripts {
		html += fmt.Sprintf(`<script defer src=/part/%d></script>`, i)
	}
	s := serve(t, files{"/": html + `<script>onload = () => { count.innerText += ' scripts ran' }</script>`})
	var arrived atomic.Int32
	all := make(chan struct{})
	s.mux.HandleFunc("/part/", func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == scripts {
			close(all)
		}
		select {
		case <-all:
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, "count.innerText++")
		case <-r.Context().Done():
		}
	})
	expectation{want: []string{"5 scripts ran"}}.check(t, read(t, browser.Request{URL: s.URL}))
}
