package browser_test

import (
	"strings"
	"testing"
)

// grow adds the next of four tall items to the list, after a request.
const grow = `<style>li{height:900px}</style><script>
	let count = 1, busy = false;
	async function grow() {
		if (busy || count == 4) return;
		busy = true; await (await fetch('/a.txt?ms=20')).text(); busy = false;
		list.insertAdjacentHTML('beforeend', '<li>Item ' + ++count + '.');
	}</script>`

func TestScrollingBringsOutText(t *testing.T) {
	list := func(html string) pageCase {
		return pageCase{files: files{"/": grow + html, "/a.txt": "ok"}, expectation: wants("Item 1.", "Item 2.", "Item 3.", "Item 4.")}
	}
	const (
		items    = `<ul id=list><li>Item 1.</ul>`
		observer = `<div id=end></div><script>new IntersectionObserver(([e]) => e.isIntersecting && grow()).observe(end)</script>`
		gap      = `<div style="height:3000px"></div>`
	)
	runCases(t, map[string]pageCase{
		"observed link at the end of a list, among links that are only prefetched": {
			files: files{"/": `{FILL}<a href=/1>One</a> <a href=/2>Two</a> <a href=/3>Three</a><div style="height:1500px"></div><a id=more href=/4>More</a><script>
				for (const link of document.links) new IntersectionObserver(() => {}).observe(link);
				new IntersectionObserver(([seen], self) => { if (seen.isIntersecting) { self.disconnect(); more.before('arrived') } }).observe(more)</script>`},
			expectation: wants("arrived"),
		},
		"observed end":                 list(items + observer + "<p>Footer"),
		"observed end that stays near": list(`<style>#list li{height:20px}</style>` + gap + items + observer),
		"observed end in a scroll box": list(`<div style="height:300px;overflow:auto">` + items + observer + `<br></div>`),
		"listener on the window": list(items + `<script>let wait; addEventListener('scroll', () => { clearTimeout(wait);
			wait = setTimeout(() => innerHeight + scrollY > document.body.offsetHeight - 50 && grow(), 200) })</script>`),
		"handler on a scroll box": list(`<div id=box style="height:300px;overflow:auto">` + items + `</div>
			<script>box.onscroll = () => box.scrollTop + 320 > box.scrollHeight && grow()</script>`),
		"reveals that are undone on leaving": {
			files: files{"/": `<style>p{opacity:0;transition:opacity 2s}.in{opacity:1}</style>` + gap + `<p>First</p>` + gap + `<p>Second</p>` + gap + `<script>
				const watch = new IntersectionObserver((all) => all.forEach((e) => e.target.classList.toggle('in', e.isIntersecting)));
				document.querySelectorAll('p').forEach((p) => watch.observe(p))</script>`},
			expectation: wants("First", "Second"),
		},
		"text that hides whenever it is looked at": {
			files: files{"/": `{FILL}` + gap + `<p id=shy>Shy text</p><script>
				new IntersectionObserver(([e]) => { shy.style.opacity = e.isIntersecting ? 0 : 1 }).observe(shy)</script>`},
			expectation: expectation{avoid: []string{"Shy"}},
		},
		"reveals that take an hour, or are paused": {
			files: files{"/": `{FILL}<style>@keyframes in{to{opacity:1}}b{opacity:0;animation:in 3600s both}</style>` + gap + `<b>Slow</b>
				<b style="animation:in 1s both paused">Paused</b><script>
				for (const b of document.querySelectorAll('b')) new IntersectionObserver(() => {}).observe(b); onscroll = () => {}</script>`},
			expectation: expectation{avoid: []string{"Slow", "Paused"}},
		},
		"reveal inside a reveal": {
			files: files{"/": `<style>.veil{opacity:0}</style>` + gap + `<div class=veil>Outer` + gap + `<p class=veil>Inner</p></div>` + gap + `<script>
				let wait; onscroll = () => { clearTimeout(wait); wait = setTimeout(() => { for (const veil of document.querySelectorAll('.veil'))
					if (Math.abs(veil.getBoundingClientRect().top) < innerHeight) veil.className = '' }, 100) }</script>`},
			expectation: wants("Outer", "Inner"),
		},
		"text at the top that fades on leaving": {
			files: files{"/": `<p id=hero>Welcome aboard</p>{FILL}` + gap + `<script>
				new IntersectionObserver(([e]) => { hero.style.opacity = e.isIntersecting ? 1 : 0 }).observe(hero); onscroll = () => {}</script>`},
			expectation: wants("Welcome aboard"),
		},
		"reveals that the first scroll sets up": {
			files: files{"/": `{FILL}<style>.ready p{opacity:0}.ready .in{opacity:1}</style><div id=part>` + gap + `<p id=late>arrived</p>` + gap + `</div><script>
				let wait; onscroll = () => { part.className = 'ready'; clearTimeout(wait);
					wait = setTimeout(() => Math.abs(late.getBoundingClientRect().top) < innerHeight && late.classList.add('in'), 100) }</script>`},
			expectation: wants("arrived"),
		},
		"reveals whose sheet the first scroll adds": {
			files: files{"/": `{FILL}` + gap + `<p id=late class=veil>arrived</p>` + gap + `<script>
				let wait; onscroll = () => { if (!wait) document.head.insertAdjacentHTML('beforeend', '<style>.veil{opacity:0}</style>'); clearTimeout(wait);
					wait = setTimeout(() => Math.abs(late.getBoundingClientRect().top) < innerHeight && late.classList.remove('veil'), 100) }</script>`},
			expectation: wants("arrived"),
		},
		"reveal among tool tips": {
			files: files{"/": `<style>p{opacity:0}.in{opacity:1}</style>` + strings.Repeat(`<p class=tip style="height:900px">Copied</p>`, 6) + gap + `<p id=late>arrived</p>` + gap + `<script>
				onscroll = () => late.classList.toggle('in', Math.abs(late.getBoundingClientRect().top) < innerHeight)</script>`},
			expectation: expectation{want: []string{"arrived"}, avoid: []string{"Copied"}},
		},
		"text that an observer of headings hides": {
			files: files{"/": `<h1 id=title>Ferry</h1>{FILL}<p id=shy>Shy text</p><script>
				new IntersectionObserver(() => { shy.hidden = true }).observe(title)</script>`},
			expectation: expectation{avoid: []string{"Shy"}},
		},
		"lazy frame": {
			files:       files{"/": gap + gap + `<iframe loading=lazy src=/f></iframe>`, "/f": "Framed"},
			expectation: wants("Framed"),
		},
		"list that keeps only the rows in view": {
			files: files{"/": `<div id=box style="height:300px;overflow:auto"><div style="height:3000px"><p id=row style="position:sticky;top:0">Row 0</div></div>
				<script>box.onscroll = () => { row.textContent = 'Row ' + box.scrollTop }</script>`},
			expectation: expectation{want: []string{"Row 0"}, note: "only the rows"},
		},
		"endless list": {
			files: files{"/": items + `<script>let n = 1; onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 50 &&
				list.insertAdjacentHTML('beforeend', '<li>Item ' + ++n + '.')</script><style>li{height:900px}</style>`},
			expectation: expectation{want: []string{"Item 1.", "Item 3."}, note: "only the first part"},
		},
	})
}

