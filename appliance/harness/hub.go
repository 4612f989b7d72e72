package harness

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"deskhand/appliance"
)

// StartHub starts a hub with an owner. database is a PostgreSQL URL, or empty for SQLite.
func StartHub(t testing.TB, database string) *Site {
	s := Blank(t, func(s *Site) { s.IsHub, s.Database = true, database })
	require.NoError(t, s.Inner.Provide(appliance.Unattended{Email: OwnerEmail, Password: Password}))
	s.Client = s.SignIn("users", OwnerEmail)
	return s
}

// SiteToken adds a site to a hub, and returns its token.
func (c *Client) SiteToken(name string) string {
	c.T.Helper()
	return c.Must(http.MethodPost, "/api/hub/sites", Object{"name": name}).Get("token").Str
}

// Join enrols a site with a hub over a link, under a name.
func (c *Client) Join(hub *Client, name string) {
	c.T.Helper()
	c.Must(http.MethodPost, "/api/sync/enroll", Object{"hub": hub.URL, "token": hub.SiteToken(name)})
}

// Sync has a site call its hub, and returns how the two then stand.
func (c *Client) Sync() Response {
	c.T.Helper()
	return c.Must(http.MethodPost, "/api/sync/now", nil)
}

// Bundle exports what a site or a hub has for the other side.
func (c *Client) Bundle(options ...Object) []byte {
	c.T.Helper()
	return []byte(c.Must(http.MethodPost, "/api/sync/export", append(options, Object{})[0]).Body)
}

// Import hands a site or a hub a bundle.
func (c *Client) Import(bundle []byte) Response {
	c.T.Helper()
	return c.Do(http.MethodPost, "/api/sync/import", Object{"content_base64": bundle})
}
