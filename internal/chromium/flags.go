package chromium

import (
	"fmt"
	"slices"
	"strings"

	"picket/internal/page"
)

// confinement leaves no traffic outside a context's proxy. The browser-wide
// proxy cannot be resolved, so whatever belongs to no context fails.
var confinement = []string{
	"--site-per-process",
	"--proxy-server=http://proxy.invalid:1",
	"--proxy-bypass-list=<-loopback>",
	"--disable-quic",
	// The headless shell obeys the first, a full browser the second.
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--deny-permission-prompts",
}

// quiet turns off whatever a desktop browser does beside showing pages.
var quiet = []string{
	"--headless",
	"--no-first-run",
	"--no-default-browser-check",
	"--no-startup-window",
	"--no-pings",
	"--mute-audio",
	"--autoplay-policy=user-gesture-required",
	"--disable-background-networking",
	"--disable-breakpad",
	"--disable-component-update",
	"--disable-default-apps",
	"--disable-extensions",
	"--disable-sync",
	"--password-store=basic",
	"--use-mock-keychain",
}

// steady draws the same pixels everywhere and never slows a tab for being unwatched.
var steady = []string{
	"--disable-gpu",
	"--hide-scrollbars",
	// With no mouse, a page would show its design for touch screens.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	"--disable-blink-features=AutomationControlled", // navigator.webdriver
	"--force-color-profile=srgb",
	"--disable-smooth-scrolling",
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",
}

var disabledFeatures = []string{
	"BackForwardCache", "HttpsUpgrades", "MediaRouter", "OptimizationHints", "PaintHolding", "Prerender2", "Translate",
	"WebRtcHideLocalIpsWithMdns", // announces itself on the local network
	// A tab's first page keeps the frame and the process that were prepared for it.
	"RenderDocument", "SpareRendererForSitePerProcess",
}

var scriptFlags = []string{
	"--max-old-space-size=512", // MiB of heap for each process
	"--min-semi-space-size=16", // most reads end before the first collection
	// Most of a page's code is done before optimising it would pay.
	"--invocation-count-for-maglev=5000",
	"--invocation-count-for-turbofan=30000",
	// Otherwise, freezing a page has every function that ran parsed again.
	"--no-enable-lazy-source-positions",
	// With this shortcut of the garbage collector, Chromium 156 crashes in a tab that has been through several pages.
	"--no-reclaim-unmodified-wrappers",
}

func (o Options) flags(profile string) []string {
	proxyHost := "127.0.0.1"
	if o.ProxyHost.IsValid() {
		proxyHost = o.ProxyHost.String()
	}
	flags := slices.Concat(confinement, quiet, steady, []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + profile,
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + proxyHost,
		"--disable-features=" + strings.Join(disabledFeatures, ","),
		"--js-flags=" + strings.Join(scriptFlags, " "),
		fmt.Sprintf("--window-size=%d,%d", page.WindowWidth, page.WindowHeight),
	}, o.Flags)
	if o.Window {
		flags = append(windowFlags(profile), o.Flags...)
	}
	if o.NoSandbox {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}
