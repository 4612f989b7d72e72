// Package dashboard holds PocketBase's dashboard and its own routes to Deskhand's rules.
package dashboard

import (
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/hook"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// open lists the routes of PocketBase that stay open. Any other, a new one after an upgrade too, is refused.
var open = []string{
	"GET /api/health",
	"GET /_/{path...}",
	"GET /_/extensions.js",
	"GET /api/collections/{collection}/auth-methods",
	"POST /api/collections/{collection}/auth-with-password",
	"POST /api/collections/{collection}/auth-refresh",
	"GET /api/collections",
	"GET /api/collections/{collection}",
	"GET /api/collections/meta/scaffolds",
	"GET /api/collections/meta/oauth2-providers",
	"GET /api/collections/{collection}/records",
	"GET /api/collections/{collection}/records/{id}",
	"POST /api/collections/{collection}/records",
	"PATCH /api/collections/{collection}/records/{id}",
	"DELETE /api/collections/{collection}/records/{id}",
	"GET /api/settings",
	"PATCH /api/settings",
}

// instead names the supported way, by a part of the refused route.
var instead = [][2]string{
	{"/api/sql", "Use Deskhand's API; /api/openapi.json describes it."},
	{"/api/backups", "Stop Deskhand and copy its home folder, which also holds the keys."},
	{"/api/settings/test/email", mailIsOurs},
	{"/api/logs", "The request log is off. See the audit log under Admin."},
	{"/api/realtime", "Use GET /api/events."},
	{"/impersonate", "Everyone signs in as themselves."},
	{"password-reset", passwordIsTheirs},
	{"/truncate", "Delete records one by one, so that each is checked and audited."},
	{"/api/collections/meta", "The schema changes only with a new version of Deskhand."},
	{"/api/collections/{collection}/", "Members sign in with their password."},
	{"/api/collections", "The schema changes only with a new version of Deskhand."},
	{"", "Use Deskhand's API; /api/openapi.json describes it."},
}

const (
	mailIsOurs       = "Set the mail server up in Deskhand, under Admin, Mail."
	passwordIsTheirs = "Members change their own password in their profile, or by a reset link from Admin, People."
)

// The pace of each member's requests to PocketBase's routes.
const (
	requestBurst = 1000
	requestEvery = 10 * time.Millisecond
)

// policy replaces the dashboard's own, which allows map tiles and other ports of this machine.
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'"

// Guard closes what PocketBase opens by default.
type Guard struct {
	Base      config.Base
	Directory *people.Directory
	// Extension holds main.js, which fits the dashboard's pages to these rules.
	Extension fs.FS
	// Absent names the collections that are of no use here, as those of work are at a hub.
	Absent []string
	// Ours reports whether a route's pattern is one of Deskhand's.
	Ours func(pattern string) bool

	requests *api.Limiter
}

// Register binds the guard to the app.
func Register(g Guard) {
	app := g.Base.DB.App()
	g.requests = api.NewLimiter(requestEvery, requestBurst)
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.InstallerFunc = nil
		e.UIExtensions = append(e.UIExtensions, core.UIExtension{Name: "deskhand", FS: g.Extension})
		e.Router.Unbind(apis.DefaultCorsMiddlewareId, apis.DefaultActivityLoggerMiddlewareId)
		e.Router.Bind(&hook.Handler[*core.RequestEvent]{Func: g.route, Priority: apis.DefaultLoadAuthTokenMiddlewarePriority + 1})
		return e.Next()
	})
	app.OnCollectionsListRequest().BindFunc(g.listOurs)
	app.OnRecordEnrich().BindFunc(keepHidden)
	app.OnRecordCreateRequest().BindFunc(g.edit)
	app.OnRecordUpdateRequest().BindFunc(g.edit)
	app.OnRecordDeleteRequest().BindFunc(g.edit)
	app.OnSettingsUpdateRequest().BindFunc(g.settings)
	app.OnMailerSend().BindFunc(func(*core.MailerEvent) error { return fault.Conflict("PocketBase sends no mail. %s", mailIsOurs) })
}

func (g Guard) route(e *core.RequestEvent) error {
	member := g.Directory.SignedIn(e.Auth)
	if member == nil {
		e.Auth = nil
	}
	pattern := e.Request.Pattern
	if strings.HasPrefix(pattern, "GET /_/") {
		e.Response.Header().Set("Content-Security-Policy", policy)
	}
	if pattern == "GET /_/extensions.js" {
		e.Response.Header().Set("Cache-Control", "no-cache") // its name stays the same from one version to the next
	}
	if strings.Contains(pattern, "/api/collections/{collection}/records") {
		if err := g.admitToRecords(e); err != nil {
			return err
		}
	}
	// The bare "/" is the router's answer for a route that does not exist.
	if pattern == "/" || g.Ours(pattern) {
		return e.Next()
	}
	if !slices.Contains(open, pattern) {
		way := instead[slices.IndexFunc(instead, func(pair [2]string) bool { return strings.Contains(pattern, pair[0]) })]
		return fault.Forbidden("Deskhand keeps this part of PocketBase closed. %s", way[1])
	}
	if member != nil && !g.requests.Allow(member.ID) {
		e.Response.Header().Set("Retry-After", "1")
		return fault.New(http.StatusTooManyRequests, "Too many requests. Wait a second and try again.")
	}
	return e.Next()
}
