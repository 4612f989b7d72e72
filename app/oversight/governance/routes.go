package governance

import (
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
)

// change leaves what it does not name as it is, inside dlp too: to turn one protection on must not turn another off.
type change struct {
	ID            string       `json:"id,omitempty" readOnly:"true"`
	Version       string       `json:"version,omitempty" readOnly:"true"`
	DLP           dlpChange    `json:"dlp,omitzero"`
	RetentionDays task.Periods `json:"retention_days,omitzero" doc:"All of the periods. A level that is left out, or 0, is kept for good"`
	Hub           Demands      `json:"hub,omitzero" readOnly:"true"`
	Own           Demands      `json:"own,omitzero" readOnly:"true"`
}

type dlpChange struct {
	Mask          []string `json:"mask,omitzero" maxItems:"100" enum:"cpf,cnpj,card,email,phone,icd"`
	BlockOutbound *bool    `json:"block_outbound,omitzero"`
}

func (c *change) apply(g *Governance) error {
	if c.DLP.Mask != nil {
		g.DLP.Mask = c.DLP.Mask
	}
	if c.DLP.BlockOutbound != nil {
		g.DLP.BlockOutbound = *c.DLP.BlockOutbound
	}
	if c.RetentionDays != nil {
		g.RetentionDays = c.RetentionDays
	}
	return nil
}

func registerRoutes(a *api.API, settings *Settings) {
	api.Handle(a, api.Route{Pattern: "GET /api/governance", Summary: "Get the rules for masking and retention", Right: people.Audit},
		func(context.Context, *people.Member, *api.None) (*api.Versioned[Governance], error) {
			return api.WithVersion(settings.Only(), nil)
		})
	api.Handle(a, api.Route{Pattern: "PUT /api/governance", Summary: "Change the rules for masking and retention", Right: people.Configure},
		func(_ context.Context, m *people.Member, in *struct {
			api.Guarded
			Body change
		}) (*api.Versioned[Governance], error) {
			return api.WithVersion(settings.Save(config.Edit[Governance]{Actor: m.ID, IfMatch: in.IfMatch, Apply: in.Body.apply}))
		})
}
