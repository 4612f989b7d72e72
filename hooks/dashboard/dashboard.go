// Package dashboard holds PocketBase's dashboard and its own routes to Deskhand's rules.
package dashboard

import (
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/hook"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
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
	{"/api/logs", "The request log is off. See the audit log under Admin."},
	{"/api/realtime", "Use GET /api/events."},
	{"/impersonate", "Everyone signs in as themselves."},
	{"password-reset", "Members change their own password in their profile."},
	{"/api/collections/meta", "The schema changes only with a new version of Deskhand."},
	{"/api/collections/{collection}/", "Members sign in with their password."},
	{"/api/collections", "The schema changes only with a new version of Deskhand."},
	{"", "Use Deskhand's API; /api/openapi.json describes it."},
}

// policy replaces the dashboard's own, which allows map tiles and other ports of this machine.
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'"

// Guard closes what PocketBase opens by default.
type Guard struct {
	Base      config.Base
	Directory *people.Directory
	Egress    *egress.Guard
	// Ours reports whether a route's pattern is one of Deskhand's.
	Ours func(pattern string) bool
}

// Register binds the guard to the app.
func Register(g Guard) {
	app := g.Base.DB.App()
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.InstallerFunc = nil
		e.Router.Unbind(apis.DefaultCorsMiddlewareId, apis.DefaultActivityLoggerMiddlewareId)
		e.Router.Bind(&hook.Handler[*core.RequestEvent]{Func: g.route, Priority: apis.DefaultLoadAuthTokenMiddlewarePriority + 1})
		return e.Next()
	})
	app.OnRecordCreateRequest().BindFunc(g.edit)
	app.OnRecordUpdateRequest().BindFunc(g.edit)
	app.OnRecordDeleteRequest().BindFunc(g.edit)
	app.OnSettingsUpdateRequest().BindFunc(g.settings)
	app.OnMailerSend().BindFunc(g.mail)
}

func (g Guard) route(e *core.RequestEvent) error {
	if g.Directory.SignedIn(e.Auth) == nil {
		e.Auth = nil
	}
	pattern := e.Request.Pattern
	if strings.HasPrefix(pattern, "GET /_/") {
		e.Response.Header().Set("Content-Security-Policy", policy)
	}
	// The bare "/" is the router's answer for a route that does not exist.
	if pattern == "/" || g.Ours(pattern) || slices.Contains(open, pattern) {
		return e.Next()
	}
	way := instead[slices.IndexFunc(instead, func(pair [2]string) bool { return strings.Contains(pattern, pair[0]) })]
	return fault.Forbidden("Deskhand keeps this part of PocketBase closed. %s", way[1])
}

// edit makes a change in the dashboard the act of the admin behind it.
func (g Guard) edit(e *core.RecordRequestEvent) error {
	member := g.Directory.SignedIn(e.Auth)
	if e.Collection.System || !member.Administers() {
		return fault.Forbidden("Dashboard accounts follow the members. Change a member's role instead.")
	}
	config.SetActor(e.Record, member.ID)
	return e.Next()
}

func (g Guard) settings(e *core.SettingsUpdateRequestEvent) error {
	next := e.NewSettings
	if next.Logs.MaxDays != 0 || next.Batch.Enabled || next.Backups.Cron != "" || next.Backups.S3.Enabled || next.S3.Enabled {
		return fault.New(http.StatusBadRequest, "The request log, batches, S3 and plain backups stay off: each would carry content past Deskhand's rules.")
	}
	outer := e.App
	defer func() { e.App = outer }()
	return g.Base.DB.Transact(outer, func(tx *store.Tx) error {
		e.App = tx.App
		if err := g.Base.Log.Append(tx, audit.Entry{Actor: g.Directory.SignedIn(e.Auth).ID, Action: "settings.changed", Subject: "settings"}); err != nil {
			return err
		}
		return e.Next()
	})
}

// mail holds PocketBase's mailer to the allow-list, and keeps it from falling back on sendmail.
func (g Guard) mail(e *core.MailerEvent) error {
	smtp := e.App.Settings().SMTP
	if !smtp.Enabled {
		return fault.Conflict("No mail server is set up.")
	}
	if err := g.Egress.Permit(net.JoinHostPort(strings.ToLower(smtp.Host), strconv.Itoa(smtp.Port))); err != nil {
		return err
	}
	return e.Next()
}
