package hub

import (
	"cmp"
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Reading describes a route for those who oversee the fleet.
func Reading(pattern, summary string) api.Route {
	return api.Route{Pattern: pattern, Summary: summary, Right: people.Audit}
}

// Changing describes a route for the hub's admins.
func Changing(pattern, summary string) api.Route {
	return api.Route{Pattern: pattern, Summary: summary, Right: people.Configure}
}

// BySite is the input of a route about one site.
type BySite struct {
	Site string `path:"site" maxLength:"200" doc:"An id or a name"`
}

// Status describes the hub itself.
type Status struct {
	Keys     []string          `json:"keys" doc:"The public keys that its receipts have been signed with. The last is the present one"`
	Database string            `json:"database" enum:"sqlite,postgresql"`
	Drop     string            `json:"drop_folder,omitempty"`
	Refused  map[string]string `json:"drop_problems" doc:"By the name of a file in the drop folder"`
}

func (c *Console) status() (*api.Body[Status], error) {
	id, err := c.identity(c)
	status := Status{Keys: id.Lineage.Keys(), Database: "sqlite", Refused: c.Drop.Problems()}
	if c.postgres {
		status.Database = "postgresql"
	}
	if c.Drop != nil {
		status.Drop = c.Drop.Dir
	}
	return api.Answer(status, err)
}

func (c *Console) view(idOrName string) (*api.Body[SiteView], error) {
	s, err := FindSite(c, idOrName)
	if err != nil {
		return nil, err
	}
	views, err := c.Fleet(s.ID)
	if err != nil {
		return nil, err
	}
	return api.Answer(views[0], nil)
}

// change edits a site under its lock, and returns its id.
func (c *Console) change(m *people.Member, idOrName, act string, edit func(*Tx, *Site) error) (string, error) {
	found, err := FindSite(c, idOrName)
	if err != nil {
		return "", err
	}
	return found.ID, c.Act(func(tx *Tx) (audit.Entry, error) {
		s, err := LockSite(tx, found.ID)
		if err == nil {
			err = edit(tx, s)
		}
		if err != nil {
			return audit.Entry{}, err
		}
		return siteEntry(m.ID, act, s), s.save(tx)
	})
}

func (c *Console) viewed(id string, err error) (*api.Body[SiteView], error) {
	if err != nil {
		return nil, err
	}
	return c.view(id)
}

func (c *Console) registerSites() {
	api.Handle(c.API, Reading("GET /api/hub", "Describe the hub"), func(context.Context, *people.Member, *api.None) (*api.Body[Status], error) {
		return c.status()
	})
	api.Handle(c.API, Changing("POST /api/hub/rotate", "Replace the hub's key. Sites follow by themselves"),
		func(_ context.Context, m *people.Member, _ *api.None) (*api.Body[Status], error) {
			if err := c.Act(func(tx *Tx) (audit.Entry, error) {
				return audit.Entry{Actor: m.ID, Action: "sync_key.rotated", Subject: "hub"}, c.rotate(tx)
			}); err != nil {
				return nil, err
			}
			return c.status()
		})
	api.Handle(c.API, Reading("GET /api/hub/sites", "List the sites"), func(_ context.Context, _ *people.Member, in *api.Names) (*api.Body[api.Page[SiteView]], error) {
		views, err := c.Fleet("")
		return api.Answer(api.PageByName(views, in, func(v SiteView) string { return v.Name }), err)
	})
	api.Handle(c.API, Changing("POST /api/hub/sites", "Add a site, and get its one-time token"),
		func(_ context.Context, m *people.Member, in *api.Body[api.Patch[Terms]]) (*api.Body[Enrolment], error) {
			var made Enrolment
			err := c.Act(func(tx *Tx) (entry audit.Entry, err error) {
				var terms Terms
				if err = in.Body.Apply(&terms); err == nil {
					made, err = c.AddSite(tx, terms, c.Certificate)
				}
				return siteEntry(m.ID, "created", &Site{ID: made.ID, Terms: terms}), err
			})
			return api.Answer(made, err)
		})
	api.Handle(c.API, Reading("GET /api/hub/sites/{site}", "Get a site"), func(_ context.Context, _ *people.Member, in *BySite) (*api.Body[SiteView], error) {
		return c.view(in.Site)
	})
	api.Handle(c.API, Changing("PATCH /api/hub/sites/{site}", "Change a site's name, groups or expected interval"), func(_ context.Context, m *people.Member, in *struct {
		BySite
		Body api.Patch[Terms]
	}) (*api.Body[SiteView], error) {
		return c.viewed(c.change(m, in.Site, "changed", func(tx *Tx, s *Site) error {
			groups := s.Groups
			if err := cmp.Or(in.Body.Apply(&s.Terms), s.tidy(tx), c.moved(tx, s, groups)); err != nil || s.silent(c.Now()) {
				return err
			}
			return c.clear(tx, s.ID, Silence)
		}))
	})
	api.Handle(c.API, Changing("POST /api/hub/sites/{site}/token", "Get a new token, with which the site enrols a new key and keeps its history"),
		func(_ context.Context, m *people.Member, in *BySite) (*api.Body[Enrolment], error) {
			var made Enrolment
			_, err := c.change(m, in.Site, "token_made", func(tx *Tx, s *Site) (err error) {
				made, err = c.issue(tx, s, c.Certificate)
				return err
			})
			return api.Answer(made, err)
		})
	api.Handle(c.API, Changing("POST /api/hub/sites/{site}/revoke", "Take nothing more from a site. Its history stays, and a new token brings it back"),
		func(_ context.Context, m *people.Member, in *BySite) (*api.Body[SiteView], error) {
			return c.viewed(c.change(m, in.Site, "revoked", func(tx *Tx, s *Site) error {
				s.Revoked, s.Secret = true, ""
				return c.clear(tx, s.ID, Silence)
			}))
		})
}

const usualDays = 30

func (h *Hub) siteID(idOrName string) (string, error) {
	if idOrName == "" {
		return "", nil
	}
	s, err := FindSite(h, idOrName)
	if err != nil {
		return "", err
	}
	return s.ID, nil
}

func (c *Console) registerHistory() {
	api.Handle(c.API, Reading("GET /api/hub/audit", "Search the sites' audit logs, newest first"),
		func(_ context.Context, _ *people.Member, in *Search) (*api.Body[api.Page[Found]], error) {
			return api.Answer(c.Search(in))
		})
	api.Handle(c.API, Reading("GET /api/hub/usage", "Count the sites' work by day"), func(_ context.Context, _ *people.Member, in *struct {
		Site string `query:"site" maxLength:"200" doc:"An id or a name. All by default"`
		From string `query:"from" format:"date" doc:"30 days ago by default"`
		To   string `query:"to" format:"date" doc:"Included"`
	}) (*api.Body[Usage], error) {
		site, err := c.siteID(in.Site)
		if err != nil {
			return nil, err
		}
		return api.Answer(c.usage(site, cmp.Or(in.From, c.Now().UTC().AddDate(0, 0, -usualDays).Format(time.DateOnly)), cmp.Or(in.To, "9999")))
	})
	api.Handle(c.API, Reading("GET /api/hub/alerts", "List the alerts, newest first"), func(_ context.Context, _ *people.Member, in *struct {
		api.Paging
		Site string `query:"site" maxLength:"200" doc:"An id or a name"`
		Open bool   `query:"open" doc:"Only those that are open"`
	}) (*api.Body[api.Page[Alert]], error) {
		site, err := c.siteID(in.Site)
		if err != nil {
			return nil, err
		}
		alerts, err := c.alerts(`a.id < ? AND ? IN ('', a.site) AND (a.closed = 0 OR NOT ?) ORDER BY a.id DESC LIMIT ?`, int64(in.After.Below()), site, in.Open, in.Limit+1)
		return api.Answer(api.PageOf(alerts, in.Limit, func(a Alert) string { return a.ID.String() }), err)
	})
	api.Handle(c.API, Changing("POST /api/hub/alerts/{id}/acknowledge", "Close an alert that has been looked into"),
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
			return nil, c.Act(func(tx *Tx) (audit.Entry, error) {
				about, err := store.Value[string](tx, `UPDATE alerts SET closed = ?, closed_by = ? WHERE id = ? AND closed = 0 RETURNING kind || ' hub_site/' || site`,
					c.Now().UnixMilli(), m.ID, int64(in.Key.ID))
				if about == "" {
					err = cmp.Or(err, fault.NotFound("open alert"))
				}
				return audit.Entry{Actor: m.ID, Action: "alert.acknowledged", Subject: "alert/" + in.Key.String(), Detail: about}, err
			})
		})
}
