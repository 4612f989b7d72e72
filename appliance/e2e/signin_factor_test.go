package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// bearing calls a site with a token or a key, or as a stranger.
func bearing(s *Site, token string) *Client { return &Client{T: s.T, URL: s.URL, Token: token} }

func byPassword(s *Site, collection, email, password string) Response {
	return bearing(s, "").Do(post, "/api/collections/"+collection+"/auth-with-password", Object{"identity": email, "password": password})
}

// authenticator is a member's app, on the site's clock.
type authenticator struct {
	site     *Site
	secret   string
	recovery []string
}

// code waits for a new one, as a person must.
func (a *authenticator) code() string {
	a.site.Advance(30 * time.Second)
	code, err := totp.GenerateCode(a.secret, a.site.Now())
	require.NoError(a.site.T, err)
	return code
}

func (a *authenticator) send(challenge Response, code string) Response {
	a.site.T.Helper()
	require.NotEmpty(a.site.T, challenge.Get("ticket").Str, challenge.Body)
	require.False(a.site.T, challenge.Get("token").Exists())
	return bearing(a.site, "").Do(post, "/api/signin/code", Object{"ticket": challenge.Get("ticket").Str, "code": code})
}

func (a *authenticator) answer(challenge Response) Response {
	if secret := challenge.Get("enrolment.secret").Str; secret != "" {
		a.secret = secret
	}
	return a.send(challenge, a.code())
}

// enrolDevice gives a member a second factor, and their client the sign-in that comes with it.
func enrolDevice(s *Site, c *Client) *authenticator {
	a := &authenticator{site: s}
	answer := a.answer(c.Must(post, "/api/me/second-factor", Object{}))
	require.Equal(s.T, 200, answer.Status, answer.Body)
	c.Token, a.recovery = answer.Get("token").Str, Strings(answer.Get("recovery_codes"))
	return a
}

func TestASecondFactorHoldsAtEveryDoorAndEachCodeWorksOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	before, dashboard := bearing(s, s.Token), s.SignIn("_superusers", OwnerEmail)
	stream := follow(t, before, "")
	stream("reset")
	abandoned := s.Must(post, "/api/me/second-factor", Object{})
	s.SignIn("users", OwnerEmail)
	app := enrolDevice(s, s.Client)
	assert.Empty(t, stream("never"), "the stream ends")
	refused(t, 401, before.Do(get, "/api/me", nil))
	refused(t, 401, dashboard.Do(get, "/api/me", nil))
	refused(t, 410, (&authenticator{site: s}).answer(abandoned))
	assertNotStored(t, s, app.secret, app.recovery[0], strings.ReplaceAll(app.recovery[0], "-", ""))
	s.Restart()

	refused(t, 403, byPassword(s, "_superusers", OwnerEmail, Password))
	bearing(s, s.Must(post, "/api/me/dashboard", nil).Get("token").Str).Get("/api/collections")
	refused(t, 403, s.Add("kim", "people_admin").Do(post, "/api/me/dashboard", nil))
	s.Must(post, usersOptions+"/auth-refresh", nil)

	challenge := func() Response { return byPassword(s, "users", OwnerEmail, Password) }
	first, code := challenge(), app.code()
	refused(t, 401, first)
	assert.False(t, first.Get("enrolment").Exists())
	refused(t, 401, bearing(s, first.Get("ticket").Str).Do(get, "/api/me", nil))
	refused(t, 400, app.send(first, ""))
	bearing(s, ok(t, app.send(first, code[:3]+" "+code[3:])).Get("token").Str).Get("/api/me")
	assert.JSONEq(t, `["users password totp","second_factor.refused"]`, s.Get("/api/audit").Get("[items.0.detail,items.1.action]").Raw)
	refused(t, 410, app.answer(first))

	second := challenge()
	refused(t, 400, app.send(second, code))
	ok(t, app.send(second, " "+strings.ToLower(strings.NewReplacer("O", "0", "I", "1", "B", "8").Replace(app.recovery[0]))))
	late := challenge()
	refused(t, 400, app.send(late, app.recovery[0]))
	assert.EqualValues(t, 9, s.Get("/api/members/"+s.ID+"/security").Get("recovery_codes_left").Int())
	old := app.code()
	s.Advance(2 * time.Minute)
	refused(t, 400, app.send(late, old))
	s.Advance(15 * time.Minute)
	refused(t, 410, app.answer(late))
}

