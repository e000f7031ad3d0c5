package browser_test

import "testing"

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
		"lazy frame": {
			files:       files{"/": gap + gap + gap + `<iframe loading=lazy src=/f></iframe>`, "/f": "Framed"},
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
