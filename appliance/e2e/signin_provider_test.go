package e2e

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zitadel/oidc/v3/example/server/exampleop"
	"github.com/zitadel/oidc/v3/example/server/storage"

	. "deskhand/appliance/harness"
)

const (
	oidcSecret   = "planted-client-secret"
	oidcProvider = "/api/signin/providers/oidc"
	usersOptions = "/api/collections/users"
)

// anyAccount signs in any user name as its address, which is verified unless the name starts with a question mark.
type anyAccount struct{}

func (anyAccount) ExampleClientID() string                       { return "service" }
func (a anyAccount) GetUserByUsername(name string) *storage.User { return a.GetUserByID(name) }
func (anyAccount) GetUserByID(id string) *storage.User {
	address, unverified := strings.CutPrefix(id, "?")
	return &storage.User{ID: id, Username: id, Password: Password, Email: address, EmailVerified: !unverified}
}

// identityProvider is ZITADEL's OpenID provider library, set up for a site.
type identityProvider struct {
	*Server
	site *Site
}

func newIdentityProvider(t *testing.T, s *Site) identityProvider {
	mux := http.NewServeMux()
	p := identityProvider{Serve(t, mux), s}
	clients := map[string]*storage.Client{"deskhand": storage.WebClient("deskhand", oidcSecret, p.callback())}
	mux.Handle("/", exampleop.SetupServer(p.URL, storage.NewStorageWithClients(anyAccount{}, clients), nil, false))
	return p
}

func (p identityProvider) callback() string { return p.site.URL + "/signin/callback" }

func (p identityProvider) form() Object {
	return Object{"issuer": p.URL, "client_id": "deskhand", "client_secret": oidcSecret, "name": "Acme ID"}
}

