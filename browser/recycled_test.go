package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"picket/browser"
	"picket/internal/page"
)

// rowsOf writes each row of the tables in a document as its cells' seen text.
func rowsOf(doc *page.Document) (rows []string) {
	for n := range doc.Root.All() {
		if n.Tag == "tr" {
			var cells []string
			for _, cell := range n.Children {
				cells = append(cells, cell.SeenText())
			}
			rows = append(rows, strings.Join(cells, "|"))
		}
	}
	return rows
}

// grid draws only the cells in view, and always the first column. LABELS gives a row and a cell their ARIA indexes.
const grid = `<style>#box div{position:absolute;height:40px}#box [role=row] div{width:150px;background:#fff}</style>
	<div role=grid id=box style="position:relative;height:200px;width:450px;overflow:auto"><div id=rows style="height:600px;width:900px"></div></div><script>
	function draw() {
		rows.innerHTML = '';
		for (let r = Math.floor(box.scrollTop / 40); r < 15 && r * 40 < box.scrollTop + 200; r++) {
			const row = rows.appendChild(document.createElement('div'));
			row.role = 'row'; row.style = 'width:900px;top:' + r * 40 + 'px';
			for (const c of [1, 2, 3, 4, 5, 0].filter((c) => !c || c * 150 > box.scrollLeft && c * 150 < box.scrollLeft + 600)) {
				const cell = row.appendChild(document.createElement('div'));
				cell.role = 'gridcell'; cell.style.left = (c * 150 || box.scrollLeft) + 'px';
				cell.innerHTML = 'r' + r + 'c' + c + (r == 12 ? '<span style="color:#fff">secret</span>' : '');
				LABELS
			}
		}
	}
	box.onscroll = () => requestAnimationFrame(draw); draw()</script>`

func TestAGridIsReadWhole(t *testing.T) {
	var want []string
	for r := range 15 {
		want = append(want, fmt.Sprintf("r%[1]dc0|r%[1]dc1|r%[1]dc2|r%[1]dc3|r%[1]dc4|r%[1]dc5", r))
	}
	for name, labels := range map[string]string{"by its indexes": "row.ariaRowIndex = r + 1; cell.ariaColIndex = c + 1", "by its layout": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			doc := read(t, browser.Request{URL: serve(t, files{"/": strings.Replace(grid, "LABELS", labels, 1)}).URL})
			if got := rowsOf(doc); fmt.Sprint(got) != fmt.Sprint(want) || len(doc.Notes) > 0 {
				t.Errorf("got %q with notes %q", got, doc.Notes)
			}
		})
	}
}

func TestPinnedColumnsAreJoinedToTheirRows(t *testing.T) {
	t.Parallel()
	doc := read(t, browser.Request{URL: serve(t, files{"/": `<style>[role=row]{display:flex}[role=cell]{width:90px}</style><div role=table style="display:flex">
		<div><div role=row><div role=cell>North</div></div><div role=row><div role=cell>South</div></div></div>
		<div><div role=row><div role=cell>3</div><div role=cell>4</div></div><div role=row><div role=cell>5</div><div role=cell>6</div></div></div></div>`}).URL})
	if got := fmt.Sprint(rowsOf(doc)); got != "[North|3|4 South|5|6]" {
		t.Errorf("got %s", got)
	}
}

func TestRowsWhoseTextsComeRoundAgainAreAllKept(t *testing.T) {
	for _, period := range []int{280, 365} {
		t.Run(fmt.Sprint(period), func(t *testing.T) {
			t.Parallel()
			doc := read(t, browser.Request{URL: serve(t, files{"/": `<div id=box style="height:300px;overflow:auto"><div id=list style="height:20000px;box-sizing:border-box"></div></div><script>
				(box.onscroll = () => { const fit = Math.ceil(box.clientHeight / 20), first = Math.min(1000 - fit, Math.floor(box.scrollTop / 20)); list.style.paddingTop = first * 20 + 'px';
					list.innerHTML = Array.from({length: fit}, (_, i) => '<div style="height:20px">Day ' + (first + i) % ` + fmt.Sprint(period) + ` + '.</div>').join('') })()</script>`}).URL})
			if got := strings.Count(doc.Root.SeenText(), "Day "); got != 1000 {
				t.Errorf("got %d rows with notes %q, want 1000", got, doc.Notes)
			}
		})
	}
}

