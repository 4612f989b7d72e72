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
	"deskhand/app/core/task"
)

const longestDays = 36_500

// DLP says which personal data is kept from models and from whoever is outside.
type DLP struct {
	Mask          []string `json:"mask" required:"false" maxItems:"100" enum:"cpf,cnpj,card,email,phone,icd" doc:"The kinds of data that a model gets only as tokens"`
	BlockOutbound bool     `json:"block_outbound" required:"false" doc:"Stops those data in anything that leaves"`
}

// Governance is the site's rules.
type Governance struct {
	config.Meta
	DLP           DLP          `json:"dlp"`
	RetentionDays task.Periods `json:"retention_days" doc:"By classification. A level that is left out, or 0, is kept for good"`
	Hub           Demands      `json:"hub" readOnly:"true" doc:"What the hub's policies demand, which the rules include and cannot be laxer than"`
	Own           Demands      `json:"own" readOnly:"true" doc:"While the hub demands anything, what the site chose itself, which it goes back to afterwards"`
}

// Settings holds the one [Governance].
type Settings = config.Set[Governance]

// Register loads the settings and adds their routes.
func Register(base config.Base, a *api.API) (*Settings, error) {
	settings, err := config.Bind(base, config.Kind[Governance]{
		Collection: "governance", Noun: "governance",
		Check: func(c config.Change[Governance]) error {
			if err := tidy(&c.New.DLP, c.New.RetentionDays); err != nil || people.IsSystem(c.Actor) {
				return err // Deskhand itself only applies policies
			}
			return keepToHub(c.Old, c.New)
		},
		Summary: func(g *Governance) string {
			return fmt.Sprintf("mask=%v block_outbound=%t retention_days=%v", g.DLP.Mask, g.DLP.BlockOutbound, g.RetentionDays)
		},
	})
	if err == nil {
		registerRoutes(a, settings)
	}
	return settings, err
}

func tidy(dlp *DLP, periods task.Periods) error {
	dlp.Mask = slices.Compact(slices.Sorted(slices.Values(dlp.Mask)))
	return CheckPeriods(periods)
}

// CheckPeriods refuses what is no level or no number of days, and drops the periods that are 0.
func CheckPeriods(periods task.Periods) error {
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
