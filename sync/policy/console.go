package policy

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/sync/hub"
)

// console is the routes at a hub.
type console struct {
	*hub.Console
	directory *people.Directory
	fourEyes  fourEyes
	// publishing keeps versions in order. Only one process has a console.
	publishing sync.Mutex
}

// Configuration is what a site last reported, and how that stands to its policies.
type Configuration struct {
	Reported configuration `json:"reported" doc:"By kind, item and field"`
	Drift    []Difference  `json:"drift" doc:"Where the site (after) differs from its policies (before), or from the site that was named"`
	Rollout  Rollout       `json:"rollout"`
}

// RegisterHub adds the routes of policies, their roll-out, and sites' configuration.
// An item of a kind in approved reaches sites only once a second admin has approved it.
func RegisterHub(base *hub.Console, directory *people.Directory, approved ...string) {
	c := &console{Console: base, directory: directory, fourEyes: approved}
	c.registerPolicies()
	c.registerProposals()
	c.registerSites()
}

func (c *console) registerPolicies() {
	api.Handle(c.API, hub.Reading("GET /api/hub/policies", "List the policies that are published"),
		func(_ context.Context, _ *people.Member, in *api.Names) (*api.Body[api.Page[Policy]], error) {
			all, err := store.All(c, asJSON[Policy], `SELECT policy FROM policies WHERE live = 1`)
			slices.SortFunc(all, func(a, b Policy) int { return strings.Compare(a.Name, b.Name) })
			return api.Answer(api.PageByName(all, in, func(p Policy) string { return p.Name }), err)
		})
	api.Handle(c.API, hub.Reading("GET /api/hub/policies/{name}", "Get a policy"), func(_ context.Context, _ *people.Member, in *api.Named) (*api.Versioned[Policy], error) {
		p, err := latest(c, in.Name)
		if err == nil && p.Withdrawn {
			err = fault.NotFound("policy")
		}
		return tagged(p, err)
	})
	api.Handle(c.API, hub.Reading("GET /api/hub/policies/{name}/versions", "List a policy's versions, newest first, also after it was withdrawn"),
		func(_ context.Context, _ *people.Member, in *struct {
			api.Named
			api.Paging
		}) (*api.Body[api.Page[Policy]], error) {
			all, err := versions(c, in.Name, int64(in.After.Below()), in.Limit+1)
			return api.Answer(api.PageOf(all, in.Limit, func(p Policy) string { return strconv.Itoa(p.Version) }), err)
		})
	api.Handle(c.API, hub.Changing("PUT /api/hub/policies/{name}", "Publish a policy, or its next version. One that waits for a second admin is answered with 202"), func(_ context.Context, m *people.Member, in *struct {
		api.Named
		api.Guarded
		IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
		Body        Edit
	}) (*publication, error) {
		return answerTo(c.publish(m.ID, in.Name, func(last Policy) error {
			switch {
			case in.IfNoneMatch == "*" && !last.Withdrawn:
				return &fault.Error{Status: http.StatusPreconditionFailed, Field: "name", Message: "is taken"}
			case !last.matches(in.IfMatch):
				return errStale
			}
			return nil
		}, &in.Body))
	})
	api.Handle(c.API, hub.Changing("DELETE /api/hub/policies/{name}", "Withdraw a policy. Its sites go back to their own settings"),
		func(_ context.Context, m *people.Member, in *api.Named) (*api.None, error) {
			_, err := c.publish(m.ID, in.Name, func(last Policy) error {
				if last.Withdrawn {
					return fault.NotFound("policy")
				}
				return nil
			}, nil)
			return nil, err
		})
}

// publication is a new version, or a proposal, which has no ETag.
type publication struct {
	Status int
	ETag   string `header:"ETag"`
	Body   *Policy
}

func answerTo(p Policy, err error) (*publication, error) {
	version, err := tagged(p, err)
	switch {
	case err != nil:
		return nil, err
	case p.Waits:
		return &publication{Status: http.StatusAccepted, Body: &p}, nil
	}
	return &publication{http.StatusOK, version.ETag, &p}, nil
}

func tagged(p Policy, err error) (*api.Versioned[Policy], error) {
	if err != nil {
		return nil, err
	}
	return &api.Versioned[Policy]{ETag: `"` + strconv.Itoa(p.Version) + `"`, Body: &p}, nil
}

func (c *console) registerSites() {
	api.Handle(c.API, hub.Reading("GET /api/hub/rollout", "Tell how far each site has come with its policies"),
		func(_ context.Context, _ *people.Member, in *api.Names) (*api.Body[api.Page[Rollout]], error) {
			all, err := rollouts(c)
			return api.Answer(api.PageByName(all, in, func(r Rollout) string { return r.Name }), err)
		})
	api.Handle(c.API, hub.Reading("GET /api/hub/sites/{site}/configuration", "Get a site's configuration and its drift"), func(_ context.Context, _ *people.Member, in *struct {
		hub.BySite
		Like string `query:"like" maxLength:"200" doc:"Another site to compare it with, in place of its policies"`
	}) (*api.Body[Configuration], error) {
		return api.Answer(c.configuration(in.Site, in.Like))
	})
	api.Handle(c.API, hub.Reading("GET /api/hub/sites/{site}/configuration/history", "List the changes to a site's configuration, newest first"),
		func(_ context.Context, _ *people.Member, in *struct {
			hub.BySite
			api.Paging
		}) (*api.Body[api.Page[Revision]], error) {
			s, err := hub.FindSite(c, in.Site)
			if err != nil {
				return nil, err
			}
			all, err := store.All(c, asJSON[Revision], `SELECT revision FROM configurations WHERE site = ? AND number < ? ORDER BY number DESC LIMIT ?`,
				s.ID, int64(in.After.Below()), in.Limit+1)
			return api.Answer(api.PageOf(all, in.Limit, func(r Revision) string { return strconv.FormatInt(r.Number, 10) }), err)
		})
	api.Handle(c.API, hub.Changing("POST /api/hub/sites/{site}/resend", "Have a site take this hub's policies in place of any that it holds, newer ones too"),
		func(_ context.Context, m *people.Member, in *hub.BySite) (*api.None, error) {
			s, err := hub.FindSite(c, in.Site)
			if err != nil {
				return nil, err
			}
			return nil, c.Act(func(tx *hub.Tx) (audit.Entry, error) {
				return audit.Entry{Actor: m.ID, Action: "policy.resent", Subject: "hub_site/" + s.ID}, advance(tx, s.ID, c.Now())
			})
		})
}

func (c *console) configuration(site, like string) (view Configuration, _ error) {
	s, err := hub.FindSite(c, site)
	if err != nil {
		return view, err
	}
	policies, err := policiesOf(c, s)
	if err != nil {
		return view, err
	}
	if view.Rollout, err = rolloutOf(c, s, headsOf(policies)); err != nil {
		return view, err
	}
	if view.Reported, err = configurationOf(c, s.ID); err != nil {
		return view, err
	}
	if like == "" {
		view.Drift, err = drift(c.Base.Kinds.Published(), policies, view.Reported)
		return view, err
	}
	other, err := hub.FindSite(c, like)
	if err != nil {
		return view, err
	}
	theirs, err := configurationOf(c, other.ID)
	view.Drift = differences(theirs, view.Reported)
	return view, err
}