func TestAListThatDrawsAScreenfulOnEachSideLosesNoRow(t *testing.T) {
	for _, rows := range []int{700, 1400} {
		t.Run(fmt.Sprint(rows), func(t *testing.T) {
			t.Parallel()
			doc := read(t, browser.Request{URL: serve(t, files{"/": `<div id=box style="height:300px;overflow:auto"><div id=list style="box-sizing:border-box"></div></div><script>
				const rows = ` + fmt.Sprint(rows) + `; list.style.height = rows * 20 + 'px';
				(box.onscroll = () => { debugger; const fit = Math.ceil(box.clientHeight / 20), at = Math.floor(box.scrollTop / 20), first = Math.max(0, at - fit); list.style.paddingTop = first * 20 + 'px';
					list.innerHTML = Array.from({length: Math.min(rows, at + 2 * fit) - first}, (_, i) => '<div style="height:20px">Item ' + (first + i) + '.</div>').join('') })()</script>`}).URL})
			if got := strings.Count(doc.Root.SeenText(), "Item "); got != rows {
				t.Errorf("got %d rows with notes %q, want %d", got, doc.Notes, rows)
			}
		})
	}
}

func TestListsAndEditorsAreReadWhole(t *testing.T) {
	var items []string
	for i := range 30 {
		items = append(items, fmt.Sprintf("Item %d.", i))
	}
	list := func(prefix, listen string) files {
		return files{"/": `<div id=box style="height:200px;overflow:auto"><div id=list style="height:600px;box-sizing:border-box"></div></div><script>
			const draw = () => { const first = Math.min(20, Math.floor(box.scrollTop / 20)); list.style.paddingTop = first * 20 + 'px';
				list.innerHTML = Array.from({length: 10}, (_, i) => '<div style="height:20px">` + prefix + `Item ' + (first + i) + '.</div>').join('') };
			draw(); ` + listen + `</script>`}
	}
	runCases(t, map[string]pageCase{
		"log whose lines all begin alike": {
			files:       list("2026-03-01 INFO harbour.scheduler.departures: ", "box.onscroll = draw"),
			expectation: wants(items...),
		},
		"list that the document listens to": {
			files:       list("", "document.addEventListener('scroll', draw, true)"),
			expectation: wants(items...),
		},
		"table that keeps only the columns in view": {
			files: files{"/": `<div id=box style="width:300px;overflow:auto"><div style="width:800px"><table id=grid style="position:relative;border-spacing:0"></table></div></div><script>
				(box.onscroll = () => { const first = Math.min(4, Math.floor(box.scrollLeft / 100)); grid.style.left = first * 100 + 'px';
					grid.innerHTML = [...'abc'].map((row) => '<tr>' + [0, 1, 2, 3].map((i) => '<td style="width:100px;padding:0">' + row + (first + i)).join('')).join('') })()</script>`},
			expectation: wants("a0", "a4", "a7", "b0", "c7"),
		},
		"list that reuses its elements": {
			files: files{"/": `<div id=box style="height:200px;overflow:auto"><div id=list style="position:relative;height:1200px"></div></div><script>
				list.innerHTML = '<div style="position:absolute;height:40px"><b>.</b></div>'.repeat(6);
				(box.onscroll = () => { const first = Math.min(24, Math.floor(box.scrollTop / 40));
					for (let i = first; i < first + 6; i++) { const row = list.children[i % 6]; row.style.top = i * 40 + 'px'; row.firstChild.firstChild.data = 'Item ' + i + '.' }
				})()</script>`},
			expectation: wants(items...),
		},
		"list that spaces its rows anew at each move": {
			files: files{"/": `<div id=box style="height:200px;overflow:auto"><div id=list style="height:900px;box-sizing:border-box"></div></div><script>
				(box.onscroll = () => { const first = Math.min(20, Math.floor(box.scrollTop / 30)); list.style.paddingTop = first * 30 + 'px';
					list.innerHTML = Array.from({length: 10}, (_, i) => '<div style="height:' + (i < 5 ? 22 : 38) + 'px">Item ' + (first + i) + '.</div>').join('') })()</script>`},
			expectation: wants(items...),
		},
		"long list that draws as many rows as fit": {
			files: files{"/": `<style>@container (min-height: 500px) { i { color: #000 !important } }</style>
				<div id=box style="height:100px;overflow:auto;container-type:size"><div id=list style="height:20000px;box-sizing:border-box"></div></div><script>
				let fit = 5;
				const draw = box.onscroll = () => { const first = Math.min(1000 - fit, Math.floor(box.scrollTop / 20)); list.style.paddingTop = first * 20 + 'px';
					list.innerHTML = Array.from({length: fit}, (_, i) => '<div style="height:20px">Item ' + (first + i) + '. <i style="color:#fff">secret</i></div>').join('') };
				new ResizeObserver(() => { fit = Math.ceil(box.clientHeight / 20); draw() }).observe(box); draw()</script>`},
			expectation: expectation{want: []string{"Item 0.", "Item 299.", "Item 300.", "Item 700.", "Item 999."}, avoid: []string{"secret"}},
		},
		"editor whose short lines are numbered": {
			files: files{"/": `<div id=box style="height:200px;overflow:auto"><div style="display:flex;height:2000px"><div id=gutter></div><div id=list></div></div></div><script>
				(box.onscroll = () => { const first = Math.min(90, Math.floor(box.scrollTop / 20));
					for (const part of [gutter, list]) { part.style.paddingTop = first * 20 + 'px';
						part.innerHTML = Array.from({length: 10}, (_, i) => '<div style="height:20px">' + (part == list ? 'x' + (first + i) + ';' : 100 + first + i) + '</div>').join('') }
				})()</script>`},
			expectation: wants("x0;", "x50;", "x99;"),
		},
		"list that the window scrolls": {
			files: files{"/": `<div id=list style="height:6000px;box-sizing:border-box"></div><script>
				(onscroll = () => { const first = Math.min(25, Math.floor(scrollY / 200)); list.style.paddingTop = first * 200 + 'px';
					list.innerHTML = [0, 1, 2, 3, 4].map((i) => '<div style="height:200px">Item ' + (first + i) + '.</div>').join('') })()</script>`},
			expectation: wants(items...),
		},
		"editor that follows the wheel both ways": {
			files: files{"/": `<div id=box style="position:relative;height:200px;width:300px;overflow:hidden;font:14px/20px monospace;white-space:pre"></div><script>
				let first = 0, left = 0;
				const line = (i) => i == 15 ? '  wide = [' + '1, '.repeat(15) + 'end]' : i % 4 ? '  step(' + i + ')' : '}';
				const draw = () => { box.innerHTML = Array.from({length: 10}, (_, i) =>
					'<div style="position:absolute;left:' + -left + 'px;top:' + i * 20 + 'px">' + line(first + i) + '</div>').reverse().join('') };
				box.onwheel = (e) => { first = Math.max(0, Math.min(12, first + Math.round(e.deltaY / 20))); left = Math.max(0, Math.min(250, left + e.deltaX)); draw() };
				draw()</script>`},
			expectation: wants("}\n  step(1)\n", "step(11)\n}\n  step(13)", "  wide = ["+strings.Repeat("1, ", 15)+"end]\n}", "step(21)"),
		},
	})
}