// authorise does what a browser does up to the redirect back, and returns the body that finishes the sign-in.
func (p identityProvider) authorise(name string) Object {
	t := p.site.T
	offer := p.site.Get(usersOptions + "/auth-methods").Get("oauth2.providers.0")
	// The default transport's connections are closed whenever a parallel test's server stops.
	browser := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		if next.URL.Host != p.Host() {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	form, err := browser.Get(offer.Get("authURL").Str + url.QueryEscape(p.callback()))
	require.NoError(t, err)
	form.Body.Close()
	back, err := browser.PostForm(p.URL+"/login/username", url.Values{"id": {form.Request.URL.Query().Get("authRequestID")}, "username": {name}, "password": {Password}})
	require.NoError(t, err)
	back.Body.Close()
	callback, err := back.Location()
	require.NoError(t, err)
	require.Equal(t, offer.Get("state").Str, callback.Query().Get("state"))
	return Object{"provider": "oidc", "code": callback.Query().Get("code"), "codeVerifier": offer.Get("codeVerifier").Str, "redirectURL": p.callback()}
}

func (p identityProvider) signIn(name string) Response {
	return bearing(p.site, "").Do(post, usersOptions+"/auth-with-oauth2", p.authorise(name))
}

func withProvider(t *testing.T) (*Site, identityProvider) {
	t.Parallel()
	s := Start(t)
	p := newIdentityProvider(t, s)
	s.Must(put, oidcProvider, p.form())
	return s, p
}

func TestAProviderLetsInOnlyActiveMembersAndChangesNothing(t *testing.T) {
	s, p := withProvider(t)
	kim, gone := s.Add("kim", "member"), s.Add("gone", "member")
	s.Must(patch, "/api/members/"+gone.ID, Object{"active": false})
	members := s.Get("/api/members").Body

	body := p.authorise("Kim@Example.com")
	body["createData"] = Object{"role": "owner", "email": OwnerEmail, "password": "taken over!", "passwordConfirm": "taken over!"}
	answer := ok(t, s.Do(post, usersOptions+"/auth-with-oauth2", body)) // while signed in as the owner
	assert.Equal(t, kim.ID, bearing(s, answer.Get("token").Str).Get("/api/me").Get("id").Str)
	assert.False(t, answer.Get("meta").Exists(), "the provider's tokens stay with the site")
	assert.JSONEq(t, `["member.signed_in","`+kim.ID+`","users oauth2"]`, s.Get("/api/audit").Get("items.0.[action,actor,detail]").Raw)
	refused(t, 400, s.Do(post, usersOptions+"/auth-with-oauth2", body))

	for _, name := range []string{"new@example.com", "?kim@example.com", "gone@example.com", "\u212aim@example.com"} {
		body = p.authorise(name)
		body["createData"] = Object{"role": "owner", "active": true, "email": "new@example.com"}
		refused(t, 403, kim.Do(post, usersOptions+"/auth-with-oauth2", body))
	}
	body = p.authorise("kim@example.com")
	body["codeVerifier"] = strings.Repeat("x", 43)
	refused(t, 400, s.Do(post, usersOptions+"/auth-with-oauth2", body))

	assert.Equal(t, members, s.Get("/api/members").Body)
	kim.Get("/api/me")
	s.SignIn("users", "kim@example.com")

	device := enrolDevice(s, kim)
	s.Restart()
	ok(t, device.answer(p.signIn("kim@example.com")))
}

func TestOnlyAnOwnerChoosesAProvider(t *testing.T) {
	s, p := withProvider(t)
	ok(t, p.signIn(OwnerEmail))
	admin, other := s.Add("admin", "admin"), newIdentityProvider(t, s)
	dashboard, before := s.SignIn("_superusers", "admin@example.com"), s.Get("/api/signin").Body
	refused(t, 403, admin.Do(put, oidcProvider, other.form()))
	for _, provider := range []Object{
		{"name": "oidc", "userInfoURL": other.URL + "/userinfo"}, {"name": "oidc", "clientSecret": "mine"}, {"name": "oidc", "extra": Object{"jwksURL": other.URL}},
		{"name": "gitea", "clientId": "x", "clientSecret": "x", "authURL": other.URL, "tokenURL": other.URL, "userInfoURL": other.URL},
	} {
		refused(t, 403, dashboard.Do(patch, usersOptions, Object{"oauth2": Object{"providers": []Object{provider}}}))
	}
	assert.Equal(t, before, s.Get("/api/signin").Body)
	assert.NotContains(t, Strings(s.Get("/api/egress").Get("allow")), other.Host())

	dashboard.Must(patch, usersOptions, dashboard.Get(usersOptions).Body)
	dashboard.Must(patch, usersOptions, Object{"oauth2": Object{"enabled": false}})
	refused(t, 403, dashboard.Do(patch, usersOptions, Object{"oauth2": Object{"enabled": true}}))
	form := other.form()
	delete(form, "client_secret")
	refused(t, 400, s.Do(put, oidcProvider, form))
	s.Must(put, oidcProvider, other.form())
	ok(t, other.signIn(OwnerEmail))
	admin.Must(del, oidcProvider, nil)
}

func TestDiscoveryTakesAnIssuerAsPeoplePasteIt(t *testing.T) {
	s, p := withProvider(t)
	clean, form := s.Get("/api/signin").Body, p.form()
	for _, issuer := range []string{p.URL + "/", " " + p.URL + "/.well-known/openid-configuration\n"} {
		form["issuer"] = issuer
		assert.Equal(t, clean, s.Must(put, oidcProvider, form).Body)
	}
	for _, issuer := range []string{"id.example.com", p.URL + "/nothing", s.System.URL} {
		form["issuer"] = issuer
		assert.True(t, s.Do(put, oidcProvider, form).Get("data.issuer").Exists(), issuer)
	}
	assert.Equal(t, clean, s.Get("/api/signin").Body)
	s.Header = http.Header{"If-Match": {"stale"}}
	refused(t, 412, s.Do(put, "/api/signin", Object{"passwords": false}))
}

func TestPromiseAProviderIsReachedThroughTheAllowListAndItsSecretStaysSealed(t *testing.T) {
	s, p := withProvider(t)
	count := func(field string) int64 {
		return s.Get("/api/egress").Get(`hosts.#(host=="` + p.Host() + `").` + field).Int()
	}
	assert.Contains(t, Strings(s.Get("/api/egress").Get("allow")), p.Host())
	assert.EqualValues(t, 1, count("made"))
	ok(t, p.signIn(OwnerEmail))
	assert.EqualValues(t, 3, count("made"), "the token and the user's claims")

	s.Must(put, "/api/egress", Object{"allow": []string{}})
	refused(t, 400, p.signIn(OwnerEmail))
	assert.EqualValues(t, 3, count("made"))
	assert.Positive(t, count("refused"))

	dashboard := s.SignIn("_superusers", OwnerEmail)
	assert.NotContains(t, readEverything(dashboard, "clerk")+dashboard.Get(usersOptions).Body, oidcSecret)
	assertNotStored(t, s, oidcSecret)
}

func assertNotStored(t *testing.T, s *Site, secrets ...string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(string(s.Home), "pb_data", "*.db*"))
	require.NotEmpty(t, files)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, secret := range secrets {
			assert.False(t, strings.Contains(string(content), secret), "%s holds %s", file, secret)
		}
	}
}

