// Package googletest fakes Google Workspace from its reference. No live domain was compared with it.
package googletest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"deskhand/app/connectors/apispec"
	"deskhand/app/connectors/booking/bookingtest"
	"deskhand/app/connectors/rest/resttest"
)

const account = "deskhand@project.iam.gserviceaccount.example"

type object = map[string]any

var accountKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// Workspace serves sign-in at /token, and the APIs at their own paths.
type Workspace struct {
	resttest.Front
	resttest.Tokens
	bookingtest.Diary
	// Key is the key file of the one service account that the fake knows.
	Key string
	t   testing.TB
	key *rsa.PrivateKey
	mux *http.ServeMux
}

// New returns a fake for the test to serve.
func New(t testing.TB) *Workspace {
	key, err := accountKey()
	require.NoError(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	file, err := json.MarshalIndent(object{
		"type": "service_account", "client_email": account, "private_key_id": "1", "private_key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})),
	}, "", "  ")
	require.NoError(t, err)
	g := &Workspace{Key: string(file), t: t, key: key, mux: http.NewServeMux()}
	g.Service = g.mux
	g.mux.HandleFunc("POST /token", g.signIn)
	g.addCalendar()
	return g
}

// Throttled is Google's usual answer to too many requests: a 403. Google seldom says how long to wait.
func Throttled(retryAfter string) resttest.Mishap {
	return resttest.Answer(http.StatusForbidden, retryAfter, `{"error":{"code":403,"message":"Rate Limit Exceeded","errors":[{"domain":"usageLimits","reason":"rateLimitExceeded"}]}}`)
}

func (g *Workspace) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<16)
	assert.Equal(g.t, "urn:ietf:params:oauth:grant-type:jwt-bearer", r.PostFormValue("grant_type"))
	claims := jwt.MapClaims{}
	_, err := jwt.ParseWithClaims(r.PostFormValue("assertion"), claims, func(*jwt.Token) (any, error) { return &g.key.PublicKey, nil },
		jwt.WithIssuer(account), jwt.WithAudience("http://"+r.Host+"/token"), jwt.WithExpirationRequired())
	subject, _ := claims.GetSubject()
	if err != nil || !strings.HasSuffix(subject, "@example.com") {
		resttest.Write(w, http.StatusBadRequest, object{"error": "invalid_grant", "error_description": "Invalid email or User ID"})
		return
	}
	assert.Contains(g.t, claims["scope"], "https://www.googleapis.com/auth/")
	g.Grant(w, subject)
}

// handle adds a route that needs a token, and whose requests are held to a description.
func (g *Workspace) handle(spec *apispec.Spec, pattern string, handler func(r *http.Request, body gjson.Result) (status int, answer any)) {
	g.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		g.Lock.Lock()
		defer g.Lock.Unlock()
		status, answer := refuse(http.StatusUnauthorized, "authError")
		if !assert.NoError(g.t, spec.Request(r)) {
			status, answer = refuse(http.StatusBadRequest, "invalid")
		} else if body, err := io.ReadAll(r.Body); err == nil && g.Subject(r) != "" {
			status, answer = handler(r, gjson.ParseBytes(body))
		}
		resttest.Write(w, status, answer)
	})
}

func refuse(status int, reason string) (int, any) {
	return status, object{"error": object{"code": status, "message": http.StatusText(status), "errors": []object{{"domain": "global", "reason": reason}}}}
}

// checked holds the fake's own answers to the description.
func (g *Workspace) checked(spec *apispec.Spec, typeName string, value object) (int, any) {
	data, err := json.Marshal(value)
	assert.NoError(g.t, err)
	assert.NoError(g.t, spec.Value(typeName, data))
	return http.StatusOK, value
}
