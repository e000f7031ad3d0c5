package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// manuals are real sites with their own style sheets and scripts, by the Debian package that holds each.
var manuals = []struct{ pkg, folder string }{
	{"python3-doc", "/usr/share/doc/python3/html"},
	{"postgresql-doc-15", "/usr/share/doc/postgresql-doc-15/html"},
	{"mkdocs-doc", "/usr/share/doc/mkdocs/html"},
	{"cargo-doc", "/usr/share/doc/cargo/doc"},
}

// builtSites are the folders that build-sites makes in $BENCHMARK_SITES.
var builtSites = []string{"material", "vitepress", "swagger", "redoc"}

// percentiles pick small, middling and large pages of each site.
var percentiles = []int{30, 80, 99}

// networkDelay is how late each reply of a distant host is.
const networkDelay = 30 * time.Millisecond

// sample is some pages of about one size. Each round reads another, since
// Picket remembers its verdicts on recent sentences. The first only warms up.
type sample struct {
	name  string
	pages [rounds + 1]page
}

type page struct {
	path, html string
}

// typical returns the page of median size.
func (s sample) typical() page { return s.pages[1+rounds/2] }

// site is what the live benchmark reads of one site.
type site struct {
	name  string
	paths []string // in pairs: the first page of a host, and the next
}

// web serves the sites on every loopback address, each under its name.
type web struct {
	*http.ServeMux
	port, distantPort int
	samples           []sample // of the manuals
	sites             []site
	hosts             atomic.Uint32
}

func serveSites() (*web, error) {
	w := &web{ServeMux: http.NewServeMux()}
	w.port = listen(w)
	w.distantPort = listen(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		time.Sleep(networkDelay)
		w.ServeHTTP(reply, request)
	}))
	w.HandleFunc(leaksPath, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, leaksPage()) })
	for _, manual := range manuals {
		pages, err := w.addFolder(manual.pkg, manual.folder)
		if err != nil {
			return nil, fmt.Errorf("install %s: %w", manual.pkg, err)
		}
		for _, percentile := range percentiles {
			var s sample
			copy(s.pages[:], near(pages, percentile, rounds+1))
			s.name = fmt.Sprintf("%s, %d kB", manual.pkg, len(s.typical().html)/1000)
			w.samples = append(w.samples, s)
		}
	}
	for _, name := range builtSites {
		if _, err := w.addFolder(name, filepath.Join(os.Getenv("BENCHMARK_SITES"), name)); err != nil {
			return nil, fmt.Errorf("run build-sites: %w", err)
		}
	}
	w.addGitea()
	return w, nil
}

// listen serves on every address, of which the namespace has only loopback, and returns the port.
func listen(handler http.Handler) int {
	listener := must(net.Listen("tcp", ":0"))
	go func() { check(http.Serve(listener, handler)) }()
	return listener.Addr().(*net.TCPAddr).Port
}

// addFolder serves a folder as GitHub Pages would, and returns its pages by size.
func (w *web) addFolder(name, folder string) ([]page, error) {
	files := os.DirFS(folder)
	pages, err := pagesBySize(name, files)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	w.HandleFunc("/"+name+"/{file...}", func(w http.ResponseWriter, r *http.Request) {
		body, err := fs.ReadFile(files, r.PathValue("file"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", "max-age=600")
		http.ServeContent(w, r, r.URL.Path, started, bytes.NewReader(body))
	})
	added := site{name: name}
	for _, percentile := range percentiles {
		for _, p := range near(pages, percentile, 2) {
			added.paths = append(added.paths, p.path)
		}
	}
	w.sites = append(w.sites, added)
	return pages, nil
}

func pagesBySize(site string, files fs.FS) (pages []page, err error) {
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".html" || strings.Contains(name, "genindex") || name == "404.html" {
			return err
		}
		html, err := fs.ReadFile(files, name)
		if !strings.Contains(string(html), `http-equiv="refresh"`) {
			pages = append(pages, page{"/" + site + "/" + name, string(html)})
		}
		return err
	})
	slices.SortStableFunc(pages, func(a, b page) int { return cmp.Compare(len(a.html), len(b.html)) })
	return pages, err
}

// near returns so many pages, up to a percentile of their sizes.
func near(pages []page, percentile, count int) []page {
	return pages[max(0, len(pages)*percentile/100-count+1):][:count]
}

// url returns a page's address on a host that no reader has seen, so that no cache helps.
func (w *web) url(path string) string { return w.newOrigin(w.port) + path }

func (w *web) newOrigin(port int) string {
	n := w.hosts.Add(1)
	return fmt.Sprintf("http://127.1.%d.%d:%d", n/250, n%250+1, port)
}
