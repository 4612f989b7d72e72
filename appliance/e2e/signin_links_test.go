package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/appliance"
	. "deskhand/appliance/harness"
)

const newPassword = "a brand new password"

func tokenOf(link Response) string { return strings.TrimPrefix(link.Get("path").Str, "/link#") }

func useLink(s *Site, token string) Response {
	return bearing(s, "").Do(post, "/api/links/use", Object{"token": token, "password": newPassword})
}

// alter changes a stopped site's database, for what only a directory or a later screen would do.
func alter(t *testing.T, s *Site, statements string) {
	s.Stop()
	tamper(t, s.Home, statements)
	s.Start()
}

func TestAnInvitationMakesOneMemberWithItsRolesAndTeams(t *testing.T) {
	t.Parallel()
	s := Start(t)
	role := s.SignIn("_superusers", OwnerEmail).Must(post, "/api/collections/roles/records", Object{"slug": "reader", "rights": []string{"audit"}}).Get("id").Str
	for field, body := range map[string]Object{
		"email": {"email": "Owner@example.com"}, "teams": {"email": "a@example.com", "teams": []string{"none"}},
		"custom_roles": {"email": "a@example.com", "custom_roles": []string{"none"}},
	} {
		assert.True(t, s.Do(post, "/api/invitations", body).Get("data."+field).Exists(), field)
	}
	refused(t, 400, s.Do(post, "/api/invitations", Object{"email": "not an address"}))
	earlier := tokenOf(s.Must(post, "/api/invitations", Object{"email": "kim@example.com"}))
	token := tokenOf(s.Must(post, "/api/invitations", Object{
		"email": " Kim@Example.com ", "name": "Kim", "role": "operator", "custom_roles": []string{"reader"}, "teams": []string{"finance"},
	}))
	refused(t, 410, useLink(s, earlier))
	listed := s.Get("/api/invitations")
	assert.JSONEq(t, `[["kim@example.com","open"]]`, listed.Get("items.#.[email,state]").Raw)
	assert.NotContains(t, listed.Body, token)
	assertNotStored(t, s, token)
	s.Restart()

	stranger := bearing(s, "")
	assert.JSONEq(t, `{"kind":"invitation","email":"kim@example.com","name":"Kim","password":true}`, stranger.Must(post, "/api/links/check", Object{"token": token}).Body)
	refused(t, 404, stranger.Do(get, "/api/links/use?token="+token, nil))
	for _, password := range []any{nil, "short", strings.Repeat("ç", 40)} {
		refused(t, 400, stranger.Do(post, "/api/links/use", Object{"token": token, "password": password}))
	}
	var racing sync.WaitGroup
	var accepted atomic.Int32
	for range 3 {
		racing.Go(func() {
			if useLink(s, token).Status == 200 {
				accepted.Add(1)
			}
		})
	}
	racing.Wait()
	assert.EqualValues(t, 1, accepted.Load())
	me := bearing(s, ok(t, byPassword(s, "users", "kim@example.com", newPassword)).Get("token").Str).Get("/api/me")
	assert.JSONEq(t, `["Kim","operator",["`+role+`"]]`, me.Get("[name,role,custom_roles]").Raw)
	assert.Equal(t, []string{me.Get("id").Str}, Strings(s.Get("/api/teams").Get("items.0.members")))
	assert.Empty(t, s.Get("/api/invitations").Get("items").Array())
}

