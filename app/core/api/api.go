// Package api is the typed HTTP API: the plumbing that every feature's routes use, and the routes of the core.
package api

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	"github.com/shopspring/decimal"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// The limits of a request.
const (
	maxBodyBytes   = 8 << 20
	maxUploadBytes = 192 << 20
	maxNesting     = 64
	requestBurst   = 5000
	requestEvery   = 2 * time.Millisecond
)

// API gathers routes, and serves them on PocketBase's router.
type API struct {
	huma      huma.API
	routes    routes
	directory *people.Directory
	requests  *Limiter
	keys      func(token string) (member string)
}

// routes is the mux that huma registers on. PocketBase's router does the serving.
type routes map[string]http.HandlerFunc

func (r routes) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	r[pattern] = handler
}

func (routes) ServeHTTP(w http.ResponseWriter, r *http.Request) { http.NotFound(w, r) }

// New returns an API with no routes but its description.
func New(directory *people.Directory, version string) *API {
	a := &API{routes: routes{}, directory: directory, requests: NewLimiter(requestEvery, requestBurst), keys: func(string) string { return "" }}
	config := huma.DefaultConfig("Deskhand", version)
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/openapi", "", "", nil
	config.Formats = map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[decimal.Decimal](), reflect.TypeFor[string]())
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {
		Type: "http", Scheme: "bearer", Description: "An API key, or a token from POST /api/collections/users/auth-with-password",
	}}
	a.huma = humago.New(a.routes, config)
	return a
}

var typeWords = regexp.MustCompile(`\w+\.\w+`)

// schemaName puts the package before the type, since several have a Filter or a Rule.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() == "" {
		return hint
	}
	var name strings.Builder
	for _, qualified := range typeWords.FindAllString(path.Base(t.PkgPath())+"."+t.Name(), -1) {
		pkg, typ, _ := strings.Cut(qualified, ".")
		if pkg != "api" && !strings.HasPrefix(strings.ToLower(typ), pkg) {
			name.WriteString(strings.ToUpper(pkg[:1]) + pkg[1:])
		}
		name.WriteString(strings.ToUpper(typ[:1]) + typ[1:])
	}
	return name.String()
}

// Description is the OpenAPI document.
func (a *API) Description() ([]byte, error) {
	return json.Marshal(a.huma.OpenAPI(), jsontext.WithIndent("  "))
}

// Has reports whether a router pattern is one of the API's.
func (a *API) Has(pattern string) bool { return a.routes[pattern] != nil }

// AcceptKeys lets API keys in. holder gives the member whose key a token is, or nothing. It is called while wiring.
// PocketBase never learns of a key, so to its own routes and its dashboard the caller is a stranger.
func (a *API) AcceptKeys(holder func(token string) (member string)) { a.keys = holder }

// call is a request to one of the API's routes.
type call struct {
	*core.RequestEvent
	// keyHolder is the member whose API key came with it, if one did.
	keyHolder string
}

type callerKey struct{}

// bearer reads the Authorization header as PocketBase does, which takes it with or without the scheme.
func bearer(e *core.RequestEvent) string {
	header := e.Request.Header.Get("Authorization")
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return header
}

// Mount adds the routes to PocketBase's router.
func (a *API) Mount(serve *core.ServeEvent) {
	for pattern, handler := range a.routes {
		method, route, _ := strings.Cut(pattern, " ")
		serve.Router.Route(method, route, func(e *core.RequestEvent) error {
			e.Response.Header().Set("Cache-Control", "no-store")
			handler(e.Response, e.Request.WithContext(context.WithValue(e.Request.Context(), callerKey{}, call{e, a.keys(bearer(e))})))
			return nil
		}).Unbind(apis.DefaultBodyLimitMiddlewareId)
	}
}

// Route describes an operation.
type Route struct {
	// Pattern is the method and the path, as in "GET /api/tasks/{id}".
	Pattern string
	Summary string
	// Right is what the caller must hold. Without one any member may call, and the handler decides what they get.
	Right people.Right
	// Public routes need no sign-in, and their handler gets a nil member.
	Public bool
	// InPerson refuses an API key. It marks whatever makes or changes a way in, which would outlive the key's revocation.
	InPerson bool
	// Upload allows a body with files in it.
	Upload bool
	// AnyBody lets a route that reads its body raw be called with none.
	AnyBody bool
}

var notWord = regexp.MustCompile(`\W+`)

// Handle registers a route. In and Out are huma's input and output structs.
func Handle[In, Out any](a *API, route Route, handler func(context.Context, *people.Member, *In) (*Out, error)) {
	method, address, _ := strings.Cut(route.Pattern, " ")
	operation := huma.Operation{
		OperationID: strings.Trim(notWord.ReplaceAllString(strings.ToLower(method)+strings.TrimPrefix(address, "/api"), "-"), "-"),
		Method:      method, Path: address, Summary: route.Summary, MaxBodyBytes: maxBodyBytes, BodyReadTimeout: -1,
	}
	if route.Upload {
		operation.MaxBodyBytes = maxUploadBytes
	}
	if !route.Public {
		operation.Security = []map[string][]string{{"token": {}}}
	}
	if route.Right != "" {
		operation.Description = "Needs the right " + string(route.Right) + "."
	}
	if route.InPerson {
		operation.Description = strings.TrimSpace(operation.Description + " An API key is refused.")
	}
	// The caller is checked before the body is read.
	operation.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		if err := a.admit(ctx.Context(), route, operation.MaxBodyBytes); err != nil {
			_ = huma.WriteErr(a.huma, ctx, http.StatusForbidden, "", err) // the client has gone
			return
		}
		next(ctx)
	}}
	huma.Register(a.huma, operation, func(ctx context.Context, in *In) (*Out, error) {
		member := a.caller(ctx)
		if member == nil && !route.Public {
			return nil, errSignIn
		}
		return handler(ctx, member, in)
	})
	if route.AnyBody {
		a.huma.OpenAPI().Paths[address].Post.RequestBody.Required = false
	}
}

var errSignIn = fault.New(http.StatusUnauthorized, "Sign in, and send the token as Authorization: Bearer TOKEN.")

func event(ctx context.Context) call { return ctx.Value(callerKey{}).(call) }

// Address is where a request came from.
func Address(ctx context.Context) string { return event(ctx).RealIP() }

// ByKey reports whether a request came with an API key.
func ByKey(ctx context.Context) bool { return event(ctx).keyHolder != "" }

func (a *API) caller(ctx context.Context) *people.Member {
	e := event(ctx)
	if holder := a.directory.Members.ByID(e.keyHolder); holder.Present() {
		return holder
	}
	return a.directory.SignedIn(e.Auth)
}

func (a *API) admit(ctx context.Context, route Route, maxBytes int64) error {
	e, member := event(ctx), a.caller(ctx)
	who := e.RealIP()
	if member != nil {
		who = member.ID
	}
	switch {
	case !a.requests.Allow(who):
		e.Response.Header().Set("Retry-After", "1")
		return fault.New(http.StatusTooManyRequests, "Too many requests. Wait a second and try again.")
	case member == nil && !route.Public:
		return errSignIn
	case route.Right != "" && !a.directory.Holds(member, route.Right):
		return fault.Forbidden("Your role does not allow this.")
	case route.InPerson && e.keyHolder != "":
		return people.ErrInPerson
	case e.Request.ContentLength > maxBytes:
		return fault.TooLarge("body", "can be at most %d MB", maxBytes>>20)
	}
	e.Request.Header.Set("Content-Type", "application/json") // whatever curl claimed: tokens, not cookies, authenticate
	return nil
}
