package memos

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const auto, off = "auto", "off"

// Critic is how an employee's memos are checked before they are delivered.
type Critic struct {
	Mode  string `json:"mode" enum:"auto,off" doc:"auto, the default, applies the rules"`
	Model string `json:"model" maxLength:"64" doc:"A model connection that reviews too; empty for none. Only admins choose it"`
}

func criticOf(q store.Querier, id string) (*Critic, error) {
	c, err := store.One(q, func(c *Critic) []any { return []any{&c.Mode, &c.Model} }, `SELECT mode, model FROM memo_critics WHERE employee = ?`, id)
	return cmp.Or(c, &Critic{Mode: auto}), err
}

func (c *Critic) version() string { return audit.Digest(c.Mode, []byte(c.Model))[:16] }

func tagged(c *Critic, err error) (*api.Tagged[Critic], error) {
	if err != nil {
		return nil, err
	}
	return &api.Tagged[Critic]{ETag: `"` + c.version() + `"`, Body: *c}, nil
}

type criticChange struct {
	api.Slug
	api.Change[Critic]
}

func (s *memos) registerCriticRoutes() {
	api.Handle(s.API, api.Route{Pattern: "GET /api/employees/{slug}/critic", Summary: "Get how an employee's memos are reviewed"},
		func(_ context.Context, m *people.Member, in *api.Slug) (*api.Tagged[Critic], error) {
			e, err := api.VisibleEmployee(s.core.Access, m, in.Slug)
			if err != nil {
				return nil, err
			}
			return tagged(criticOf(s.DB, e.ID))
		})
	api.Handle(s.API, api.Route{Pattern: "PUT /api/employees/{slug}/critic", Summary: "Change how an employee's memos are reviewed"}, s.changeCritic)
}

func (s *memos) changeCritic(_ context.Context, m *people.Member, in *criticChange) (*api.Tagged[Critic], error) {
	e, err := api.VisibleEmployee(s.core.Access, m, in.Slug.Slug)
	if err != nil {
		return nil, err
	}
	if !s.core.Access.May(m, people.Change, e) {
		return nil, fault.Forbidden("You do not have the right to change this employee.")
	}
	var next Critic
	err = s.DB.Write(func(tx *store.Tx) error {
		old, err := criticOf(tx, e.ID)
		next = *old
		err = cmp.Or(err, in.Body.Apply(&next))
		switch seen := strings.Trim(in.IfMatch, `"`); {
		case err != nil:
			return err
		case seen != "" && seen != "*" && seen != old.version():
			return fault.New(http.StatusPreconditionFailed, "Somebody changed this after you loaded it. Load it again.")
		case next.Model == old.Model:
		case !m.Administers():
			return fault.Forbidden("Only an admin chooses the second model.")
		case next.Model != "" && s.Models.ByKey(next.Model) == nil:
			return fault.Invalid("model", "is not a model connection")
		}
		change, entry := live.Event{Kind: "employee"}, audit.Entry{Actor: m.ID, Action: "employee.critic_changed", Subject: "employee/" + e.ID}
		if e.Access == employee.Private {
			change.Audience = []string{people.Principal(e.Manager)}
		} else {
			entry.Detail = "mode=" + next.Mode + " model=" + next.Model
		}
		tx.OnCommit(func() { s.Hub.Publish(change) })
		return cmp.Or(tx.Exec(`REPLACE INTO memo_critics VALUES (?, ?, ?)`, e.ID, next.Mode, next.Model), s.Log.Append(tx, entry))
	})
	return tagged(&next, err)
}