func TestALinkGrantsNoMoreThanItsMakerHoldsWhenItIsUsed(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, hr, kim := s.Add("admin", "admin"), s.Add("hr", "people_admin"), s.Add("kim", "member")
	invite := func(c *Client, name, role string) Response {
		return c.Do(post, "/api/invitations", Object{"email": name + "@example.com", "role": role})
	}
	reset := func(c, of *Client) Response { return c.Do(post, "/api/members/"+of.ID+"/reset", nil) }
	high := ok(t, invite(admin, "high", "admin"))
	for _, answer := range []Response{
		invite(kim, "a", "member"), invite(hr, "a", "operator"), invite(admin, "a", "owner"), invite(hr, "high", "member"),
		hr.Do(del, "/api/invitations/"+high.Get("id").Str, nil), reset(hr, admin), reset(admin, s.Client), reset(admin, admin), reset(kim, hr),
	} {
		refused(t, 403, answer)
	}
	s.Must(patch, "/api/members/"+admin.ID, Object{"role": "people_admin"})
	refused(t, 410, useLink(s, tokenOf(high)))

	link := ok(t, reset(hr, kim))
	s.Must(patch, "/api/members/"+kim.ID, Object{"role": "auditor"})
	refused(t, 410, useLink(s, tokenOf(link)))
	s.Must(patch, "/api/members/"+kim.ID, Object{"role": "member"})
	dashboard := s.SignIn("_superusers", OwnerEmail)
	dashboard.Must(patch, "/api/collections/workspaces/records/"+dashboard.Get("/api/collections/workspaces/records").Get("items.0.id").Str, Object{"admins": []string{kim.ID}})
	refused(t, 410, useLink(s, tokenOf(link)))

	revoked, old, day := ok(t, invite(hr, "revoked", "member")), ok(t, invite(hr, "old", "member")), ok(t, reset(s.Client, kim))
	hr.Must(del, "/api/invitations/"+revoked.Get("id").Str, nil)
	refused(t, 410, useLink(s, tokenOf(revoked)))
	s.Advance(24 * time.Hour)
	refused(t, 410, useLink(s, tokenOf(day)))
	s.Must(post, "/api/links/check", Object{"token": tokenOf(old)})
	s.Advance(6 * 24 * time.Hour)
	refused(t, 410, useLink(s, tokenOf(old)))
	assert.Equal(t, "expired", hr.Get("/api/invitations").Get("items.0.state").Str)
}

func TestAResetIsShownToItsOwnerEndsTheirSignInsAndLeavesTheirSecondFactor(t *testing.T) {
	t.Parallel()
	s := Start(t)
	kim := s.Add("kim", "admin")
	app, path := enrolDevice(s, kim), "/api/members/"+kim.ID
	dashboard := bearing(s, kim.Must(post, "/api/me/dashboard", nil).Get("token").Str)
	unwanted := tokenOf(s.Must(post, path+"/reset", nil))
	awaitNotice(kim, "password_reset")
	kim.Must(del, path+"/reset", nil)
	refused(t, 410, useLink(s, unwanted))

	token, begun := tokenOf(s.Must(post, path+"/reset", nil)), byPassword(s, "users", "kim@example.com", Password)
	ok(t, useLink(s, token))
	refused(t, 410, useLink(s, token))
	refused(t, 410, app.answer(begun))
	refused(t, 401, kim.Do(get, "/api/me", nil))
	refused(t, 401, dashboard.Do(get, "/api/me", nil))
	refused(t, 400, byPassword(s, "users", "kim@example.com", Password))
	kim.Token = ok(t, app.answer(byPassword(s, "users", "kim@example.com", newPassword))).Get("token").Str
	assert.JSONEq(t, `[["`+s.ID+`","used"],["`+s.ID+`","revoked"]]`, kim.Get(path+"/security").Get("resets.#.[maker,state]").Raw)
	refused(t, 403, s.Add("ana", "member").Do(get, path+"/security", nil))

	token = tokenOf(s.Must(post, path+"/reset", nil))
	kim.Must(post, "/api/me/password", Object{"current": newPassword, "password": Password})
	refused(t, 410, useLink(s, token))
}

