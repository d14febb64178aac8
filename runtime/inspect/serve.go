package inspect

import (
	"cmp"
	"embed"
	"net/http"
	"path"
)

//go:embed page
var page embed.FS

// types has the type of each kind of file in the page, which must not depend on the system's tables.
var types = map[string]string{".html": "text/html", ".css": "text/css", ".svg": "image/svg+xml", ".js": "text/javascript"}

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// ServeHTTP serves the page and its data. It goes by the query alone, so it can be mounted at any path.
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	query := r.URL.Query()
	switch {
	case !in.answersTo(r):
		http.Error(w, "the inspector does not answer to this host name: use localhost, or add the name to Inspector.Hosts", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the inspector is read-only", http.StatusMethodNotAllowed)
	case query.Has("state"):
		in.serveState(w, query)
	case query.Has("leave"):
		for _, f := range in.all() {
			f.dismiss(func(v *viewer) bool { return v.page == query.Get("page") })
		}
	default:
		serveFile(w, cmp.Or(query.Get("file"), "index.html"))
	}
}

func serveFile(w http.ResponseWriter, name string) {
	content, err := page.ReadFile("page/" + name)
	if err != nil {
		http.Error(w, "the inspector has no such file", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content) // it fails only if the page has gone
}
