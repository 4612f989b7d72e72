// Package governance holds the site's rules for personal and sensitive data: what is masked, and how long content is kept.
package governance

import (
	"fmt"
	"maps"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
)

const longestDays = 36_500

// DLP says which personal data is kept from models and from whoever is outside.
type DLP struct {
	Mask          []string `json:"mask" required:"false" maxItems:"100" enum:"cpf,cnpj,card,email,phone,icd" doc:"The kinds of data that a model gets only as tokens"`
	BlockOutbound bool     `json:"block_outbound" required:"false" doc:"Stops those data in anything that leaves"`
}

// Periods says for how many days a task's content is kept after it ends, by classification. Without one it is kept for good.
type Periods map[label.Level]int

// Governance is the site's rules.
type Governance struct {
	config.Meta
	DLP           DLP     `json:"dlp"`
	RetentionDays Periods `json:"retention_days" doc:"By classification. A level that is left out, or 0, is kept for good"`
}

// Settings holds the one [Governance].
type Settings = config.Set[Governance]

// Register loads the settings and adds their routes.
func Register(base config.Base, a *api.API) (*Settings, error) {
	settings, err := config.Bind(base, config.Kind[Governance]{
		Collection: "governance", Noun: "governance",
		Check: func(c config.Change[Governance]) error { return tidy(&c.New.DLP, c.New.RetentionDays) },
		Summary: func(g *Governance) string {
			return fmt.Sprintf("mask=%v block_outbound=%t retention_days=%v", g.DLP.Mask, g.DLP.BlockOutbound, g.RetentionDays)
		},
	})
	if err == nil {
		api.SingleFor(a, "/api/governance", "the rules for masking and retention", settings, people.Audit)
	}
	return settings, err
}

func tidy(dlp *DLP, periods Periods) error {
	dlp.Mask = slices.Compact(slices.Sorted(slices.Values(dlp.Mask)))
	for _, level := range slices.Sorted(maps.Keys(periods)) {
		switch field, days := "retention_days."+string(level), periods[level]; {
		case !slices.Contains(label.Levels, level):
			return fault.Invalid(field, "is not a level; use public, internal, confidential or restricted")
		case days < 0 || days > longestDays:
			return fault.Invalid(field, "expected 1 to %d days, or 0 to keep for good", longestDays)
		case days == 0:
			delete(periods, level)
		}
	}
	return nil
}