func TestADirectorysMemberGetsNoLocalPassword(t *testing.T) {
	t.Parallel()
	s := Start(t)
	kim := s.Add("kim", "admin")
	token := tokenOf(s.Must(post, "/api/members/"+kim.ID+"/reset", nil))
	alter(t, s, `UPDATE users SET origin = 'ldap' WHERE email = 'kim@example.com'`)
	refused(t, 410, useLink(s, token))
	refused(t, 409, s.Do(post, "/api/members/"+kim.ID+"/reset", nil))
	refused(t, 409, kim.Do(post, "/api/me/password", Object{"current": Password, "password": newPassword}))
	assert.NotEqual(t, 200, byPassword(s, "_superusers", "kim@example.com", Password).Status)
	dashboard := bearing(s, kim.Must(post, "/api/me/dashboard", nil).Get("token").Str)
	refused(t, 403, dashboard.Do(patch, usersOptions+"/records/"+kim.ID, Object{"password": newPassword, "passwordConfirm": newPassword}))
}

func recoverOwner(t *testing.T, home appliance.Home, arguments ...string) (url, token string) {
	output, err := command(t, home, append([]string{"owner", "recover"}, arguments...)...)
	require.NoError(t, err, output)
	link := regexp.MustCompile(`(http\S+)/link#(\S+)`).FindStringSubmatch(output)
	require.NotNil(t, link, output)
	return link[1], link[2]
}

func TestTheCommandLineLetsALockedOutOwnerIn(t *testing.T) {
	s, p := withProvider(t)
	enrolDevice(s, s.Client)
	s.Must(put, "/api/signin", Object{"second_factor": "everyone", "passwords": false})
	p.Down()
	alter(t, s, `UPDATE users SET origin = 'ldap'`)
	for byPassword(s, "users", OwnerEmail, "forgotten").Status == 400 {
		continue
	}

	_, late := recoverOwner(t, s.Home)
	s.Advance(30 * time.Minute)
	refused(t, 410, useLink(s, late))
	for byPassword(s, "users", OwnerEmail, "forgotten").Status == 400 {
		continue
	}
	url, token := recoverOwner(t, s.Home)
	assert.Equal(t, s.URL, url)
	assert.JSONEq(t, `["recovery_link.created","system"]`, s.Get("/api/audit").Get("items.0.[action,actor]").Raw)
	ok(t, useLink(s, token))
	refused(t, 410, useLink(s, token))
	refused(t, 401, s.Do(get, "/api/me", nil))
	s.Token = ok(t, (&authenticator{site: s}).answer(byPassword(s, "users", OwnerEmail, newPassword))).Get("token").Str
	assert.Empty(t, s.Get("/api/me").Get("origin").Str)
	assert.Subset(t, Strings(s.Get("/api/audit?limit=6").Get("items.#.action")), []string{"second_factor.cleared", "recovery_link.used"})
}

func TestRecoveryWorksOnAStoppedSiteAndAfterACrash(t *testing.T) {
	t.Parallel()
	home, model := appliance.Home(filepath.Join(t.TempDir(), strings.Repeat("a long name ", 12))), NewModel(t, Say("Done."))
	output, err := command(t, home, "owner", "recover")
	require.Error(t, err)
	assert.Contains(t, output, "there is no site")
	assert.NoDirExists(t, string(home))

	server := Spawn(t, string(home), model.URL, "scripted")
	server.Owner(t).Add("second", "owner")
	output, err = command(t, home, "owner", "recover")
	require.Error(t, err)
	assert.Contains(t, output, "--email: owner@example.com, second@example.com")
	folder, err := os.Stat(filepath.Join(string(home), "run"))
	require.NoError(t, err)
	assert.EqualValues(t, 0o700, folder.Mode().Perm())

	server.End(syscall.SIGKILL)
	url, token := recoverOwner(t, home, "--email", "Second@example.com", "--url", "https://desk.example.com/")
	assert.Equal(t, "https://desk.example.com", url)
	server = Spawn(t, string(home), model.URL, "scripted")
	assert.Equal(t, "second@example.com", server.Owner(t).Must(post, "/api/links/use", Object{"token": token, "password": newPassword}).Get("email").Str)
	url, _ = recoverOwner(t, home, "--email", OwnerEmail)
	assert.Equal(t, server.URL, url)
	output, err = command(t, home, "audit", "verify")
	require.NoError(t, err, output)
}
