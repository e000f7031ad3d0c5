package browser_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"picket/browser"
	"picket/internal/egress"
	"picket/internal/testbrowser"
)

func expanding(html string, e expectation) pageCase {
	return pageCase{files: files{"/": "<!doctype html>" + html, "/a.txt": "Fetched."}, request: browser.Request{Expand: true}, expectation: e}
}

func TestExpandKeepsEachLabelWithItsPanel(t *testing.T) {
	teas := expectation{want: []string{"Sencha", "One minute", "Oolong", "Three minutes", "Rooibos", "Six minutes", "The end"}, avoid: []string{"Orphan"}}
	const (
		panels = `<div id=p0>One minute</div><div id=p1 hidden>Three minutes</div><div id=p2 hidden>Six minutes</div><div hidden>Orphan</div><p>The end`
		show   = `<script>const show = (n) => [p0, p1, p2].forEach((panel, i) => { panel.hidden = i != n })</script>`
	)
	runCases(t, map[string]pageCase{
		"ARIA tabs": expanding(`<div role=tablist><button role=tab aria-selected=true onclick=show(0)>Sencha</button>
			<button role=tab onclick=show(1)>Oolong</button><button role=tab onmousedown=show(2)>Rooibos</button></div>`+panels+show, teas),
		"list items with one listener": expanding(`<style>li{cursor:pointer}</style><ul id=row><li>Sencha<li>Oolong<li>Rooibos</ul>`+panels+show+
			`<script>row.onclick = (e) => show([...row.children].indexOf(e.target))</script>`, teas),
		"one panel that is built anew": expanding(`<div class=tabs><button>Sencha</button><button>Oolong</button><button>Rooibos</button></div>
			<section id=out><p>One minute</p></section><p>The end<script>document.querySelectorAll('button').forEach((b, i) => b.addEventListener('click', () =>
			setTimeout(() => { out.innerHTML = '<p>' + ['One minute', 'Three minutes', 'Six minutes'][i] }, 300)))</script>`, teas),
		"radio buttons and no script": expanding(`<style>input,section{display:none}#a:checked~#x,#b:checked~#y,#c:checked~#z{display:block}</style><div>
			<input type=radio name=t id=a checked><label for=a>Sencha</label><input type=radio name=t id=b><label for=b>Oolong</label>
			<input type=radio name=t id=c><label for=c>Rooibos</label>
			<section id=x>One minute</section><section id=y>Three minutes</section><section id=z>Six minutes</section></div><p>The end`, teas),
		"accordion that keeps one open": expanding(`<style>dd{max-height:0;overflow:hidden;transition:max-height 5s}.on+dd{max-height:9em}</style>
			<dl><dt class=on>Sencha<dd>One minute<dt>Oolong<dd>Three minutes<dt>Rooibos<dd>Six minutes</dl><p hidden>Orphan<p>The end<script>
			const all = document.querySelectorAll('dt');
			all.forEach((dt) => dt.addEventListener('click', () => all.forEach((other) => other.classList.toggle('on', other == dt && !dt.className))))</script>`, teas),
		"nested and exclusive details": expanding(`<details name=x><summary>Sencha</summary>One minute<details><summary>Oolong</summary>Three minutes</details></details>
			<details name=x><summary>Rooibos</summary>Six minutes<p hidden>Orphan</p></details><p>The end`, teas),
		"accordion inside a tab": expanding(`<div role=tablist><button role=tab onclick="a.hidden=0;b.hidden=1">Sencha</button>
			<button role=tab onclick="a.hidden=1;b.hidden=0">Oolong</button></div><div id=a>One minute</div><div id=b hidden>Three minutes
			<h3><button aria-expanded=false onclick="c.hidden=0">Rooibos</button></h3><p id=c hidden>Six minutes</div><p>The end`, teas),
		"questions with a listener round them": expanding(`<style>.a{display:none}.open .a{display:block}</style><div id=faq>
			<div><div>Dogs?</div><div class=a>On a lead.</div></div><div><div>Cats?</div><div class=a>In a basket.</div></div></div>
			<script>faq.addEventListener('click', (e) => e.target.parentNode.classList.toggle('open'))</script>`, wants("Dogs?", "On a lead.", "Cats?", "In a basket.")),
		"shadow roots and frames": expanding(`<div><template shadowrootmode=open><details><summary>Declared</summary>First</details></template></div><div id=host></div>
			<iframe srcdoc="<details><summary>Framed</summary>Third</details>"></iframe><script>const root = host.attachShadow({mode: 'closed'});
			root.innerHTML = '<button aria-expanded=false>Closed</button><p hidden>Second'; root.firstChild.onclick = () => { root.lastChild.hidden = false }</script>`,
			wants("Declared", "First", "Closed", "Second", "Framed", "Third")),
		"panel that is fetched": expanding(`<button aria-expanded=false onclick="fetch('a.txt?ms=100').then((r) => r.text()).then((t) => out.append(t))">Open</button>
			<div id=out></div><p>The end`, wants("Open", "Fetched.", "The end")),
		"read more, and load more": expanding(`<p>Starts <span id=rest hidden>and goes on</span> <a href=# onclick="rest.hidden=0;this.remove()">Read more</a></p>
			<ul id=list><li>Item 1</ul><button onclick="list.insertAdjacentHTML('beforeend', '<li>Item ' + (list.children.length + 1));
			if (list.children.length == 3) this.remove()">Load more</button>`, wants("Starts", "and goes on", "Item 1", "Item 2", "Item 3")),
		"not by a control that nobody sees": expanding(`{FILL}<button aria-expanded=false style="all:unset;color:#fff" onclick="a.hidden=0">Open</button><p id=a hidden>Orphan</p>
			<details style="position:absolute;left:-999px"><summary>Open</summary><p style="position:fixed;left:0;top:300px">Orphan</details>
			<details><summary onclick="return false">Stuck</summary>Orphan</details>`, expectation{avoid: []string{"Orphan"}}),
	})
}

