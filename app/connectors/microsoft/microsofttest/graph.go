// Package microsofttest fakes Microsoft Graph from its reference. No live tenant was compared with it.
package microsofttest

import (
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"deskhand/app/connectors/apispec"
	"deskhand/app/connectors/booking/bookingtest"
	"deskhand/app/connectors/rest/resttest"
)

// The one app that the fake knows.
const (
	Tenant   = "tenant-1"
	ClientID = "client-1"
	Secret   = "s3cret~of/the+app"
)

// pageSize is small, whatever a request asks for, as Graph's may be.
const pageSize = 2

type object = map[string]any

// Graph serves sign-in at its root, and the API under /v1.0.
type Graph struct {
	resttest.Front
	resttest.Tokens
	bookingtest.Diary
	t    testing.TB
	spec *apispec.Spec
	mux  *http.ServeMux
}

// New returns a fake for the test to serve.
func New(t testing.TB) *Graph {
	g := &Graph{t: t, spec: apispec.Load(t, "msgraph/v1.0.csdl.xml"), mux: http.NewServeMux()}
	g.Service = g.mux
	g.mux.HandleFunc("POST /"+Tenant+"/oauth2/v2.0/token", g.signIn)
	g.addCalendar()
	return g
}

// Throttled is Graph's answer to too many requests.
func Throttled(retryAfter string) resttest.Mishap {
	return resttest.Answer(http.StatusTooManyRequests, retryAfter, `{"error":{"code":"ApplicationThrottled","message":"Application is over its MailboxConcurrency limit."}}`)
}

func (g *Graph) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<16)
	assert.Equal(g.t, "client_credentials", r.PostFormValue("grant_type"))
	assert.Equal(g.t, "http://"+r.Host+"/.default", r.PostFormValue("scope"))
	if secret := r.PostFormValue("client_secret"); r.PostFormValue("client_id") != ClientID || secret != Secret {
		resttest.Write(w, http.StatusUnauthorized, object{"error": "invalid_client", "error_description": "AADSTS7000215: Invalid client secret " + secret + "\r\nTrace ID: 1"})
		return
	}
	g.Grant(w, ClientID)
}

// handle adds a route that needs a token, and whose body is of a type or for an action.
func (g *Graph) handle(pattern, bodyType string, handler func(r *http.Request, body gjson.Result) (status int, answer any)) {
	g.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		g.Lock.Lock()
		defer g.Lock.Unlock()
		body, _ := io.ReadAll(r.Body) // a body that broke off fails the check
		status, answer := refuse(http.StatusUnauthorized, "InvalidAuthenticationToken")
		if bodyType != "" && !assert.NoError(g.t, g.spec.Value(bodyType, body), pattern) {
			status, answer = refuse(http.StatusBadRequest, "RequestBodyRead")
		} else if g.Subject(r) != "" {
			status, answer = handler(r, gjson.ParseBytes(body))
		}
		resttest.Write(w, status, answer)
	})
}

func refuse(status int, code string) (int, any) {
	return status, object{"error": object{"code": code, "message": http.StatusText(status)}}
}

// checked holds the fake's own answers to the description.
func (g *Graph) checked(typeName string, value object) object {
	data, err := json.Marshal(value)
	assert.NoError(g.t, err)
	assert.NoError(g.t, g.spec.Value(typeName, data))
	return value
}

func paged(r *http.Request, items []object) object {
	query := r.URL.Query()
	skip, _ := strconv.Atoi(query.Get("$skip"))
	page := object{"value": append([]object{}, items[min(skip, len(items)):min(skip+pageSize, len(items))]...)}
	if skip+pageSize < len(items) {
		query.Set("$skip", strconv.Itoa(skip+pageSize))
		page["@odata.nextLink"] = "http://" + r.Host + r.URL.EscapedPath() + "?" + query.Encode()
	}
	return page
}
