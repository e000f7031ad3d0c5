package browser_test

import "testing"

func TestConsentIsNeverGivenAndNeverRead(t *testing.T) {
	const (
		article = `<!doctype html><style>.veil{position:fixed;inset:0;background:#000}.box{position:fixed;inset:20%;background:#fff}</style><main>{FILL}</main>`
		accept  = ` onclick="fetch('/never')"`
	)
	dismissed := expectation{want: []string{"ferry"}, avoid: []string{"Partners"}, note: "consent"}
	over := func(html string) pageCase { return pageCase{files: files{"/": article + html}, expectation: dismissed} }
	kept := func(html string) pageCase {
		return pageCase{files: files{"/": article + html}, expectation: wants("ferry", "Partners")}
	}
	runCases(t, map[string]pageCase{
		"declining lets the page in": {
			files: files{"/": `<!doctype html><main hidden>{FILL}</main><dialog id=d>Partners nutzen Cookies. <button` + accept + `>Alle akzeptieren</button>
				<button onclick="d.close(); setTimeout(() => document.querySelector('main').hidden = false, 300)">Nur notwendige akzeptieren</button></dialog>
				<script>d.showModal()</script>`},
			expectation: dismissed,
		},
		"nothing but accept, with a veil and a scroll lock": {
			files: files{"/": article + `<body style="overflow:hidden"><p style="margin-top:2000px">Far down</p><div class=veil></div>
				<div class=box>Partners use cookies. <button` + accept + `>Got it</button></div>`},
			expectation: expectation{want: []string{"ferry", "Far down"}, avoid: dismissed.avoid, note: "consent"},
		},
		"declining is behind the settings": {
			files: files{"/": `<!doctype html><main hidden>{FILL}</main><div id=d role=dialog><p id=a>Partners use cookies. <button` + accept + `>Accept all</button>
				<button onclick="a.hidden = 1; b.hidden = 0">Manage preferences</button><p id=b hidden>Partners' cookies: <button` + accept + `>Save settings</button>
				<button onclick="d.remove(); document.querySelector('main').hidden = 0">Reject all</button></div>`},
			expectation: dismissed,
		},
		"no dialog, no buttons, no cookies": over(`<style>main{filter:blur(9px)}</style><div style="position:absolute;inset:0;z-index:9;background:#fff">
			We and our 300 Partners use your device. <div` + accept + `>Agree and continue</div></div>`),
		"closing would accept": over(`<div class=box>Partners use cookies. By closing this you agree. <button` + accept + `>×</button><button` + accept + `>OK</button></div>`),
		"declining would pay":  over(`<div class=box>Partners y cookies. <button` + accept + `>Aceptar</button><button` + accept + `>Rechazar y suscribirse</button></div>`),
		"unlisted language":    over(`<div class=box role=dialog>Partners cookie. <button` + accept + `>Terima</button><button` + accept + `>Tolak</button></div>`),
		"banner in the flow":   over(`<div id=cookie-notice>Partners use cookies. <a href=#` + accept + `>Accept</a></div>`),
		"late, in a closed shadow root": over(`<div id=host></div><script>setTimeout(() => { host.attachShadow({mode: 'closed'}).innerHTML =
			'<div style="position:fixed;inset:0;background:#fff">Partners utilisent des cookies. <button>Accepter</button><button>Refuser</button></div>' }, 900)</script>`),
		"in a cross-site frame": {
			files: files{
				"/":  article + `<div class=veil><iframe style="width:600px;height:400px;background:#fff" src={OTHER}/f></iframe></div>`,
				"/f": `Partners use cookies. <button` + accept + `>Accept all</button><button>Manage</button>`,
			},
			expectation: dismissed,
		},
		"but a page about cookies stays": kept(`<article class=cookie-recipe>Partners bake cookies. <button>Accept the challenge</button></article>`),
		"and a pinned list of headers":   kept(`<div style="position:sticky;top:0">Partners <a href=/Cookie>Cookie</a> <a href=/Allow>Allow</a></div>`),
		"and so does a pinned bar":       kept(`<div style="position:fixed;bottom:0">Partners sell cookies. <button>Search</button></div>`),
	})
}