func TestExpandOnlyReads(t *testing.T) {
	s := serve(t, files{"/w.js": `onmessage = () => fetch('/never', {method: 'PUT'})`, "/": `<!doctype html><script>const worker = new Worker('w.js')</script>
		<form action=/never><button aria-expanded=false>Form</button></form><form id=f action=/never target=frame></form><iframe name=frame></iframe>
		<p><a aria-expanded=false href=/never>Link</a>
		<p><button aria-expanded=false onclick="location = '/never'">Leave</button>
		<p><button aria-expanded=false onclick="location = 'about:blank'">Blank</button>
		<p><button aria-expanded=false onclick="history.back()">Back</button>
		<p><button aria-expanded=false onclick="f.submit(); worker.postMessage(0); navigator.sendBeacon('/never'); fetch('/never', {method: 'POST', keepalive: true})">Send</button>
		<p><button onclick="fetch('/never')">Delete account</button></p><p hidden>Deleted</p>
		<details><summary>Last</summary>Opened</details>`})
	doc := read(t, browser.Request{URL: s.URL + "/", Expand: true})
	wants("Form", "Last", "Opened").check(t, doc)
	if sent := s.log(func(r *http.Request) bool { return r.URL.Path == "/never" }); len(sent) > 0 || doc.URL != s.URL+"/" {
		t.Errorf("sent %v and ended at %s", sent, doc.URL)
	}
}

func TestExpandSendsNothingOnAWebSocket(t *testing.T) {
	t.Parallel()
	const connect = `const socket = new WebSocket(location.origin.replace('http', 'ws') + '/socket');`
	s := newSite(t, files{
		"/w.js": connect + `socket.onopen = () => socket.send('worker'); socket.onmessage = (e) => postMessage(e.data); onmessage = () => socket.send('never')`,
		"/": `<!doctype html><p id=out></p><iframe id=blank></iframe><script>const worker = new Worker('w.js');` + connect + `
			socket.onopen = () => socket.send('page'); const heard = []; socket.onmessage = worker.onmessage = (e) => { heard.push(e.data); out.innerText = heard.sort() };
			(async () => { while (heard.length < 2) await fetch('/w.js?ms=50&' + Math.random()) })()</script>
			<button aria-expanded=false onclick="worker.postMessage(0); blank.contentWindow.WebSocket.prototype.send.call(socket, 'never');
			fetch('/w.js?ms=300').then(() => { late.hidden = false })">Open</button><p id=late hidden>Opened`,
	})
	var never atomic.Bool
	s.mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		for err == nil {
			var message []byte
			if _, message, err = socket.Read(r.Context()); err == nil {
				never.CompareAndSwap(false, string(message) == "never")
				err = socket.Write(r.Context(), websocket.MessageText, message)
			}
		}
	})
	s.StartTLS()
	b := start(t, browser.Config{}, egress.Config{AllowPrivate: []string{testbrowser.Loopback}, CAFile: authorityOf(t, s)})
	doc, err := b.Read(t.Context(), browser.Request{URL: s.URL, Expand: true})
	if err != nil {
		t.Fatal(err)
	}
	if text := doc.Root.SeenText(); !strings.Contains(text, "page,worker") || !strings.Contains(text, "Opened") || never.Load() {
		t.Errorf("a message left: %t; the page says %q", never.Load(), text)
	}
}
