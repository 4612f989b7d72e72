package e2e

import (
	"slices"
	"testing"

	. "deskhand/appliance/harness"
	"deskhand/sync/bundle"
)

// hubRows has one for each route that a hub serves. plant is its site Plant, which has sent its log.
func (c *company) hubRows(plant *Site) []row {
	return slices.Concat(c.commonRows(), c.fleetRows(plant), c.hubPolicyRows(), previewRows())
}

func (c *company) fleetRows(plant *Site) []row {
	spare := func(*Client) string { return c.Must(post, "/api/hub/sites", Object{"name": c.fresh()}).Get("id").Str }
	alert := func(*Client) string {
		plant.Must(post, "/api/sync/epoch", nil)
		plant.Sync()
		return c.Get("/api/hub/alerts?open=true").Get("items.0.id").Str
	}
	return []row{
		{route: "POST " + bundle.Path, may: anyone, body: Object{}, status: 400},
		{route: "GET /api/hub", may: auditors},
		{route: "GET /api/hub/sites", may: auditors},
		{route: "GET /api/hub/sites/{site}", may: auditors, at: "Plant"},
		{route: "GET /api/hub/audit", may: auditors, at: "?limit=1000"},
		{route: "GET /api/hub/usage", may: auditors},
		{route: "GET /api/hub/alerts", may: auditors},
		{route: "POST /api/hub/alerts/{id}/acknowledge", may: admins, at: alert},
		{route: "POST /api/hub/rotate", may: admins},
		{route: "POST /api/hub/sites", may: admins, body: func(*Client) Object { return Object{"name": c.fresh()} }},
		{route: "PATCH /api/hub/sites/{site}", may: admins, at: "Plant", body: Object{"expect_minutes": 90}},
		{route: "POST /api/hub/sites/{site}/token", may: admins, at: spare},
		{route: "POST /api/hub/sites/{site}/revoke", may: admins, at: spare},
		{route: "POST /api/sync/export", may: admins},
		{route: "POST /api/sync/import", may: admins, body: func(*Client) Object { return Object{"content_base64": plant.Bundle()} }},
	}
}

// syncRows are a site's. They run in order: it joins a hub, and has left it after the last.
func (c *company) syncRows() []row {
	hub := StartHub(c.T, "")
	hub.SiteToken("Plant")
	token := func(*Client) Object {
		return Object{"hub": hub.URL, "token": hub.Must(post, "/api/hub/sites/Plant/token", nil).Get("token").Str}
	}
	return []row{
		{route: "POST /api/sync/enroll", may: admins, body: Object{"token": "guess"}, status: 400},
		// The admin is the first caller and finds no hub. From then on it takes an owner.
		{route: "POST /api/sync/enroll", may: "admin owner", body: token},
		{route: "GET /api/sync", may: auditors},
		{route: "PUT /api/sync", may: admins, body: Object{"drop_minutes": 5}},
		{route: "POST /api/sync/now", may: admins},
		{route: "POST /api/sync/export", may: admins},
		{route: "POST /api/sync/import", may: admins, body: func(*Client) Object { return Object{"content_base64": hub.Bundle()} }},
		{route: "POST /api/sync/rotate", may: admins},
		{route: "POST /api/sync/epoch", may: admins},
		{route: "DELETE /api/sync", may: "owner"},
	}
}

func TestEveryRouteOfAHubAnswersOnlyThoseItIsFor(t *testing.T) {
	t.Parallel()
	hub, plant := StartHub(t, ""), newCompany(t)
	plant.plant() // so that the hub has something that it might leak
	plant.Join(hub.Client, "Plant")
	plant.Sync()
	hub.Must(post, "/api/teams", Object{"slug": "finance"})
	c := withCallers(t, hub)
	c.tryAll(c.hubRows(plant.Site))
}
