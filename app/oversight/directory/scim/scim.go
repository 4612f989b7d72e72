// Package scim is a SCIM 2.0 service (RFC 7643 and 7644), through which an identity provider keeps members and teams.
package scim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	protocol "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"
	"github.com/elimity-com/scim/optional"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/oversight/directory/roster"
)

const (
	root         = "/scim/v2"
	route        = root + "/{path...}"
	maxBodyBytes = 8 << 20
	maxResults   = 1000
)

var (
	methods   = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	discovery = []string{"ServiceProviderConfig", "ResourceTypes", "Schemas"}

	provider = protocol.ServiceProviderConfig{
		MaxResults: maxResults, SupportFiltering: true, SupportPatch: true, DocumentationURI: rfc("7644"),
		AuthenticationSchemes: []protocol.AuthenticationScheme{{
			Type: protocol.AuthenticationTypeOauthBearerToken, Name: "Bearer token", Primary: true,
			Description: "Made by an admin, under Admin, Directory", SpecURI: rfc("6750"), DocumentationURI: rfc("6750"),
		}},
	}
)

// rfc fills addresses that the library would otherwise send empty, which strict clients refuse.
func rfc(number string) optional.String { return optional.NewString("urn:ietf:rfc:" + number) }

type feature struct{ *roster.Roster }

// Serves reports whether a router pattern is one of the service's.
func Serves(pattern string) bool { return strings.HasSuffix(pattern, " "+route) }

// Register adds the service, and the routes of its token.
func Register(shared *roster.Roster) {
	f := feature{shared}
	f.Add(people.SCIM, roster.Source{Group: mappedGroup, Refresh: f.regrantAll})
	f.registerToken()
	f.Base.DB.App().OnServe().BindFunc(func(e *core.ServeEvent) error {
		for _, method := range methods {
			e.Router.Route(method, route, f.serve).Unbind(apis.DefaultBodyLimitMiddlewareId)
		}
		return e.Next()
	})
}

func (f feature) serve(e *core.RequestEvent) error {
	e.Response.Header().Set("Cache-Control", "no-store")
	err := f.answer(e.Response, e.Request)
	if err == nil {
		return nil
	}
	refusal := public(err)
	e.Response.Header().Set("Content-Type", "application/scim+json")
	e.Response.WriteHeader(refusal.Status)
	return json.NewEncoder(e.Response).Encode(refusal)
}

// answer hands the library a request in the standard's own form, or refuses it.
func (f feature) answer(w http.ResponseWriter, original *http.Request) error {
	if err := f.authenticate(original); err != nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return err
	}
	r := original.Clone(original.Context())
	r.URL.Path = "/" + strings.TrimSuffix(original.PathValue("path"), "/")
	endpoint, _, _ := strings.Cut(r.URL.Path[1:], "/")
	if slices.Contains(discovery, endpoint) && r.Method != http.MethodGet {
		w.Header().Set("Allow", http.MethodGet)
		return fault.New(http.StatusMethodNotAllowed, "%s can only be read.", endpoint)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.TooLarge("body", "can be at most %d MB", maxBodyBytes>>20)
	} else if err != nil {
		return scimerrors.ScimErrorInvalidSyntax
	}
	if body, err = standardise(r, endpoint, bytes.TrimPrefix(body, []byte("\uFEFF"))); err != nil {
		return err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	// Answers hold addresses, which follow from the request, so each request gets a server: it is only a few structs.
	base := baseURL(r)
	all := everything{{f, users, base}, {f, groups, base}}
	types := []protocol.ResourceType{all[0].resourceType(), all[1].resourceType()}
	server, err := protocol.NewServer(&protocol.ServerArgs{ServiceProviderConfig: &provider, ResourceTypes: types}, protocol.WithBaseURL(base), protocol.WithRootQueryHandler(all))
	if err == nil {
		server.ServeHTTP(w, r)
	}
	return err
}

func (h handler) resourceType() protocol.ResourceType {
	t := protocol.ResourceType{
		ID: optional.NewString(h.name), Name: h.name, Description: h.schema.Description, Endpoint: "/" + h.name + "s", Schema: h.schema, Handler: h,
	}
	for _, extension := range h.extensions {
		t.SchemaExtensions = append(t.SchemaExtensions, protocol.SchemaExtension{Schema: extension})
	}
	return t
}

func baseURL(r *http.Request) string {
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host + root
	}
	return "http://" + r.Host + root
}

// public puts an error in the protocol's shape, and hides one that is not meant for the caller.
func public(err error) scimerrors.ScimError {
	if refusal, ok := errors.AsType[scimerrors.ScimError](err); ok {
		return refusal
	}
	refusal := fault.Public(err)
	if refusal == nil {
		slog.Error("a SCIM request failed", "cause", err)
	}
	refusal = cmp.Or(refusal, fault.Public(fault.ErrHidden))
	return scimerrors.ScimError{Status: refusal.Status, Detail: refusal.Error()}
}

// explain gives one of the protocol's errors its cause.
func explain(refusal scimerrors.ScimError, format string, args ...any) error {
	refusal.Detail = fmt.Sprintf(format, args...)
	return refusal
}