func TestPromiseALocalOwnerGetsInWhilePasswordsAreOffAndTheProviderIsDown(t *testing.T) {
	s, p := withProvider(t)
	admin := s.Add("admin", "admin")
	admin.Must(put, "/api/signin", Object{"passwords": false})
	for _, collection := range []string{"users", "_superusers"} {
		refused(t, 403, byPassword(s, collection, "admin@example.com", Password))
	}
	refused(t, 409, s.Do(post, "/api/members/"+admin.ID+"/reset", nil))
	link := tokenOf(admin.Must(post, "/api/invitations", Object{"email": "new@example.com"}))
	assert.False(t, bearing(s, "").Must(post, "/api/links/use", Object{"token": link}).Get("password").Bool())

	begun := p.authorise("new@example.com")
	p.Down()
	refused(t, 400, bearing(s, "").Do(post, usersOptions+"/auth-with-oauth2", begun))
	s.SignIn("users", OwnerEmail)
	s.SignIn("_superusers", OwnerEmail)
	assert.False(t, s.Get(usersOptions+"/auth-methods").Get("password.enabled").Bool())
	p.Up()
	ok(t, p.signIn("new@example.com"))

	assert.True(t, s.Must(del, oidcProvider, nil).Get("passwords").Bool())
	s.SignIn("users", "admin@example.com")
}

func TestTheDashboardEditsSignInOptionsAndNothingElse(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, p := s.Add("admin", "admin"), newIdentityProvider(t, s)
	dashboard := s.SignIn("_superusers", OwnerEmail)
	before, history := dashboard.Get(usersOptions), s.Get("/api/audit").Get("items.0").Raw
	for status, edits := range map[int][]Object{
		403: {{"listRule": ""}, {"createRule": ""}, {"authRule": nil}, {"authRule": ""}, {"manageRule": "id != ''"}, {"name": "people"}, {"indexes": []string{}},
			{"fields": append(before.Get("fields").Value().([]any), Object{"name": "extra", "type": "text"})}},
		400: {{"mfa": Object{"enabled": true}}, {"otp": Object{"enabled": true}}, {"authToken": Object{"duration": 10}}, {"passwordAuth": Object{"enabled": false}},
			{"passwordAuth": Object{"identityFields": []string{"tokenKey"}}},
			{"oauth2": Object{"enabled": true, "providers": []Object{{"name": "oidc", "clientId": "x", "clientSecret": "x", "authURL": "javascript:alert(1)"}}}},
			{"oauth2": Object{"enabled": true, "providers": []Object{{"name": "oidc", "tokenURL": p.URL}}}}},
	} {
		for _, edit := range edits {
			assert.Equal(t, status, dashboard.Do(patch, usersOptions, edit).Status, edit)
		}
	}
	refused(t, 403, dashboard.Do(patch, "/api/collections/_superusers", Object{"authToken": Object{"duration": 3600}}))
	refused(t, 403, admin.Do(patch, usersOptions, Object{}))
	refused(t, 400, dashboard.Do(patch, "/api/settings", Object{"superuserIPs": []string{"192.0.2.1"}}))
	refused(t, 400, dashboard.Do(patch, "/api/settings", Object{"rateLimits": Object{"enabled": true}}))
	assert.Equal(t, before.Body, dashboard.Get(usersOptions).Body)
	assert.Equal(t, history, s.Get("/api/audit").Get("items.0").Raw)

	whole := before.Value().(Object)
	whole["oauth2"] = Object{"enabled": true, "providers": []Object{{
		"name": "oidc", "clientId": "deskhand", "clientSecret": oidcSecret, "authURL": p.URL + "/auth", "tokenURL": p.URL + "/oauth/token", "userInfoURL": p.URL + "/userinfo",
	}}}
	saved := dashboard.Must(patch, usersOptions, whole)
	assert.JSONEq(t, `["signin.changed","`+s.ID+`"]`, s.Get("/api/audit").Get("items.0.[action,actor]").Raw)
	dashboard.Must(patch, usersOptions, saved.Body)
	ok(t, p.signIn("admin@example.com"))
	assertNotStored(t, s, oidcSecret)

	stream, chosen := follow(t, s.Client, ""), strings.Repeat("known to the admin ", 3)
	stream("reset")
	dashboard.Must(patch, usersOptions, Object{"authToken": Object{"secret": chosen}})
	assert.Empty(t, stream("never"), "the stream ends")
	refused(t, 401, s.Do(get, "/api/me", nil))
	refused(t, 401, dashboard.Do(get, "/api/me", nil))
	assertNotStored(t, s, chosen)
}