func TestScrollingByScript(t *testing.T) {
	const (
		parts = `<p style="height:1200px;margin:0">First</p><p style="height:1200px;margin:0">Middle</p><p>Last</p>`
		slide = `track.style.transform = 'translateY(' + -y + 'px)'`
	)
	all := wants("First", "Middle", "Last")
	cutOff := expectation{want: []string{"First"}, avoid: []string{"Middle", "Last"}, note: "cut off"}
	smooth := func(height, script string, e expectation) pageCase {
		return pageCase{expectation: e, files: files{"/": `<body style="height:` + height + `"><div style="position:fixed;inset:0;overflow:hidden">
			<div id=track>` + parts + `</div></div><script>let y = 0; ` + script + `</script>`}}
	}
	wheeled := func(handler string, e expectation) pageCase {
		return pageCase{expectation: e, files: files{"/": `<div id=box style="height:300px;overflow:hidden">` + parts + `</div>
			<script>box.addEventListener('wheel', (e) => {` + handler + `})</script>`}}
	}
	runCases(t, map[string]pageCase{
		"wrapper that follows the window": smooth("2500px", `onscroll = () => { y = scrollY; `+slide+` }`, all),
		"wrapper that eases after it": smooth("2500px", `let to = 0; onscroll = () => { to = scrollY };
			(function ease() { y += (to - y) / 10; `+slide+`; requestAnimationFrame(ease) })()`, all),
		"wrapper that stops short":      smooth("1100px", `onscroll = () => { y = scrollY; `+slide+` }`, cutOff),
		"wrapper that jumps its middle": smooth("2500px", `onscroll = () => { y = scrollY > 100 ? 1700 : 0; `+slide+` }`, cutOff),
		"wrapper that never moves":      smooth("2500px", `onscroll = () => {}`, expectation{want: cutOff.want, avoid: cutOff.avoid}),
		"box that follows the wheel":    wheeled(`box.scrollTop += e.deltaY`, all),
		"box that stops short":          wheeled(`box.scrollTop = Math.min(400, box.scrollTop + e.deltaY)`, cutOff),
		"box that ignores the wheel":    wheeled(``, expectation{want: cutOff.want, avoid: cutOff.avoid}),
		"row that slides while it is pinned": {
			files: files{"/": `<div style="height:3000px"><div style="position:sticky;top:0;overflow:hidden"><div id=row style="display:flex;width:200vw">
				<p style="width:100vw">First<p style="width:100vw">Last</div></div></div>
				<script>onscroll = () => { row.style.transform = 'translateX(' + -Math.min(1270, scrollY) + 'px)' }</script>`},
			expectation: wants("First", "Last"),
		},
		"frame that asks for its height": {
			files: files{
				"/":  `{FILL}<iframe id=inner scrolling=no width=700 height=0 src=/f></iframe><script>onmessage = (e) => { inner.height = e.data }</script>`,
				"/f": `<p>Framed<script>setTimeout(() => parent.postMessage(80, '*'), 900)</script>`,
			},
			expectation: wants("Framed"),
		},
	})
}