func TestGuessingCodesIsSlowedAcrossSignIns(t *testing.T) {
	t.Parallel()
	s := Start(t)
	app := enrolDevice(s, s.Client)
	for range 2 {
		challenge := byPassword(s, "users", OwnerEmail, Password)
		for range 5 {
			refused(t, 400, app.send(challenge, "12345"))
		}
	}
	challenge := byPassword(s, "users", OwnerEmail, Password)
	refused(t, 429, app.answer(challenge))
	refused(t, 429, s.Do(post, "/api/me/second-factor/remove", Object{"code": app.code()}))
	assert.Equal(t, "second_factor.refused", s.Get("/api/audit").Get("items.0.action").Str)
	s.Advance(10 * time.Minute)
	ok(t, app.answer(challenge))
}

func TestChangingASecondFactorTakesACodeFromIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	old := enrolDevice(s, s.Client)
	for _, route := range []string{"/api/me/second-factor", "/api/me/second-factor/remove", "/api/me/recovery-codes"} {
		refused(t, 400, s.Do(post, route, Object{}))
	}
	refused(t, 403, s.Do(del, "/api/members/"+s.ID+"/second-factor", nil))
	renewed := Strings(s.Must(post, "/api/me/recovery-codes", Object{"code": old.code()}).Get("recovery_codes"))
	refused(t, 400, s.Do(post, "/api/me/second-factor", Object{"code": old.recovery[0]}))

	app := &authenticator{site: s}
	s.Token = ok(t, app.answer(s.Must(post, "/api/me/second-factor", Object{"code": renewed[0]}))).Get("token").Str
	for _, code := range []string{old.code(), renewed[1]} {
		refused(t, 400, s.Do(post, "/api/me/second-factor/remove", Object{"code": code}))
	}
	s.Must(post, "/api/me/second-factor/remove", Object{"code": app.code()})
	assert.JSONEq(t, `[false,0]`, s.Get("/api/members/"+s.ID+"/security").Get("[second_factor,recovery_codes_left]").Raw)
	s.SignIn("users", OwnerEmail)
}

func TestARequiredSecondFactorIsSetUpAtTheDoorAndAnAdminClearsALostOne(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, kim, ana, hr := s.Add("admin", "admin"), s.Add("kim", "member"), s.Add("ana", "member"), s.Add("hr", "people_admin")
	dashboard := s.SignIn("_superusers", "admin@example.com")
	refused(t, 400, s.Do(put, "/api/signin", Object{"second_factor": "admins"}))
	admin.Get("/api/me")
	own := enrolDevice(s, s.Client)
	s.Must(put, "/api/signin", Object{"second_factor": "admins"})
	refused(t, 409, s.Do(post, "/api/me/second-factor/remove", Object{"code": own.code()}))
	refused(t, 401, admin.Do(post, usersOptions+"/auth-refresh", nil))
	refused(t, 401, dashboard.Do(get, "/api/me", nil))
	refused(t, 403, byPassword(s, "_superusers", "admin@example.com", Password))
	kim.Get("/api/me")
	s.Must(patch, "/api/members/"+kim.ID, Object{"role": "admin"})
	refused(t, 401, kim.Do(get, "/api/me", nil))

	app := &authenticator{site: s}
	answer := ok(t, app.answer(byPassword(s, "users", "admin@example.com", Password)))
	assert.Len(t, answer.Get("recovery_codes").Array(), 10)
	admin.Token = answer.Get("token").Str
	refused(t, 403, admin.Do(del, "/api/members/"+s.ID+"/second-factor", nil))
	refused(t, 403, hr.Do(del, "/api/members/"+admin.ID+"/second-factor", nil))

	dashboard.Token = admin.Must(post, "/api/me/dashboard", nil).Get("token").Str
	dashboard.Must(patch, "/api/collections/signin/records/onlyrecord00000", Object{"second_factor": "everyone"})
	refused(t, 401, ana.Do(get, "/api/me", nil))

	s.Must(del, "/api/members/"+admin.ID+"/second-factor", nil)
	assert.JSONEq(t, `["second_factor.cleared","`+s.ID+`","member/`+admin.ID+`"]`, s.Get("/api/audit").Get("items.0.[action,actor,subject]").Raw)
	refused(t, 401, admin.Do(get, "/api/me", nil))
	refused(t, 401, dashboard.Do(get, "/api/me", nil))
	assert.True(t, byPassword(s, "users", "admin@example.com", Password).Get("enrolment").Exists())
}
