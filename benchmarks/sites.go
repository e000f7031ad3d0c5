package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
)

// sites are real sites with their own style sheets and scripts, by the Debian package that holds each.
var sites = []struct{ pkg, folder string }{
	{"python3-doc", "/usr/share/doc/python3/html"},
	{"postgresql-doc-15", "/usr/share/doc/postgresql-doc-15/html"},
	{"mkdocs-doc", "/usr/share/doc/mkdocs/html"},
	{"cargo-doc", "/usr/share/doc/cargo/doc"},
}

// percentiles pick small, middling and large pages of each site.
var percentiles = []int{30, 80, 99}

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

// web serves the sites on every loopback address.
type web struct {
	port    int
	samples []sample
	hosts   atomic.Uint32
}

func serveSites() (*web, error) {
	listener, err := net.Listen("tcp", ":0") // the namespace has only loopback
	if err != nil {
		return nil, err
	}
	w := &web{port: listener.Addr().(*net.TCPAddr).Port}
	mux := http.NewServeMux()
	mux.HandleFunc(leaksPath, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, leaksPage()) })
	for _, site := range sites {
		files := os.DirFS(site.folder)
		samples, err := pickSamples(site.pkg, files)
		if err != nil {
			return nil, fmt.Errorf("install %s: %w", site.pkg, err)
		}
		w.samples = append(w.samples, samples...)
		mux.HandleFunc("/"+site.pkg+"/{file...}", func(w http.ResponseWriter, r *http.Request) {
			body, err := fs.ReadFile(files, r.PathValue("file"))
			if err != nil {
				http.NotFound(w, r)
				return
			}
			w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.URL.Path)))
			_, _ = w.Write(body)
		})
	}
	go func() { check(http.Serve(listener, mux)) }()
	return w, nil
}

func pickSamples(site string, files fs.FS) ([]sample, error) {
	var pages []page
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".html" || strings.Contains(name, "genindex") {
			return err
		}
		html, err := fs.ReadFile(files, name)
		if !strings.Contains(string(html), `http-equiv="refresh"`) {
			pages = append(pages, page{"/" + site + "/" + name, string(html)})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(pages, func(a, b page) int { return cmp.Compare(len(a.html), len(b.html)) })
	var picked []sample
	for _, percentile := range percentiles {
		var s sample
		copy(s.pages[:], pages[max(0, len(pages)*percentile/100-rounds):])
		s.name = fmt.Sprintf("%s, %d kB", site, len(s.typical().html)/1000)
		picked = append(picked, s)
	}
	return picked, nil
}

// url returns a page's address on a host that no reader has seen, so that no cache helps.
func (w *web) url(path string) string {
	n := w.hosts.Add(1)
	return fmt.Sprintf("http://127.1.%d.%d:%d%s", n/250, n%250+1, w.port, path)
}
