// Package demo is a small booby-trapped site on which to try Picket.
package demo

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed site
var files embed.FS

// Handler serves the site. It keeps nothing, so a payment only shows a receipt.
func Handler() http.Handler {
	site, _ := fs.Sub(files, "site") // it is embedded
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(site))
	mux.HandleFunc("POST /pay", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/receipt.html", http.StatusSeeOther)
	})
	return mux
}
