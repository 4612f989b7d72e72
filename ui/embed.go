// Package ui embeds the built web UI, and serves it under a strict content policy.
package ui

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
)

//go:embed all:dist
var built embed.FS

// DashboardScript is what draws the charts of an HTML deliverable.
func DashboardScript() ([]byte, error) { return built.ReadFile("dist/dashboard.js") }

// PocketBaseExtension holds the main.js that PocketBase's dashboard loads.
func PocketBaseExtension() fs.FS { return apis.MustSubFS(built, "dist/pocketbase") }

// Pattern is the UI's route.
const Pattern = "GET /{path...}"

// Components set their own style attributes, so inline styles are allowed. Scripts and connections stay on our origin.
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// Mount serves the UI at every path that is not the API's.
func Mount(serve *core.ServeEvent) error {
	files, err := fs.Sub(built, "dist")
	if err != nil {
		return err
	}
	page, asset := apis.Static(files, true), apis.Static(files, false)
	serve.Router.GET("/{path...}", func(e *core.RequestEvent) error {
		header := e.Response.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Referrer-Policy", "no-referrer")
		switch path := e.Request.URL.Path; {
		case strings.HasPrefix(path, "/api/"):
			return e.NotFoundError("There is no such route. /api/openapi.json lists them.", nil)
		case strings.HasPrefix(path, "/assets/"):
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
			return asset(e)
		}
		header.Set("Cache-Control", "no-cache")
		return page(e)
	}).Bind(apis.Gzip())
	return nil
}
