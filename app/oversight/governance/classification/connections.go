package classification

import (
	"cmp"
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
)

// Clearance is what a model connection may receive. Unlike the rest of a connection, auditors read it.
type Clearance struct {
	Name     string      `json:"name"`
	Remote   bool        `json:"remote"`
	MaxLevel label.Level `json:"max_classification" enum:"public,internal,confidential,restricted"`
	MasksAll bool        `json:"masks_all" doc:"It gets every kind of personal data as tokens, and not only those that governance lists"`
}

type clearanceChange struct {
	MaxLevel label.Level `json:"max_classification,omitempty" enum:"public,internal,confidential,restricted"`
	Masking  string      `json:"masking,omitempty" enum:"auto,all,listed"`
}

func clearanceOf(m *connection.Model) Clearance {
	return Clearance{Name: m.Name, Remote: m.Remote, MaxLevel: m.Clearance(), MasksAll: m.MasksAll()}
}

func registerConnections(a *api.API, models *connection.Models) {
	api.Handle(a, api.Route{Pattern: "GET /api/governance/llm", Summary: "List what each model connection may receive", Right: people.Audit},
		func(_ context.Context, _ *people.Member, in *api.Names) (*api.Body[api.Page[Clearance]], error) {
			var all []Clearance
			for _, m := range models.All() {
				all = append(all, clearanceOf(m))
			}
			return api.Answer(api.PageByName(all, in, func(c Clearance) string { return c.Name }), nil)
		})
	api.Handle(a, api.Route{Pattern: "PUT /api/governance/llm/{name}", Summary: "Set what a model connection may receive", Right: people.Configure},
		func(ctx context.Context, member *people.Member, in *struct {
			api.Named
			api.Guarded
			Body clearanceChange
		}) (*api.Body[Clearance], error) {
			saved, err := models.Save(config.Edit[connection.Model]{
				Actor: member.ID, ByKey: api.ByKey(ctx), Key: in.Name, IfMatch: in.IfMatch,
				Apply: func(m *connection.Model) error {
					m.MaxLevel, m.Masking = cmp.Or(in.Body.MaxLevel, m.MaxLevel), cmp.Or(in.Body.Masking, m.Masking)
					return nil
				},
			})
			if err != nil {
				return nil, err
			}
			return api.Answer(clearanceOf(saved), nil)
		})
}
