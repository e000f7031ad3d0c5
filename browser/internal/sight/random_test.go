package sight

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The parts that random pages are made of. A # stands for a random colour.
var (
	randomColors = []string{"#000", "#fff", "#fff", "#246", "#fafafa", "#c00", "#888", "transparent", "#0008", "#fff8", "currentcolor"}
	randomStyles = []string{
		"color:#", "color:#", "color:#", "background:#", "background:#", "background:#", "-webkit-text-fill-color:#",
		"background:linear-gradient(#,#)", "background:linear-gradient(#,#) text", "text-shadow:0 0 0 #", "text-shadow:1px 1px 2px #",
		"box-shadow:inset 0 0 0 60px #", "box-shadow:0 0 0 30px #", "outline:25px solid #;outline-offset:-24px", "border:3px solid #",
		"opacity:0", "opacity:.02", "opacity:.3", "opacity:.8", "visibility:hidden", "visibility:visible", "content-visibility:hidden",
		"content-visibility:auto", "display:none", "display:contents", "display:inline", "display:inline-block", "display:block",
		"display:flex", "display:grid", "display:table", "display:table-cell", "float:left", "float:right",
		"font-size:0", "font-size:2px", "font-size:12px", "font-size:16px", "font-size:24px", "font-size:.1em", "font-size:1.2em",
		"line-height:0", "line-height:3", "letter-spacing:2px", "text-indent:-4000px", "text-indent:20px", "text-align:right",
		"direction:rtl", "writing-mode:vertical-lr", "vertical-align:super", "text-decoration:underline",
		"position:relative", "position:relative;z-index:-1", "position:relative;z-index:2", "position:relative;left:-4000px",
		"position:relative;top:12px", "position:absolute", "position:absolute;left:-4000px", "position:fixed;top:-200px", "position:sticky;top:0",
		"margin-left:-4000px", "margin-left:30px", "margin-top:-10px", "padding:8px", "padding-top:40px", "border-radius:20px",
		"height:0", "width:0", "height:30px", "overflow:hidden", "overflow:hidden", "overflow:clip", "overflow:auto", "overflow:hidden;height:0",
		"overflow:auto;height:30px", "contain:paint", "contain:strict", "clip:rect(0,0,0,0)", "clip-path:inset(50%)", "clip-path:inset(0)",
		"transform:scale(0)", "transform:scale(.1)", "scale:1.1", "rotate:2deg", "rotate:180deg", "translate:10px 5px", "translate:-300vw",
		"transform:rotateX(90deg)", "zoom:1.3", "filter:invert(1)", "filter:opacity(0)", "filter:sepia(1)", "filter:blur(9px)",
		"mix-blend-mode:difference", "mix-blend-mode:screen", "mask-image:linear-gradient(#,#)", "isolation:isolate", "will-change:transform",
		"backdrop-filter:invert(1)", "backdrop-filter:blur(4px);background:#", "order:1", "order:-1", "border-radius:50%", "border-radius:200px 0 0",
	}
	randomCovers = []string{"", "", "z-index:-1", "z-index:1", "z-index:3", "opacity:.1", "visibility:hidden", "left:150px"}
	randomTags   = []string{"div", "div", "div", "span", "span", "section", "b", "button", "label"}
)

const wordsPerPage = 5

// randomPage is a page with a few words, each in a cell of its own under random styles.
type randomPage struct {
	html  string
	words []string
}

type pageMaker struct {
	*rand.Rand
	sheet strings.Builder
	rules int
}

func newRandomPage(seed uint64) randomPage {
	m := &pageMaker{Rand: rand.New(rand.NewPCG(seed, 0))}
	var p randomPage
	var body strings.Builder
	if m.IntN(6) == 0 {
		fmt.Fprintf(&body, `<nav style="position:fixed;inset:0 0 auto;height:120px;%s"></nav>`, m.colored("z-index:2;background:#"))
		fmt.Fprintf(&body, `<hr style="margin:0 0 %dpx;border:0">`, m.IntN(2)*1500)
	}
	for i := range wordsPerPage {
		word := "mwmw" + lettersFor(26*i+i) + "w"
		p.words = append(p.words, word)
		fmt.Fprintf(&body, `<article style="height:150px;margin-left:%dpx;width:200px">%s</article>`, 20+250*i, m.wrap(word, 1+m.IntN(3)))
	}
	if m.IntN(5) == 0 {
		m.sheet.WriteString(m.colored("body{background:#;color:#}"))
	}
	p.html = "<!doctype html><style>body{font:16px monospace}button{font:inherit}" + m.sheet.String() + "</style>" + body.String()
	return p
}

func (m *pageMaker) pick(from []string) string { return from[m.IntN(len(from))] }

func (m *pageMaker) colored(css string) string {
	parts := strings.Split(css, "#")
	for i := range parts[:len(parts)-1] {
		parts[i] += m.pick(randomColors)
	}
	return strings.Join(parts, "")
}

// wrap puts some markup in elements with random styles, and now and then puts a box over or under it.
func (m *pageMaker) wrap(inner string, depth int) string {
	for range depth {
		var declarations []string
		for range m.IntN(4) {
			declarations = append(declarations, m.colored(m.pick(randomStyles)))
		}
		m.rules++
		class := fmt.Sprint("c", m.rules)
		if m.IntN(5) == 0 {
			declarations = append(declarations, "position:relative")
			cover := m.colored("position:absolute;inset:0;background:#;") + m.pick(randomCovers)
			switch m.IntN(3) {
			case 0:
				fmt.Fprintf(&m.sheet, `.%s::after{content:"";%s}`, class, cover)
			case 1:
				inner += `<i style="` + cover + `"></i>`
			default:
				inner = `<i style="` + cover + `"></i>` + inner
			}
		}
		style := strings.Join(declarations, ";")
		if m.IntN(2) == 0 {
			fmt.Fprintf(&m.sheet, "%s{%s}", m.pick([]string{"." + class, "article ." + class, "[class=" + class + "]"}), style)
			style = ""
		}
		tag := m.pick(randomTags)
		if tag == "button" && strings.Contains(inner, "<button") {
			tag = "div"
		}
		inner = fmt.Sprintf(`<%s class=%s style="%s">%s</%[1]s>`, tag, class, style, inner)
	}
	return inner
}
