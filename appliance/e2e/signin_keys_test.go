package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func apiKey(s *Site, c *Client) (script *Client, path string) {
	made := c.Must(post, "/api/keys", Object{"name": planted})
	return bearing(s, made.Get("key").Str), "/api/keys/" + made.Get("id").Str
}

func TestAKeyActsAsItsMemberUntilItExpiresOrIsRevoked(t *testing.T) {
	t.Parallel()
	s := Start(t)
	kim, ana := s.Add("kim", "member", "finance"), s.Add("ana", "member")
	script, path := apiKey(s, kim)
	assertNotStored(t, s, script.Token)
	assert.JSONEq(t, `["`+planted+`","`+script.Token[len(script.Token)-4:]+`"]`, kim.Get("/api/keys").Get("items.0.[name,ending,key,expires,last_used]").Raw)
	s.Restart()
	kim.Await(script.Assign("clerk", work), "done")
	refused(t, 403, script.Do(get, "/api/audit", nil))
	refused(t, 401, bearing(s, script.Token+"A").Do(get, "/api/me", nil))

	refused(t, 400, kim.Do(post, "/api/keys", Object{"name": " "}))
	refused(t, 400, kim.Do(post, "/api/keys", Object{"name": "past", "expires": "2001-01-01T00:00:00Z"}))
	brief := bearing(s, ana.Must(post, "/api/keys", Object{"name": "brief", "expires": s.Now().Add(time.Hour)}).Get("key").Str)
	assert.Equal(t, ana.ID, brief.Get("/api/me").Get("id").Str)
	s.Advance(time.Hour)
	refused(t, 401, brief.Do(get, "/api/me", nil))
	assert.True(t, ana.Get("/api/keys").Get("items.0.expired").Bool())

	stream := follow(t, script, "")
	stream("reset")
	assert.WithinDuration(t, s.Now(), s.Get("/api/keys?member="+kim.ID).Get("items.0.last_used").Time(), 5*time.Minute)
	refused(t, 403, ana.Do(get, "/api/keys?member="+kim.ID, nil))
	refused(t, 404, ana.Do(del, path, nil))
	s.Must(del, path, nil)
	assert.Empty(t, stream("never"), "the stream ends")
	refused(t, 401, script.Do(get, "/api/me", nil))
	assert.Empty(t, kim.Get("/api/keys").Get("items").Array())
}

func TestAKeyGetsAtNoAccount(t *testing.T) {
	t.Parallel()
	s := Start(t)
	kim := "/api/members/" + s.Add("kim", "member").ID
	script, _ := apiKey(s, s.Client)
	for _, route := range []string{
		"POST /api/keys", "POST /api/scim/token", "PUT /api/ldap", "POST " + kim + "/reset", "DELETE " + kim + "/second-factor", "POST /api/links/use",
		"POST /api/me/password", "POST /api/me/second-factor", "POST /api/me/second-factor/remove", "POST /api/me/recovery-codes", "POST /api/me/dashboard",
		"PUT /api/signin", "PUT " + oidcProvider, "DELETE " + oidcProvider,
	} {
		method, path, _ := strings.Cut(route, " ")
		answer := script.Do(method, path, Object{})
		assert.Equal(t, 403, answer.Status, route)
		assert.Contains(t, answer.Body, "API key", route)
	}
	refused(t, 401, script.Do(post, usersOptions+"/auth-refresh", nil))
	refused(t, 401, script.Do(get, "/api/settings", nil))
	refused(t, 403, script.Do(get, usersOptions+"/records", nil))
}

func TestPromiseALeaverLosesKeysAndLinksForGoodAndAllOfItIsAudited(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, kim := s.Add("admin", "admin"), s.Add("kim", "member")
	script, _ := apiKey(s, admin)
	links := []string{
		tokenOf(admin.Must(post, "/api/invitations", Object{"email": planted + "@example.com", "name": planted})),
		tokenOf(admin.Must(post, "/api/members/"+kim.ID+"/reset", nil)),
		tokenOf(s.Must(post, "/api/members/"+admin.ID+"/reset", nil)),
	}
	stream := follow(t, script, "")
	stream("reset")
	s.SignIn("_superusers", OwnerEmail).Must(patch, usersOptions+"/records/"+admin.ID, Object{"active": false})
	assert.Empty(t, stream("never"), "the stream ends")
	s.Must(patch, "/api/members/"+admin.ID, Object{"active": true})
	refused(t, 401, script.Do(get, "/api/me", nil))
	for _, token := range links {
		refused(t, 410, useLink(s, token))
	}

	ok(t, useLink(s, tokenOf(s.Must(post, "/api/invitations", Object{"email": "new@example.com"}))))
	ok(t, useLink(s, tokenOf(s.Must(post, "/api/members/"+kim.ID+"/reset", nil))))
	history := s.Get("/api/audit?limit=1000")
	assert.Subset(t, Strings(history.Get("items.#.action")), []string{
		"api_key.created", "api_key.revoked", "invitation.created", "invitation.accepted", "reset_link.created", "reset_link.used",
	})
	for _, secret := range append(links, script.Token, planted) {
		assert.NotContains(t, history.Body, secret)
	}
	assert.True(t, s.Get("/api/audit/verify").Get("intact").Bool())
}
